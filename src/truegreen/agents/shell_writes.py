"""Predicts the writes of simple shell commands. The stop hook checks the writes that cannot be predicted."""

from __future__ import annotations

import os
import re

from truegreen.agents.pending_files import PendingFiles
from truegreen.formats.shell_script import UNKNOWN, Command, commands

_PREFIXES = frozenset({"sudo", "env", "command", "time", "nohup", "exec", "{", "then", "else", "do"})
_SHELLS = ("sh", "bash", "zsh", "dash")
_OUTPUTS = (">", ">>", ">|", "1>", "1>>", "&>", "&>>")
_SUBSTITUTION = r"[\d,$]*d|[\d,$]*s([/|#,@])(?:\\.|(?!\1)[^\\\n])*\1(?:\\.|(?!\1)[^\\\n])*\1[gI\d]*"
_MAX_FILES = 2000  # of one folder
_MAX_BYTES = 4 << 20  # of one file


def run_shell(pending: PendingFiles, script: str) -> None:
    """Record in `pending` what the script would write, without changing any file."""
    piped: str | None = None
    folders = [pending.cwd]
    for command in commands(script):
        words = _words(pending, command)
        pending.commands.append(words)
        pending.folders.append(pending.cwd)
        _truncate_redirected_input(pending, words, command)
        stdin = piped if command.stdin is None else command.stdin
        for operator, path in command.redirects:
            stdin = _text(pending, path) if operator == "<" and UNKNOWN not in path else stdin
        output: str | None = None
        if not any(UNKNOWN in word for word in words):
            output = _run(pending, words, None if UNKNOWN in (stdin or "") else stdin) if words else ""
        elif words[0] == "cd":
            break  # later relative paths cannot be resolved
        for operator, path in command.redirects:
            if operator in _OUTPUTS:
                _write(pending, path, output, append=">>" in operator)
        piped = output if command.end == "|" else None
        if command.end == "(":
            folders.append(pending.cwd)
        elif command.end == ")" and len(folders) > 1:
            pending.cwd = folders.pop()
    pending.cwd = folders[0]


def _words(pending: PendingFiles, command: Command) -> list[str]:
    words: list[str] = []
    for word in command.words:
        if word in command.patterns:
            words += _matches(pending, word) or [word]
        elif words or not (word in _PREFIXES or (word.partition("=")[0].isidentifier() and "=" in word)):
            words.append(word)
    return words


def _matches(pending: PendingFiles, pattern: str) -> list[str]:
    """The paths that a wildcard matches after the earlier commands have run."""
    import fnmatch
    import glob

    on_disk = glob.glob(pattern, root_dir=pending.cwd)
    found = {name for name in on_disk if not pending.files or pending.files.get(pending.locate(name), b"") is not None}
    folder, last = os.path.split(pattern)
    top = pending.locate(folder) + "/"
    written = {place.removeprefix(top).partition("/")[0] for place in pending.inside(folder)}
    shown = [name for name in written if last.startswith(".") or not name.startswith(".")]
    return sorted(found | {os.path.join(folder, name) for name in fnmatch.filter(shown, last)})


def _truncate_redirected_input(pending: PendingFiles, words: list[str], command: Command) -> None:
    """The shell opens a command's output first, so `sed s/a/b/ x > x` leaves nothing in x."""
    if words[:1] not in (["cat"], ["sed"]):
        return
    inputs = [*words[1:], *(path for operator, path in command.redirects if operator == "<")]
    places = {pending.locate(path) for path in inputs if UNKNOWN not in path}
    for operator, path in command.redirects:
        if operator in _OUTPUTS and ">>" not in operator and UNKNOWN not in path and pending.locate(path) in places:
            _write(pending, path, "", append=False)


def _is_large(pending: PendingFiles, path: str) -> bool:
    return os.path.isfile(place := pending.locate(path)) and os.path.getsize(place) > _MAX_BYTES


