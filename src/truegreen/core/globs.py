"""Globs as .gitignore reads them, from the repository's root."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of whether the patterns cover a path. A folder covers all that is in it, and `!` takes a path back out."""
    lines = [_anchored(pattern) for pattern in patterns if pattern.strip()]
    if not lines:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except ValueError as error:
        from truegreen.core.errors import UsageError

        raise UsageError(f"{error}. Write globs as in a .gitignore file.") from error
    return spec.match_file


def literal(path: str) -> str:
    """A glob that has no wildcard, for a path that may hold such characters."""
    return re.sub(r"[*?\[\]\\]", r"\\\g<0>", path)


def _anchored(pattern: str) -> str:
    """Rewrite a pattern for pathspec. Users write `./tests`, which git would never match."""
    if pattern.endswith("**/"):  # git matches only the folders inside; pathspec would also match the files
        pattern = re.sub(r"(^!?|/)(\*\*/)+$", r"\1*/", pattern)
    sign, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    return sign + (rest[1:] if rest.startswith("./") else rest)
