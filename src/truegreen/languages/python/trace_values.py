"""Writes a value as text that is the same in every run. It runs in the project's interpreter, from Python 3.8."""

from __future__ import annotations

import re
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST = 300
_DEEPEST = 5
_MOST_PARTS = 400  # of one value, however they are nested
_SCALARS = (bool, int, float, complex, str, bytes, bytearray)
_BRACKETS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}"}
_VALUE_MODULES = ("datetime", "decimal", "fractions", "pathlib", "uuid", "ipaddress", "re", "collections")
# Addresses, and temporary folders.
_UNSTABLE = re.compile(r" at 0x[0-9a-f]+|/pytest-\d+/(popen-gw\d+/)?\w+|(?<=/)tmp[a-z0-9_]{8}\b")


def shown(value: Any) -> str:
    return shown_call([value], {})


def shown_call(values: Any, named: dict[str, Any]) -> str:
    budget = [_MOST_PARTS]
    texts = [_text(value, 0, budget) for value in values]
    return _stable(", ".join(texts + [f"{name}={_text(value, 0, budget)}" for name, value in named.items()]))


def by_position(function: Any, args: Any, named: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """A call's arguments in one form, however they were passed: in order, and without the last defaults."""
    code, given, left = function.__code__, list(args), dict(sorted(named.items()))
    names = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ())))  # noqa: B905
    for name in names[len(given) :]:
        if name not in left and name not in defaults:
            break
        given.append(left.pop(name) if name in left else defaults[name])
    while 0 < len(given) <= len(names) and given[-1] is defaults.get(names[len(given) - 1], defaults):
        given.pop()
    return given, left


def shown_error(error: BaseException | None) -> str:
    try:
        return _stable(f"{type(error).__name__}: {error}")
    except Exception:
        return type(error).__name__


def fields_of(value: Any) -> dict[str, Any]:
    """An object's own attributes, read without its `__getattr__` or properties."""
    found: dict[str, Any] = {}
    for kind in type(value).__mro__:
        for name, slot in vars(kind).items():
            if name == "__dict__" or type(slot).__name__ == "member_descriptor":
                try:
                    content = object.__getattribute__(value, name)
                except AttributeError:
                    continue
                found.update(content if name == "__dict__" else {name: content})
    return found


def _stable(text: str) -> str:
    text = _UNSTABLE.sub("", text)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}... #{zlib.crc32(ascii(text).encode()):x}"


def _text(value: Any, depth: int, budget: list[int]) -> str:
    budget[0] -= 1
    if depth > _DEEPEST or budget[0] < 0:
        return "..."
    try:
        return _described(value, type(value), lambda part: _text(part, depth + 1, budget))
    except Exception:  # such as an object that is only half made
        return f"<{type(value).__name__}>"


def _described(value: Any, kind: Any, text: Any) -> str:
    if value is None or kind in (range, slice) or (kind.__module__ in _VALUE_MODULES and not issubclass(kind, dict)):
        return repr(value)
    if hasattr(kind, "_member_map_"):
        return f"{kind.__name__}.{value._name_}"
    if issubclass(kind, BaseException):
        return shown_error(value)
    if issubclass(kind, type) or kind.__name__ in ("function", "builtin_function_or_method", "method", "module"):
        return str(value.__name__)
    base: Any = next((one for one in (*_SCALARS, *_BRACKETS) if issubclass(kind, one)), None)
    if base in _SCALARS:
        return str(base.__repr__(value))
    if issubclass(kind, dict):
        pairs = zip(dict.items(value), range(_MOST_PARTS))  # noqa: B905
        return "{" + ", ".join(f"{text(key)}: {text(item)}" for (key, item), _ in pairs) + "}"
    if base:
        items = [text(item) for item, _ in zip(base.__iter__(value), range(_MOST_PARTS))]  # noqa: B905
        return ", ".join(items if base in (list, tuple) else sorted(items)).join(_BRACKETS[base])
    fields = {} if kind.__module__ == "unittest.mock" else fields_of(value)
    return f"{kind.__name__}(" + ", ".join(f"{name}={text(field)}" for name, field in fields.items()) + ")"
