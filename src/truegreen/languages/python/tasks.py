"""The commands that tox, Hatch, PDM and Poe read from a project's files."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from truegreen.core.change import Files
from truegreen.formats.files import dig, joined, load_ini, load_toml, strings, table, text_or_nothing
from truegreen.formats.records import Unreadable
from truegreen.languages.tools import Step, Task

_MOST_ENVIRONMENTS = 50
Environments = dict[str, dict[str, Any]]  # settings by environment; "" has the defaults, and "tox" tox's own


def tox_task(files: Files, folder: str, arguments: Sequence[str]) -> Task | None:
    """The commands of the environments that tox runs, from the first of its files that has settings."""
    options = dict(pairwise(arguments))
    named = options.get("-c") or options.get("--conf")
    for name in [named] if named else ["tox.ini", "setup.cfg", "pyproject.toml", "tox.toml"]:
        path = joined(folder, name)
        if environments := _tox_settings(name, text_or_nothing(files, path)):
            own = environments.get("tox", {})
            listed = options.get("-e") or ",".join(strings(own.get("env_list") or own.get("envlist")))
            chosen = [environments.get("", {}) | environments.get(env, {}) for env in _expanded(listed) or [""]]
            steps = dict.fromkeys(step for settings in chosen for step in _tox_steps(settings, environments))
            return Task(path, folder, list(steps), arguments=listed)
    return None


def _tox_settings(name: str, text: str) -> Environments:
    if name.endswith(".toml"):
        data = _toml(text)
        data = table(data, "tool", "tox") if name.endswith("pyproject.toml") else data
        if not (text := "".join(strings(data.get("legacy_tox_ini")))):
            named = {env: table(settings) for env, settings in table(data, "env").items()}
            return {**named, "": table(data, "env_run_base"), "tox": data} if data else {}
    sections = load_ini(text)
    found = {key[len("testenv:") :]: values for key, values in sections.items() if key.partition(":")[0] == "testenv"}
    own = sections.get("tox:tox" if name.endswith("setup.cfg") else "tox")
    return {**found, "tox": own or {}} if own is not None or (found and not name.endswith("setup.cfg")) else {}


def _expanded(listed: str) -> list[str]:
    """The names in a list such as `py{311,312}, lint`."""
    pending, names = re.findall(r"(?:\{[^{}]*\}|[^\s,{])+", listed), list[str]()
    while pending and len(names) + len(pending) < _MOST_ENVIRONMENTS:
        name = pending.pop(0)
        if choice := re.search(r"\{([^{}]*)\}", name):
            pending += [name.replace(choice[0], one.strip(), 1) for one in choice[1].split(",")]
        else:
            names.append(name)
    return names + pending


def _tox_steps(settings: dict[str, Any], environments: Environments) -> Iterator[Step]:
    commands, variables = settings.get("commands", ""), settings.get("set_env") or settings.get("setenv") or {}
    if isinstance(commands, str):
        shared = strings(environments.get("", {}).get("commands"))
        lines = commands.replace("{[testenv]commands}", "\n".join(shared)).replace("\\\n", " ").splitlines()
        lines = [re.sub(r"^[\w,!{}-]+: ", "", line) for line in lines]  # a condition on the environment
    else:
        lines = [shlex.join(_toml_words(command)) for command in commands] if isinstance(commands, list) else []
    if isinstance(variables, str):
        variables = dict(re.findall(r"(\w+)\s*=\s*(.*)", variables))
    ignored = strings(settings.get("ignore_outcome")) in (["true"], ["True"])
    for line in lines:
        text = re.sub(r"\{posargs:?([^}]*)\}", r"\1", line)
        yield Step(_exported(variables) + text.removeprefix("-"), ignored or text.startswith("-"))


def _toml_words(command: Any) -> list[str]:
    """A command's words, with the default of a table such as `{replace = "posargs", default = ["tests"]}`."""
    parts = command if isinstance(command, list) else []
    return [word for part in parts for word in strings(part.get("default") if isinstance(part, dict) else part)]


def script_task(files: Files, folder: str, tool: str, words: Sequence[str]) -> Task | None:
    """The script that `hatch run`, `pdm run` or `poe` starts with these words, if the project defines one."""
    env, _, name = words[0].rpartition(":")
    places: dict[str, list[tuple[str, tuple[str, ...]]]] = {
        "hatch": [
            ("hatch.toml", ("envs", env or "default", "scripts")),
            ("pyproject.toml", ("tool", "hatch", "envs", env or "default", "scripts")),
        ],
        "pdm": [("pyproject.toml", ("tool", "pdm", "scripts"))],
        "poe": [("pyproject.toml", ("tool", "poe", "tasks"))],
    }
    for file, keys in places[tool]:
        path = joined(folder, file)
        if name in (scripts := table(_toml(text_or_nothing(files, path)), *keys)):
            steps = list(_script_steps(scripts[name], {key: one for key, one in scripts.items() if key != name}))
            return Task(path, folder, steps, arguments=words[0])
    return None


def _script_steps(script: Any, others: dict[str, Any]) -> Iterator[Step]:
    if isinstance(script, list):
        yield from (step for part in script for step in _script_steps(part, others))
    elif isinstance(script, dict):
        body: Any = next((script[key] for key in ("cmd", "shell", "composite", "sequence", "ref") if key in script), [])
        body = shlex.join(strings(body)) if "cmd" in script and isinstance(body, list) else body
        yield from (
            Step(_exported(script.get("env")) + step.text, step.ignored) for step in _script_steps(body, others)
        )
    elif isinstance(script, str) and script in others:
        yield from _script_steps(others.pop(script), others)
    elif isinstance(script, str):
        yield Step(re.sub(r"\{args:?([^}]*)\}", r"\1", script).removeprefix("- "), script.startswith("- "))


def _exported(variables: Any) -> str:
    options = dig(variables, "PYTEST_ADDOPTS")
    return f"PYTEST_ADDOPTS={shlex.quote(options)} " if isinstance(options, str) else ""


def _toml(text: str) -> dict[str, Any]:
    with suppress(Unreadable):
        return load_toml(text) if text else {}
    return {}