def _text(pending: PendingFiles, path: str) -> str | None:
    """A file's text, or None if it is missing or too large to be a test."""
    try:
        return None if _is_large(pending, path) else pending.read(path)
    except OSError:
        return None


def _write(pending: PendingFiles, path: str, text: str | None, *, append: bool) -> None:
    if text is None or UNKNOWN in path or path.startswith("/dev/") or (append and _is_large(pending, path)):
        return
    pending.write(path, (_text(pending, path) or "") + text if append else text)


def _run(pending: PendingFiles, words: list[str], stdin: str | None) -> str | None:
    """Apply one command to the pending files. Returns its output, if that is known."""
    program, args = os.path.basename(words[0]), words[1:]
    paths = [word for word in args if not word.startswith("-")]
    if program in ("echo", "printf", "true", ":"):
        return _printed(program, args)
    if program == "cat" and paths == args:
        texts = [_text(pending, path) for path in paths] or [stdin]
        return None if None in texts else "".join(filter(None, texts))
    if program == "tee":
        for path in paths:
            _write(pending, path, stdin, append="-a" in args or "--append" in args)
        return stdin
    if program in ("sed", "gsed"):
        return _sed(pending, args, stdin)
    if program == "cd":
        pending.cwd = pending.locate(paths[0] if paths else "~")
    elif program in _SHELLS and len(args) > 1 and re.fullmatch(r"-[a-z]*c", args[0]):
        run_shell(pending, args[1])
    elif program in _SHELLS and stdin and not paths:
        run_shell(pending, stdin)
    elif program == "git":
        _git(pending, args)
    else:
        _file_command(pending, program, args)
    return None


def _printed(program: str, args: list[str]) -> str | None:
    if program == "echo":
        flags = args[0] if args and args[0] in ("-n", "-e", "-ne", "-en") else ""
        text = " ".join(args[bool(flags) :])
        return (_unescaped(text) if "e" in flags else text) + "\n" * ("n" not in flags)
    if program != "printf" or not args:
        return ""
    form, *values = args
    if "%" not in form:
        return _unescaped(form)
    is_plain = form.count("%") == 1 and "%s" in form
    return "".join(_unescaped(form).replace("%s", value) for value in values or [""]) if is_plain else None


def _unescaped(text: str) -> str:
    return re.sub(r"\\([nrt\\])", lambda found: {"n": "\n", "r": "\r", "t": "\t"}.get(found[1], "\\"), text)


def _file_command(pending: PendingFiles, program: str, args: list[str]) -> None:
    """Apply a command that removes, truncates, moves or copies files."""
    paths = [word for word in args if not word.startswith("-")]
    if program in ("rm", "unlink"):
        for path in paths:
            for name in _files_in(pending, path):
                pending.delete(path + name)
            _mark_folder_removed(pending, path)
    elif program == "truncate" and (args[:2] == ["-s", "0"] or args[:1] == ["-s0"]):
        for path in args[1 + (args[0] == "-s") :]:
            pending.write(path, "")
    elif program in ("mv", "cp") and len(paths) > 1 and "-t" not in args:
        *sources, target = paths
        into = len(sources) > 1 or target.endswith("/") or pending.is_folder(target)
        for source in sources:
            place = os.path.join(target, os.path.basename(source.rstrip("/"))) if into else target
            _copy(pending, source, place, move=program == "mv")


def _copy(pending: PendingFiles, source: str, target: str, *, move: bool) -> None:
    for name in _files_in(pending, source):
        if (text := _text(pending, source + name)) is not None:
            if move:
                pending.delete(source + name)
            pending.write(target + name, text)
    if move:
        _mark_folder_removed(pending, source)


def _mark_folder_removed(pending: PendingFiles, path: str) -> None:
    if pending.is_folder(path) and not os.path.islink(os.path.join(pending.cwd, path)):
        pending.removed_folders.add(pending.locate(path))


