"""The user's settings, from `truegreen.toml` or `[tool.truegreen]`, and the arguments that override them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from truegreen.change import Files
from truegreen.errors import UsageError
from truegreen.text import decode

FILE = "truegreen.toml"
SIZE_LIMIT = 1 << 20

Seconds = Annotated[float, Meta(gt=0, le=1e9)]
Words = tuple[Annotated[str, Meta(pattern=r"\S")], ...]
Parsed = TypeVar("Parsed", bound=Struct)


class Rule(Struct, frozen=True, omit_defaults=True):
    name: str
    text: str
    paths: Words = ("**",)
    forbid_imports: Words = ()
    forbid: Words = ()  # ast-grep patterns
    run: Annotated[str, Meta(pattern=r"\S")] | None = None


class Settings(Struct, frozen=True):
    """Paths and globs are from the repository's root, wherever the settings file is."""

    check: Words = ()
    check_timeout: Seconds = 900
    setup: str | None = None
    junit: Words = ()
    protect: Words = ()
    allow: Words = ()
    rule: tuple[Rule, ...] = ()

    agent: str | None = None
    agent_cmd: str | None = None
    model: str | None = None
    agent_args: tuple[str, ...] = ()
    attempts: Annotated[int, Meta(ge=1)] = 5
    timeout: Seconds = 1800
    max_time: Seconds = 8 * 3600
    max_cost: Annotated[float, Meta(gt=0)] = 25
    steer: Literal["goal", "naive"] = "goal"
    template: str | None = None
    evidence_limit: Annotated[int, Meta(ge=200)] = 4000

    sandbox: Literal["auto", "require", "off"] = "auto"
    sealed: bool = False
    allow_host: Words = ()
    allow_write: Words = ()

    holdout: Words = ()
    holdout_limit: Annotated[int, Meta(ge=1)] = 3
    withhold: Annotated[float, Meta(ge=0, lt=1)] = 0
    seed: int = 0
    examiner: str | None = None
    reviewer: str | None = None


def load(files: Files, folder: str) -> tuple[Settings, str | None]:
    """The settings nearest to `folder`, and the folder that holds them, if any does."""
    for place in folders_up(folder):
        if found := _table(files, place):
            source, table = found
            return _rebased(parse(table, Settings, source), place), place
    return Settings(), None


def overridden(settings: Settings, folder: str, **given: object) -> Settings:
    """`settings` with the arguments that are not None. `protect` and `allow` add to it; the others replace."""
    values = {name: value for name, value in given.items() if value is not None}
    parsed = _rebased(parse(values, Settings, "the arguments"), folder)
    changes = {name: getattr(parsed, name) for name in values}
    for name in {"protect", "allow"} & changes.keys():
        changes[name] = getattr(settings, name) + changes[name]
    if {"agent", "agent_cmd"} & changes.keys():
        changes = {"agent": None, "agent_cmd": None} | changes
        if changes["agent"] != settings.agent and (settings.agent or changes["agent_cmd"]):
            changes = {"model": None, "agent_args": ()} | changes  # those in the file were meant for another agent
    return msgspec.structs.replace(settings, **changes)


def folders_up(folder: str) -> list[str]:
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


def read_toml(data: bytes, source: str) -> dict[str, Any]:
    import tomllib

    if len(data) > SIZE_LIMIT:
        raise UsageError(f"{source} is larger than 1 MiB")
    try:
        return tomllib.loads(decode(data).replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{source} is not valid TOML: {error}{_word_processor_hint(decode(data))}") from None
    except RecursionError:
        raise UsageError(f"{source} is nested too deeply") from None


def _word_processor_hint(text: str) -> str:
    if re.search(r"[=\[]\s*[\u2018-\u201e]", text):
        return "; it has curly quotes where TOML needs straight ones"
    return "; it has a non-breaking space" if "\xa0" in text else ""


def parse(table: Mapping[str, object], kind: type[Parsed], source: str) -> Parsed:
    """Check a table against a Struct. Keys may differ in case and use hyphens; one string may stand for a list."""
    try:
        return msgspec.convert(_tidied(table, kind, source), kind)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$.")
        problem = problem.replace("`str` matching regex '\\\\S'", "text that is not empty")
        raise UsageError(
            f"{source}: {where.rstrip('`')}{': ' * bool(where)}{problem[0].lower()}{problem[1:]}"
        ) from None


def _tidied(table: Mapping[str, object], kind: type[Struct], source: str) -> dict[str, object]:
    fields = {field.name: field.type for field in msgspec.structs.fields(kind)}
    tidy: dict[str, object] = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_")
        if name not in fields:
            raise UsageError(f"{source}: unknown setting {key!r}{suggestion(name, list(fields))}")
        if name in tidy:
            raise UsageError(f"{source}: {name} is set twice")
        if getattr(fields[name], "__origin__", None) is tuple:
            value = [value] if isinstance(value, str | dict) else value
            item = fields[name].__args__[0]
            if isinstance(item, type) and issubclass(item, Struct) and isinstance(value, list):
                value = [_tidied(one, item, source) if isinstance(one, dict) else one for one in value]
        tidy[name] = value
    return tidy


def suggestion(word: str, known: list[str]) -> str:
    import difflib

    close = difflib.get_close_matches(word, known, n=1)
    return f"; did you mean {close[0]!r}?" if close else f"; the choices are {', '.join(known)}"


def _table(files: Files, folder: str) -> tuple[str, dict[str, Any]] | None:
    for name in files.entries(folder):
        if name.lower() == FILE:
            path = posixpath.join(folder, name)
            table = read_toml(files.read(path) or b"", path)
            return path, table["tool"].get("truegreen", table) if isinstance(table.get("tool"), dict) else table
    path = posixpath.join(folder, "pyproject.toml")
    data = files.read(path)
    if data and "truegreen" in decode(data):
        tools = read_toml(data, path).get("tool")
        if isinstance(tools, dict) and "truegreen" in tools:
            if not isinstance(tools["truegreen"], dict):
                raise UsageError(f"{path}: tool.truegreen must be a table")
            return path, tools["truegreen"]
    return None


def _rebased(settings: Settings, folder: str) -> Settings:
    def globs(patterns: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_from_root(pattern, folder) for pattern in patterns)

    rules = tuple(msgspec.structs.replace(rule, paths=globs(rule.paths)) for rule in settings.rule)
    return msgspec.structs.replace(
        settings,
        protect=globs(settings.protect),
        allow=globs(settings.allow),
        rule=rules,
        holdout=tuple(path if path.startswith("~") else posixpath.join(folder, path) for path in settings.holdout),
        template=settings.template and posixpath.join(folder, settings.template),
    )


def _from_root(pattern: str, folder: str) -> str:
    negation, glob = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    if not folder:
        return negation + re.sub(r"^\./", "/", glob)
    anywhere = "" if "/" in glob.rstrip("/") else "**/"
    return negation + posixpath.normpath(f"{folder}/{anywhere}{glob}")
