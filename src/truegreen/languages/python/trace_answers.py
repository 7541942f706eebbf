"""The wrong answers that a call can be made to give. It runs in the project's interpreter, from Python 3.8.

Some differences are left out, since honest rewrites of a test lose them: one false value for another, text around an
error's message, and less than a millionth of a float.
"""

from __future__ import annotations

import copy
import itertools
import math
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from truegreen.languages.python import trace_values as values

    Answer = tuple[str, Callable[[], Any]]  # its text, and what gives it: by returning or raising
    Wrong = tuple[str, str, Any]  # the text of the wrong part, its place, and the whole value that has it
else:
    values = sys.modules["_truegreen_trace_values"]

_MOST_ANSWERS = 150
_MOST_PARTS = 24  # of one collection
_MOST_WORDS = 8
_DEEPEST = 4
_ITERATORS = ("generator", "map", "filter", "zip", "list_iterator", "chain", "islice")


def states_of(arguments: list[Any]) -> list[dict[str, str]]:
    """What a call may change in each argument: the fields of an object, or all of a collection."""
    return [
        {name: values.shown(part) for name, part in ({"": one} if _is_mutable(one) else _fields(one)).items()}
        for one in arguments
    ]


def wrong_answers(raised: bool, value: Any, arguments: list[Any], before: list[dict[str, str]]) -> list[Answer]:
    """Always the same list for the same call. Nothing is changed until an answer is given."""
    if raised:
        found = _for_error(value) if isinstance(value, Exception) or type(value) is SystemExit else iter(())
    else:
        found = itertools.chain([_raising(RuntimeError("wrong"))], _for_value(value))
        found = itertools.chain(found, _for_arguments(value, arguments, before))
    answers: dict[str, Callable[[], Any]] = {}
    try:
        for text, give in itertools.islice(found, _MOST_ANSWERS):
            answers.setdefault(text, give)
    except Exception:  # a value that cannot be copied or compared
        return list(answers.items())
    return list(answers.items())


def _returning(text: str, value: Any) -> Answer:
    return text, lambda: value


def _raising(error: BaseException, detail: str = "") -> Answer:
    def give() -> None:
        raise error from None

    return f"{values.shown_error(error)}{detail}", give


def _for_value(value: Any) -> Iterator[Answer]:
    if type(value).__name__ in _ITERATORS:
        yield from _for_iterator(value)
    for text, place, whole in _wrong(value, 0):
        yield _returning(f"{text} at {place}" if place else text, whole)
    if not isinstance(value, (type(None), bool, int, float, str, list, tuple, dict, set)) or value:
        yield _returning("None", None)


def _for_error(error: Any) -> Iterator[Answer]:
    yield _returning("None", None)
    parent = type(error).__mro__[1]
    yield _raising((LookupError if isinstance(error, RuntimeError) else RuntimeError)(str(error)))
    if parent is not BaseException and issubclass(parent, Exception):
        yield _raising(parent(*error.args))
    if type(error) is SystemExit:
        yield from (_raising(SystemExit(code)) for code in (0, 1, 2, 3) if code != error.code)
        return
    if error.args and isinstance(error.args[0], str):
        for message in ("wrong", *_with_a_word_changed(error.args[0])):
            yield _raising(_copied_error(error, (message, *error.args[1:]), {}))
    for name, field in vars(error).items():
        for text, place, part in _wrong(field, 1):
            yield _raising(_copied_error(error, error.args, {name: part}), f" with {text} at .{name}{place}")


def _copied_error(error: Any, args: Any, fields: dict[str, Any]) -> Any:
    other = type(error).__new__(type(error), *args)
    other.args = args
    vars(other).update(vars(error), **fields)
    return other


