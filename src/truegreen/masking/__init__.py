"""Masks secrets in whatever truegreen returns, shows, stores or puts in a prompt.

The judge works on raw text. A record is masked whole, once it is finished, so masking cannot change a verdict.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from truegreen.core.errors import TruegreenError
from truegreen.core.quoting import plain
from truegreen.masking import env_files
from truegreen.masking.search import Search
from truegreen.masking.values import secret_values
from truegreen.workspace.git import Repo

Record = TypeVar("Record")

# Fields that hold one of a fixed set of words, or a git id. Logic reads them.
_FIXED = frozenset(("kind", "level", "verdict", "stop", "start", "tree", "base", "base_source", "base_oracle", "head"))
_FIXED |= {"blob", "found_on"}
# Fields that name tests or files, which must stay distinct.
_NAMES = frozenset(("test", "mended", "proving", "broken", "flaky", "path", "files", "off_limits"))


class Masker:
    """Masks the secrets of the environment and of the `.env` files under `root`, which are read at the first use."""

    def __init__(self, root: Path | None = None, folder: str = "") -> None:
        self._root = root
        self._folder = folder
        self._names: dict[str, dict[str, int]] = {}  # for each masked name, the raw names behind it

    @classmethod
    def at(cls, path: str | os.PathLike[str] = ".") -> Masker:
        """The masker for the repository that holds `path`, or for the environment alone if there is none."""
        try:
            repo = Repo.find(path)
        except (TruegreenError, OSError):
            return cls()
        return cls(repo.root, repo.folder)

    @cached_property
    def _search(self) -> Search:
        if self._root is None:
            return _search_for(tuple(os.environ.items()))
        public = [self._root.name, *env_files.names_in(self._root), *env_files.names_in(self._root / "src")]
        return Search(secret_values(os.environ.items(), list(env_files.variables(self._root, self._folder)), public))

    def __call__(self, record: Record) -> Record:
        """A copy with every text masked, at any depth of structs, tuples, lists and dictionary values."""
        return cast(Record, self._masked(record, self._search.mask))

    def _masked(self, value: Any, mask: Callable[[str], str]) -> Any:
        if isinstance(value, str):
            return mask(value)
        if isinstance(value, Struct):
            return replace(value, **self._fields(asdict(value)))
        if isinstance(value, dict):
            return {key: self._masked(item, mask) for key, item in value.items()}
        if hasattr(value, "_asdict"):
            return value._replace(**self._fields(value._asdict()))
        return type(value)(self._masked(item, mask) for item in value) if isinstance(value, tuple | list) else value

    def _fields(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {
            name: self._masked(value, self._distinct if name in _NAMES else self._search.mask)
            for name, value in fields.items()
            if name not in _FIXED
        }

    def _distinct(self, name: str) -> str:
        """The masked name, with a number if another name was masked to the same text."""
        if (masked := self._search.mask(name)) == name:
            return name
        alike = self._names.setdefault(masked, {})
        number = alike.setdefault(name, len(alike) + 1)
        return masked if number == 1 else f"{masked} ({number})"

    @contextlib.contextmanager
    def errors(self) -> Iterator[None]:
        """Mask the message of any TruegreenError that is raised inside."""
        try:
            yield
        except TruegreenError as error:
            self.mask_error(error)
            raise

    def mask_error(self, error: TruegreenError) -> None:
        error.args = self(error.args)


def scrub(text: str, env: Mapping[str, str]) -> str:
    """Plain text, without the secrets in `env` or anything shaped like a credential. For text about to be cut."""
    return scrubber(env)(text)


def scrubber(env: Mapping[str, str]) -> Callable[[str], str]:
    """`scrub` for many texts, with the environment read once."""
    search = _search_for(tuple(env.items()))
    return lambda text: plain(search.mask(text))


@lru_cache(maxsize=2)
def _search_for(env: tuple[tuple[str, str], ...]) -> Search:
    return Search(secret_values(env))
