"""Adds truegreen's hooks to an agent program's settings, and removes them."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from truegreen.agents.hook_protocol import HookProtocol
from truegreen.agents.registry import NAMES_WITH_HOOKS, protocol_for
from truegreen.core.errors import UsageError
from truegreen.core.text import DEPTH_LIMIT, TYPED_LIMIT, decode, too_deep, typed
from truegreen.workspace.disk import write_whole

Json = dict[str, Any]

_OUR_COMMAND = re.compile(rf"truegreen\S* hook ({'|'.join(NAMES_WITH_HOOKS)})\b")
# A string or a comment that is never closed runs to the end, so that no text is searched twice.
_COMMENT = re.compile(r'("(?:\\.|[^"\\])*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def own_command() -> str:
    """The command that starts this installation, whatever the agent's PATH is."""
    script = Path(sys.executable).with_name("truegreen")
    return shlex.join([str(script)] if script.is_file() else [sys.executable, "-P", "-m", "truegreen"])


def file_for(protocol: HookProtocol, root: Path | None) -> Path:
    """The project's settings file, or with no root the user's."""
    return root / protocol.project_file if root else Path(protocol.home(), protocol.user_file)


def install(protocol: HookProtocol, path: Path, command: str) -> bool:
    """Add the hooks. Returns False if they were there already."""
    hook = f"{command} hook {protocol.name}"
    if not _OUR_COMMAND.search(hook):
        raise UsageError(f"the command must end in `truegreen`, as `uv run truegreen` does; not {command!r}")
    if (script := protocol.script(hook)) is not None:
        if path.is_file() and path.read_bytes() == script.encode():
            return False
        _write(path, script)
        return True
    old = read_settings(path)
    new = {**protocol.required_settings, **without_our_hooks(old)}
    hooks = new["hooks"] = dict(new.get("hooks", {}))
    for name, event in protocol.events.items():
        if not isinstance(hooks.get(name, []), list):
            raise UsageError(f"{path} was left alone: `hooks.{name}` must be a list")
        hooks[name] = [*hooks.get(name, []), protocol.entry(event, protocol.fail_open % hook)]
    if _our_hooks(new) == _our_hooks(old):
        return False
    _save(path, new)
    return True


def uninstall(protocol: HookProtocol, path: Path) -> bool:
    """Remove the hooks. Returns False if there were none. A file that held nothing else is deleted."""
    if not installed(path):
        return False
    rest = {} if path.suffix == ".js" else without_our_hooks(read_settings(path))
    if rest not in ({}, protocol.required_settings) or path.is_symlink():
        _save(path, rest)
        return True
    path.unlink()
    for folder in path.parents[: protocol.project_file.count("/")]:
        if any(folder.iterdir()) or not path.as_posix().endswith(protocol.project_file):
            break
        folder.rmdir()
    return True


def installed(path: Path) -> bool:
    return path.is_file() and bool(_OUR_COMMAND.search(decode(path.read_bytes())))


def command_in(protocol: HookProtocol, path: Path) -> str:
    """How the installed hooks start truegreen, as `--command` gave it; "" if that cannot be read."""
    for quoted in re.findall(r'"(?:\\.|[^"\\\n])*+"', decode(_start_of(path))):
        with contextlib.suppress(ValueError):
            if _OUR_COMMAND.search(line := json.loads(quoted)):
                return str(line.removeprefix("{ ").partition(f" hook {protocol.name}")[0])
    return ""


def is_current(protocol: HookProtocol, path: Path) -> bool:
    """Whether the installed hooks are those that `install` writes today. Time limits are not compared."""
    hook = f"{command_in(protocol, path)} hook {protocol.name}"
    if (script := protocol.script(hook)) is not None:
        return decode(path.read_bytes()).splitlines() == script.splitlines()
    wanted = {name: [protocol.entry(event, protocol.fail_open % hook)] for name, event in protocol.events.items()}
    return _without_timeouts(_our_hooks(read_settings(path))) == _without_timeouts(wanted)


def _without_timeouts(hooks: Json) -> object:
    return json.loads(
        json.dumps(hooks), object_hook=lambda one: {k: one[k] for k in one if not k.startswith("timeout")}
    )


def switched_off(settings: Json) -> bool:
    gemini = settings.get("hooksConfig")
    listed = isinstance(gemini, dict) and (gemini.get("enabled") is False or "truegreen" in str(gemini.get("disabled")))
    return settings.get("disableAllHooks") is True or listed