def _files_in(pending: PendingFiles, path: str) -> list[str]:
    """The suffix that names each file under a folder when added to its path. For a file, one empty suffix."""
    top = pending.locate(path)
    names = [place.removeprefix(top) for place in pending.inside(path)]
    if not pending.is_folder(path) or os.path.islink(os.path.join(pending.cwd, path)):
        return [""]
    for folder, _, files in os.walk(top):
        names += [os.path.join(folder, name).removeprefix(top) for name in files]
        if len(names) > _MAX_FILES:
            return []
    return list(dict.fromkeys(names))


def _sed(pending: PendingFiles, args: list[str], stdin: str | None) -> str | None:
    flags, scripts, paths, in_place = [], [], [], False
    words = iter(args)
    for word in words:
        if word in ("-e", "--expression"):
            scripts.append(next(words, ""))
        elif known := re.fullmatch(r"-([Ernz]*)(i.*)?|--(in-place).*|--(regexp-extended)", word):
            in_place = in_place or bool(known[2] or known[3])
            flags += [f"-{letter}" for letter in known[1] or "E" * bool(known[4])]
        elif word.startswith("-"):
            return None
        elif word:  # BSD's sed takes an empty suffix after -i
            paths.append(word)
    if not scripts and paths:
        scripts.append(paths.pop(0))
    if not in_place:
        text = _text(pending, paths[0]) if len(paths) == 1 else None if paths else stdin
        return None if text is None or "-n" in flags else _edited(text, flags, scripts)
    for path in paths:
        if (text := _text(pending, path)) is not None:
            _write(pending, path, _edited(text, flags, scripts), append=False)
    return ""


def _edited(text: str, flags: list[str], scripts: list[str]) -> str | None:
    """Run sed on the text. A complex script needs GNU's `--sandbox`, which forbids commands and file access."""
    import subprocess

    harmless = all(re.fullmatch(_SUBSTITUTION, script) for script in scripts)
    argv = ["sed", *([] if harmless else ["--sandbox"]), *flags, *(part for one in scripts for part in ("-e", one))]
    try:
        done = subprocess.run(argv, input=text.encode("utf-8", "surrogateescape"), capture_output=True, timeout=2)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode("utf-8", "surrogateescape")


def _git(pending: PendingFiles, args: list[str]) -> None:
    action, *rest = args or [""]
    if action in ("rm", "mv") and not {"--cached", "-n", "--dry-run"} & set(rest):
        _file_command(pending, action, rest)
    elif action == "checkout" and not {"-b", "-B", "--orphan", "-p"} & set(rest):
        words = [word for word in rest if not word.startswith("-")]
        named = bool(words) and (rest.index(words[0]) < rest.index("--") if "--" in rest else len(words) > 1)
        named = named and not os.path.exists(pending.locate(words[0]))
        _restore(pending, words[0] if named else "", words[named:])
    elif action == "restore" and ("--worktree" in rest or not {"--staged", "-S"} & set(rest)):
        words = [part for word in rest for part in (word.split("=", 1) if word.startswith("--source=") else [word])]
        at = next((index for index, word in enumerate(words[:-1]) if word in ("-s", "--source")), None)
        source = "" if at is None else words.pop(at + 1)
        _restore(pending, source, [word for word in words if not word.startswith("-")])


def _restore(pending: PendingFiles, source: str, paths: list[str]) -> None:
    """Restore files from the commit `source`, or from the index if it is empty."""
    if not paths or source.startswith("-"):
        return
    from pathlib import Path

    from truegreen.core.errors import GitError
    from truegreen.workspace.git import as_names, git

    cwd = Path(pending.cwd)
    compare = ["diff", "--name-only", "--relative", "--no-renames", "--diff-filter=MD", "-z", *filter(None, [source])]
    try:
        for name in as_names(git(*compare, "--", *paths, cwd=cwd))[:_MAX_FILES]:
            pending.files[pending.locate(name)] = git("cat-file", "blob", f"{source}:./{name}", cwd=cwd)
    except GitError:
        return  # the command itself will fail in the same way
