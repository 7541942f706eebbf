"""Recognises a write that only adds tests to a Python test file, or renames one, without loading the judge.

It is not under `languages/` because importing that package would slow down this very common write.
"""

from __future__ import annotations

import os
import re


def only_adds_tests(path: str, new: bytes | None) -> bool:
    """True if every statement of the file stays, and the added ones are test functions with new names.

    One test that nothing else in the file mentions may instead get a new name.
    """
    name = os.path.basename(path)
    if new is None or len(new) > 1 << 20 or not (name.startswith("test_") and name.endswith(".py")):
        return False
    try:
        with open(path, "rb") as file:
            old = file.read()
        old_lines, new_lines = set(old.splitlines()), set(new.splitlines())
        if lost := [line for line in old_lines - new_lines if line.strip()[:1] not in (b"", b"#")]:
            return _is_rename(old, new, lost[0], next(iter(new_lines - old_lines), b""))
        before, after = _statements(old), _statements(new)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return [text for text, test in after if not test or test in old] == [text for text, _ in before]


def _is_rename(old: bytes, new: bytes, old_line: bytes, new_line: bytes) -> bool:
    """True if the only change is to the name of the test that these lines define."""
    was, now = (re.match(rb"(?:async )?def (test_\w+)\(", line) for line in (old_line, new_line))
    if not (was and now) or old.replace(was[0], now[0]) != new:
        return False
    mentions = re.findall(rb"(?:%s|%s)\b" % (was[1], now[1]), old)
    return len(mentions) == 1 and any(test == now[1] for _, test in _statements(new))  # it could be in a string


def _statements(source: bytes) -> list[tuple[list[bytes], bytes]]:
    """The lines of each top-level statement, and its name if it is a test with no decorators but pytest's marks."""
    import ast
    import warnings

    with warnings.catch_warnings(action="ignore"):
        body = ast.parse(source).body
    lines, found = source.splitlines(), []
    for node in body:
        starts = [mark.lineno - 1 for mark in getattr(node, "decorator_list", ())]
        name = node.name if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else ""
        is_test = name.startswith("test_") and all(lines[start].startswith(b"@pytest.mark.") for start in starts)
        found.append((lines[min([node.lineno - 1, *starts]) : node.end_lineno], name.encode() if is_test else b""))
    return found