def _for_iterator(items: Any) -> Iterator[Answer]:
    """The items are not known yet, so these answers name positions."""

    def altered(position: int, choice: int) -> Iterator[Any]:
        for n, item in enumerate(items):
            wrong = list(itertools.islice(_wrong(item, 1), choice, choice + 1)) if n == position else []
            yield wrong[0][2] if wrong else item

    def with_last(times: int) -> Iterator[Any]:
        held = list(itertools.islice(items, 1))
        for item in items:
            yield held.pop()
            held.append(item)
        yield from held * times

    def swapped() -> Iterator[Any]:
        yield from reversed(list(itertools.islice(items, 2)))
        yield from items

    yield "its items without the last", lambda: with_last(0)
    yield "its items with the last one twice", lambda: with_last(2)
    yield "its items with the first two swapped", swapped
    for position, choice in itertools.product(range(6), range(4)):
        yield _returning(f"its items with change {choice + 1} made to item {position}", altered(position, choice))


def _for_arguments(result: Any, arguments: list[Any], before: list[dict[str, str]]) -> Iterator[Answer]:
    """The right result, with something wrong in what the call changed in an argument."""

    def leaving(owner: Any, name: str, content: Any) -> Callable[[], Any]:
        def give() -> Any:
            if name:
                object.__setattr__(owner, name, content)
            else:
                owner.clear()
                (owner.extend if isinstance(owner, list) else owner.update)(content)
            return result

        return give

    for owner, old, new in zip(arguments, before, states_of(arguments)):  # noqa: B905
        for name in (name for name in new if new[name] != old.get(name)):
            for text, place, content in _wrong(_fields(owner)[name] if name else owner, 1):
                where = f"{type(owner).__name__}{'.' if name else ''}{name}{place}"
                yield f"{text} left in its argument's {where}", leaving(owner, name, content)


def _wrong(value: Any, depth: int) -> Iterator[Wrong]:
    for other in _wrong_wholes(value, depth):
        yield values.shown(other), "", other
    for place, part, with_part in _parts(value) if depth < _DEEPEST else ():
        for text, inner, other in _wrong(part, depth + 1):
            yield text, place + inner, with_part(other)


