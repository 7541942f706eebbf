"""Reads a `prd.json`: a list of user stories, each with `passes`."""

from __future__ import annotations

import bisect
import json
import math
import re
from collections.abc import Iterator
from typing import Any

from truegreen.core.errors import UsageError
from truegreen.core.text import DEPTH_LIMIT, clip, too_deep
from truegreen.plans.model import TITLE_LIMIT, Keys, Plan, PlanTask, Reading, Tick

_LISTS = ("userStories", "user_stories", "stories", "features", "tasks")
_PRIORITIES = {"critical": 0, "high": 1, "medium": 2, "low": 3}
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder(strict=False)  # people break long strings across lines


def read_stories(text: str, source: str) -> Reading:
    document = _parsed(text, source)
    start, about = len(text) - len(text.lstrip()), {}
    stories = document
    if isinstance(document, dict):
        name = next((name for name in _LISTS if isinstance(document.get(name), list)), "")
        stories, about = document.get(name), {key: value for key, value in document.items() if key != name}
        start = _members(text, start)[name][0] if name else start
    if not stories or not isinstance(stories, list):
        raise UsageError(f'{source} has no task; list them in "userStories", each with "title" and "passes"')
    line_starts = [0, *(end.end() for end in re.finditer("\n", text))]
    keys, ranked, ticks = Keys(), [], {}
    for number, (story, (at, _)) in enumerate(zip(stories, _values(text, start), strict=True), 1):
        task = _task(story, keys, f"{source}: story {number} on line {bisect.bisect(line_starts, at)}")
        ranked.append((_rank(story.get("priority")), number, task))
        first, end = _members(text, at)["passes"]
        line = bisect.bisect(line_starts, first) - 1
        ticks[task.key] = [] if task.done else [Tick(line, first - line_starts[line], end - first, "true")]
    return Reading(Plan(_fields(about), tuple(task for _, _, task in sorted(ranked))), ticks)


def _parsed(text: str, source: str) -> Any:
    try:
        document = _DECODER.decode(text) if text.strip() else None
        if not too_deep(document):
            return document
    except json.JSONDecodeError as error:
        raise UsageError(
            f"{source} is not valid JSON on line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    except ValueError:
        raise UsageError(f"{source} has a number with thousands of digits") from None
    except RecursionError:
        pass
    raise UsageError(f"{source} is nested more than {DEPTH_LIMIT} deep")


def _values(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where each value of the valid array at `start` begins and ends. For an object, names and values alternate."""
    end = start + 1
    while (gap := _BETWEEN.match(text, end)) and text[gap.end()] not in "]}":
        end = _DECODER.raw_decode(text, gap.end())[1]
        yield gap.end(), end


def _members(text: str, start: int) -> dict[str, tuple[int, int]]:
    spans = list(_values(text, start))
    return {_DECODER.raw_decode(text, name)[0]: value for (name, _), value in zip(spans[::2], spans[1::2], strict=True)}


def _task(story: Any, keys: Keys, where: str) -> PlanTask:
    if not isinstance(story, dict):
        raise UsageError(f'{where} is not an object; write it as {{"title": "what to do", "passes": false}}')
    if story.get("passes", "") not in (True, False, None):
        raise UsageError(f'{where} needs "passes": false, or true if it is done')
    name = next((name for name in ("title", "name", "description") if _shown(story.get(name)).strip()), None)
    if name is None:
        raise UsageError(f'{where} has neither "title" nor "description"')
    label = _shown(story.get("id"))
    heading = f"{label}: {_shown(story[name])}" if label else _shown(story[name])
    description = "" if name == "description" else _shown(story.get("description"))
    rest = {key: value for key, value in story.items() if key not in ("id", name, "description", "priority", "passes")}
    text = "\n\n".join(filter(None, (heading, description, _fields(rest))))
    return PlanTask(keys.next(heading), clip(heading, TITLE_LIMIT), text, bool(story["passes"]))


def _rank(priority: object) -> float:
    """1 comes before 2, "P1" before "P2" and "high" before "low". A story with no priority comes last."""
    word = str(priority).strip().lower()
    number = re.fullmatch(r"p?(-?\d+(?:\.\d+)?)", word)
    return float(number[1]) if number else _PRIORITIES.get(word, math.inf)


def _fields(fields: dict[str, Any]) -> str:
    return "\n".join(
        "\n- ".join([f"{_shown(name)}:", *map(_shown, value)])
        if isinstance(value, list)
        else f"{_shown(name)}: {_shown(value)}"
        for name, value in fields.items()
        if value not in (None, "", [], {})
    )


def _shown(value: object) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)  # JSON can spell these, but no prompt or record can hold them
