"""Reads the variables in a checkout's `.env` files."""

from __future__ import annotations

import contextlib
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from truegreen.core.errors import GitError
from truegreen.core.text import TYPED_LIMIT, decode
from truegreen.workspace.git import as_names, git

_ENV_FILE = r"\.env([._-].*)?|.+\.env|\.envrc|\.flaskenv|\.dev\.vars"
_EXAMPLE = r"(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults?|schema)([._-]|$)"


def variables(root: Path, folder: str = "") -> Iterator[tuple[str, str]]:
    """Names and values from the root, from `folder`, and from every folder with a file that git does not ignore."""
    listed = []
    with contextlib.suppress(GitError, OSError):  # the root's own files can still be read
        listed = as_names(git("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", cwd=root))
    tracked = {entry[2:] for entry in listed if "env" in entry and not entry.startswith("?")}
    for place in _with_parents({"", folder, *(entry[2:].rpartition("/")[0] for entry in listed)}):
        names = (name for name in names_in(root / place) if "env" in name or name.endswith(".vars"))
        for name in (name for name in names if re.fullmatch(_ENV_FILE, name)):
            if not (re.search(_EXAMPLE, name) and os.path.join(place, name) in tracked):
                yield from _read(root / place / name)


def is_private_env_file(name: str) -> bool:
    return bool(re.fullmatch(_ENV_FILE, name)) and not re.search(_EXAMPLE, name)


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _with_parents(folders: set[str]) -> set[str]:
    found: set[str] = set()
    for folder in folders:
        while folder not in found:
            found.add(folder)
            folder = os.path.dirname(folder)
    return found


def _read(path: Path) -> list[tuple[str, str]]:
    try:
        if not path.is_file():  # `.env` may be a virtual environment, or a password manager's pipe
            return []
        with path.open("rb") as file:
            text = decode(file.read(TYPED_LIMIT))
    except OSError:
        return []
    # Unlike `dotenv_values`, this keeps every value of a repeated name, and logs nothing about a bad line.
    from dotenv.parser import parse_stream

    return [(line.key, line.value) for line in parse_stream(io.StringIO(text)) if line.key and line.value]
