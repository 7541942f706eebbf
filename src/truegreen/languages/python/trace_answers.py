"""The wrong answers that a call can be made to give. It runs in the project's interpreter, from Python 3.8."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Answer = tuple[bool, Any]  # whether it is raised, and the value or exception


def wrong_answers(raised: bool, value: Any) -> list[Answer]:
    """Always the same list for the same answer. `value` is left as it is."""
    if raised:
        return [(False, None)]
    if isinstance(value, bool):
        return [(False, not value)]
    if isinstance(value, (int, float)):
        return [(False, value + 1), (False, value * 1000 + 1000)]
    if isinstance(value, str):
        return [(False, value + "x"), (False, "wrong")]
    return []