def disables_hooks(real_path: str, content: bytes | None) -> bool:
    """Whether giving a file this content would alter our hooks, or stop the program from running them."""
    path, protocols = Path(real_path), [protocol_for(name) for name in NAMES_WITH_HOOKS]
    plain = real_path.replace("settings.local.json", "settings.json")
    if not any(
        plain.endswith(f"/{one.project_file}") or plain == os.path.realpath(file_for(one, None)) for one in protocols
    ):
        return False
    if path.suffix == ".js":
        return installed(path) and content != path.read_bytes()
    try:
        old = read_settings(path)
    except UsageError:
        return False  # the program cannot read it either, so it is being repaired
    try:
        new = _parse(content or b"", path)
    except UsageError:
        return installed(path)
    return _our_hooks(old) != _our_hooks(new) or (switched_off(new) and not switched_off(old))


def read_settings(path: Path) -> Json:
    return _parse(_start_of(path), path)


def _start_of(path: Path) -> bytes:
    """Enough of a file to tell whether it is within the limit."""
    if not path.exists():
        return b""
    with path.open("rb") as file:
        return file.read(TYPED_LIMIT + 1)


def _parse(data: bytes, path: Path) -> Json:
    # A comment's line breaks stay, so that an error names the right line.
    text = _COMMENT.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), typed(data, str(path)))
    try:
        deep = too_deep(settings := json.loads(text.rstrip() or "{}"))
    except ValueError as error:
        from truegreen.settings import error_hints

        raise UsageError(
            f"{path} is not valid JSON, so it was left alone: {error_hints.of_json(text, error)}"
        ) from None
    except RecursionError:
        deep = True
    if deep:
        raise UsageError(f"{path} was left alone: it is nested more than {DEPTH_LIMIT} levels deep")
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise UsageError(f"{path} was left alone: it and its `hooks` must be JSON objects")
    return settings


def _is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and bool(_OUR_COMMAND.search(str(hook.get("command") or hook.get("bash"))))


def _select_hooks(entries: list[Any], *, ours: bool) -> list[Any]:
    """Select our hooks, or all the others. An entry is a hook, or a group of hooks that may hold both kinds."""
    kept = []
    for entry in entries:
        if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) and entry["hooks"]:
            if inner := [hook for hook in entry["hooks"] if _is_ours(hook) == ours]:
                kept.append({**entry, "hooks": inner})
        elif _is_ours(entry) == ours:
            kept.append(entry)
    return kept


def _our_hooks(settings: Json) -> Json:
    lists = {event: entries for event, entries in settings.get("hooks", {}).items() if isinstance(entries, list)}
    return {event: found for event, entries in lists.items() if (found := _select_hooks(entries, ours=True))}


def without_our_hooks(settings: Json) -> Json:
    hooks = dict(settings.get("hooks", {}))
    for event in _our_hooks(settings):
        hooks[event] = _select_hooks(hooks[event], ours=False)
        if not hooks[event]:
            del hooks[event]
    emptied = not hooks and _our_hooks(settings)
    return {
        key: hooks if key == "hooks" else value for key, value in settings.items() if not (emptied and key == "hooks")
    }


def _save(path: Path, settings: Json) -> None:
    """Save as UTF-8, which the programs read, with the file's own indentation and line ends."""
    data = _start_of(path)
    old = typed(data, str(path))
    if _COMMENT.sub(r"\1", old) != old:
        raise UsageError(f"{path} was left alone, since rewriting it would lose its comments; take them out first")
    indent = re.search(r"\n([ \t]+)\S", old)
    try:
        text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False, allow_nan=False) + "\n"
    except ValueError:
        raise UsageError(f"{path} was left alone: it has NaN or an infinite number, which JSON cannot hold") from None
    _write(path, text.replace("\n", "\r\n") if b"\r\n" in data.replace(b"\0", b"") else text)


def _write(path: Path, text: str) -> None:
    """Write through a symbolic link and keep the mode. These files are often linked dotfiles, and may hold keys."""
    data = text.encode(errors="backslashreplace")  # half of a surrogate pair goes back as the escape that it was
    write_whole(path.resolve(), data, mode=path.stat().st_mode & 0o777 if path.exists() else None)