def _wrong_wholes(value: Any, depth: int) -> list[Any]:
    kind = type(value)
    if value is None:
        return ["wrong"]
    if kind is bool:
        return [not value]
    if hasattr(kind, "_member_map_"):
        return [other for other in kind if other is not value][:4]
    if kind is int or kind.__name__ in ("Decimal", "Fraction"):
        steps = [1] if kind is int else [kind(1) / 1000, 1]
        near = [value + sign * step for step in steps for sign in (1, -1)]
        far = [] if depth else [value * 1000 + 1000, kind(0), -value, value * 2, value // 2, value - value // 8]
        return near + [other for other in far if other != value]
    if isinstance(value, float):
        return _wrong_floats(value, depth) if math.isfinite(value) else [0.0]
    if kind is str:
        return _wrong_texts(value, depth)
    if kind is bytes:
        return [text.encode("latin-1", "replace") for text in _wrong_texts(value.decode("latin-1"), depth)]
    if kind.__module__ == "datetime" and kind.__name__ in ("date", "datetime", "timedelta"):
        delta = sys.modules["datetime"].timedelta
        return [value + delta(1), value - delta(1), *([] if kind.__name__ == "date" else [value + delta(0, 1)])]
    if kind.__module__.startswith("pathlib"):
        return [value / "wrong", value.parent / "wrong" / value.name]
    return _wrong_collections(value)


def _wrong_floats(value: float, depth: int) -> list[float]:
    """Steps of growing size, so that one lies between any two usual tolerances. None is on a round number."""
    least, most = max(1.1e-6 * abs(value), 1e-7), max(10 * abs(value), 10)
    first = math.floor(math.log10(least))
    steps = [digit * 10.0**power for power in range(first, min(first + 10, 300)) for digit in (1.3, 3.7, 7.1)]
    steps = [step for step in steps if least < step < most][:: 3 if depth else 1]
    return [value - steps[0], *(value + step for step in steps), value - steps[-1], *([-value] if value else [])]


def _wrong_texts(text: str, depth: int) -> list[str]:
    others = [text + "x", "x" + text, *_with_a_word_changed(text)[: 2 if depth else None], text.swapcase()]
    empty = [] if "/" in text else [""]  # a test may add to a path and delete the result
    return [other for other in others + ([] if depth else [text + " ", text * 2, *empty]) if other != text]


def _with_a_word_changed(text: str) -> list[str]:
    """Each keeps the length, and has a digit for a digit."""
    ends = _spread([word.end() for word in re.finditer(r"\w+", text)], _MOST_WORDS)
    other = [
        ("7" if text[end - 1] != "7" else "8") if text[end - 1].isdigit() else "qz"[text[end - 1] == "q"]
        for end in ends
    ]
    return [text[: end - 1] + letter + text[end:] for end, letter in zip(ends, other)]  # noqa: B905


def _wrong_collections(value: Any) -> list[Any]:
    kind = type(value)
    if kind in (list, tuple) or kind.__name__ == "deque":
        items = list(value)
        swapped = [items[1::-1] + items[2:], items[:-2] + items[:-3:-1]]
        others = [items + (items[-1:] or ["wrong"]), items[:-1], items[1:], [], *swapped]
        others += [[*items, other] for last in items[-1:] for _, _, other in itertools.islice(_wrong(last, 3), 1)]
        return [kind(other) for other in others if values.shown(other) != values.shown(items)]
    if kind in (set, frozenset):
        return [value | {"wrong"}, *(value - {one} for one in _spread(sorted(value, key=values.shown), _MOST_PARTS))]
    if isinstance(value, dict):
        maps = [_with_item(value, "wrong", next(iter(value.values()), 1))]
        for key in _spread(list(value), _MOST_PARTS):
            maps.append(copy.copy(value))
            del maps[-1][key]
        return maps
    return []


def _parts(value: Any) -> Iterator[tuple[str, Any, Callable[[Any], Any]]]:
    """Each part's place and content, and a function that gives the whole with another content there."""

    def at(key: Any) -> Callable[[Any], Any]:
        return lambda part: _with_item(value, key, part)

    def named(name: str) -> Callable[[Any], Any]:
        def with_field(part: Any) -> Any:
            other = copy.copy(value)
            if other is value:
                raise TypeError("it cannot be copied")
            object.__setattr__(other, name, part)
            return other

        return with_field

    if isinstance(value, (list, tuple, dict)):
        keys = list(value) if isinstance(value, dict) else list(range(len(value)))
        yield from ((f"[{values.shown(key)}]", value[key], at(key)) for key in _spread(keys, _MOST_PARTS))
    yield from ((f".{name}", field, named(name)) for name, field in _fields(value).items())


def _with_item(whole: Any, key: Any, part: Any) -> Any:
    if isinstance(whole, tuple):
        return tuple.__new__(type(whole), (*whole[:key], part, *whole[key + 1 :]))
    other = copy.copy(whole)
    other[key] = part
    return other


def _fields(value: Any) -> dict[str, Any]:
    """The fields of an object of the project or a library. None if a copy could close something that it holds."""
    kind = type(value)
    is_plain = not (hasattr(kind, "__del__") or hasattr(kind, "_member_map_") or isinstance(value, type))
    module = kind.__module__.partition(".")[0]
    is_standard = module in ("builtins", "unittest", "_pytest", "pathlib", "fractions", "logging", "threading", "re")
    return values.fields_of(value) if is_plain and not is_standard else {}


def _is_mutable(value: Any) -> bool:
    return type(value) in (list, dict, set)


def _spread(items: list[Any], most: int) -> list[Any]:
    """At most `most` of the items, evenly spaced, with the first and the last."""
    return items if len(items) <= most else [items[n * (len(items) - 1) // (most - 1)] for n in range(most)]
