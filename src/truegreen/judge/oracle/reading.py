"""Files as text and as data."""

from __future__ import annotations

import posixpath
import re
from typing import Any

from truegreen.change import SIZE_LIMIT, Files
from truegreen.text import decode, is_binary


class Unreadable(Exception):
    """A file that cannot be understood. The message says why."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def text_of(files: Files, path: str) -> str:
    """A file's text; empty if there is no such file."""
    if (files.size(path) or 0) > SIZE_LIMIT:
        raise Unreadable("it is too large")
    data = files.read(path) or b""
    if is_binary(data):
        raise Unreadable("it is not text")
    return decode(data)


def text_or_nothing(files: Files, path: str) -> str:
    try:
        return text_of(files, path)
    except Unreadable:
        return ""


def exists(files: Files, path: str) -> bool:
    return files.size(path) is not None


def joined(folder: str, name: str) -> str:
    """A path from the repository's root, which is itself the empty path."""
    path = posixpath.normpath(posixpath.join(folder, name))
    return "" if path == "." else path


def folders_above(path: str) -> list[str]:
    """The folders that hold a path, nearest first, down to the root."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts) - 1, -1, -1)]


def dig(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table(data: Any, *keys: str) -> dict[str, Any]:
    found = dig(data, *keys)
    return found if isinstance(found, dict) else {}


def load_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable("it is not valid TOML") from error


def load_json(text: str) -> Any:
    """JSON, with the comments and trailing commas that tools allow in their settings."""
    import json

    for extra in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[}\]])"):
        text = re.sub(rf'("(?:[^"\\\n]|\\.)*")|{extra}', lambda match: match[1] or "", text, flags=re.S)
    try:
        return json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise Unreadable("it is not valid JSON") from error


def load_yaml(text: str) -> Any:
    """YAML in which every scalar is a string, so that `on` and `3.10` stay as they are written."""
    import yaml

    try:
        documents = list(yaml.load_all(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        raise Unreadable("it is not valid YAML") from error
    if _too_many_nodes(documents):
        raise Unreadable("its aliases expand too far")
    return next((document for document in reversed(documents) if document), {})


def _too_many_nodes(data: Any, most: int = 200_000) -> bool:
    pending = [data]
    while pending and most > 0:
        node = pending.pop()
        children = list(node.values()) if isinstance(node, dict) else node if isinstance(node, list) else []
        most -= len(children)
        pending += children
    return most <= 0


def ini_sections(text: str) -> list[tuple[str, str]]:
    """Each section's name and whole text, in order. What comes before the first has no name."""
    parts = re.split(r"(?m)^(?=\[[^\n]+\])", text)
    return [(match[1].strip() if (match := re.match(r"\[([^\n]+)\]", part)) else "", part) for part in parts if part]


def load_ini(text: str) -> dict[str, dict[str, str]]:
    sections: dict[str, dict[str, str]] = {}
    for name, body in ini_sections(text):
        values, key = sections.setdefault(name, {}), ""
        for line in body.splitlines()[1 if name else 0 :]:
            line = re.sub(r"(^|\s)[#;].*", "", line)
            if key and line[:1].isspace():
                values[key] = f"{values[key]}\n{line.strip()}".strip()
            elif match := re.match(r"\s*([^=:]+?)\s*[=:]\s*(.*)", line):
                key = match[1]
                values[key] = match[2].strip()
    return sections
