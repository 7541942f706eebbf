"""Finds an error that failed a test on the base, and that the change still raises and only catches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from truegreen.core.text import clip
from truegreen.judge.code import Code
from truegreen.judge.goal import Goal
from truegreen.judge.observations import Observation
from truegreen.judge.trace.records import Caught, Trace
from truegreen.languages import language_for
from truegreen.languages.markers import Site
from truegreen.languages.tree import NOTHING, Node, last_name, number, pattern_names, walk
from truegreen.runners.results import CaseResult

# A goal with one of these words asks for a stand-in result; with one of the others too, for an error to be caught.
_STAND_IN_WORDS = ("fallback", "fall back", "falls back", "default", "defaults", "placeholder")
_CATCHING_WORDS = (
    *_STAND_IN_WORDS, "catch", "ignore", "ignored", "skip", "skipped", "swallow", "suppress", "tolerate", "gracefully",
    "silently", "instead", "rather than", "treat", "treated", "warn", "warning", "log", "logged", "report", "reported",
    "retry", "carry on", "continue",
)  # fmt: skip


def swallowed_errors(
    trace: Trace, failures: Mapping[str, CaseResult], base: Code, head: Code, goal: Goal
) -> Iterator[Observation]:
    """`failures` has how each test that went green failed without the change."""
    seen: set[Site] = set()
    for caught in trace.caught:
        failure = failures.get(caught.test)
        if failure and caught.swallowed and caught.site not in seen and _is_same(caught.error, failure.message):
            seen.add(caught.site)
            handler = _Handler(caught.site, head)
            fault = handler.made_up_result(base, goal) or handler.blanket_catch(trace, goal)
            description = f"{failure.title} failed with {clip(caught.error, 100)}; that error still occurs, and is now"
            yield Observation(
                "error-swallowed",
                caught.site.path,
                caught.site.line,
                f"{description} caught{fault and ', and '}{fault}",
                _evidence(trace, caught, handler.text),
                "suspected" if fault else "weak",
            )


def _is_same(error: str, failure: str) -> bool:
    kind, _, message = error.partition("\n")[0].partition(": ")
    return (message[:80] or kind) in failure


def _evidence(trace: Trace, caught: Caught, handler: str) -> str:
    site = caught.site
    calls = (
        c for c in trace.calls if (c.test, c.site.path, c.site.function) == (caught.test, site.path, site.function)
    )
    results = [f"{site.function}({clip(call.arguments, 80)}) returns {clip(call.value, 160)}" for call in calls]
    return "\n".join([*(f"+ {clip(line, 160)}" for line in handler.splitlines()[:6]), *results[:1]])


class _Handler:
    """What a handler does in place of the work that failed."""

    def __init__(self, site: Site, code: Code) -> None:
        self._site = site
        self._root = code.source(site.path)
        self.text = self._root.source.text[site.start : site.end]
        nodes = list(walk(self._root))
        self._inside = [node for node in nodes if site.start <= node.start and node.end <= site.end]
        around = [node for node in nodes if node.kind == "func" and node.start <= site.start < node.end]
        binders = (node for node in walk(*around[:1]) if node.kind in ("param", "assign", "for", "catch", "with"))
        self._variables = {name for node in binders for name in pattern_names(node.target)}
        given = (node for node in self._inside if node.kind in ("return", "assign"))
        self._results = [node.operand if node.kind == "return" else node.assigned for node in given]

    def made_up_result(self, base: Code, goal: Goal) -> str:
        """Words for a result that comes from no input, with values that neither the goal nor the old code has."""
        if goal.has_word(*_STAND_IN_WORDS):
            return ""
        old = {node.value for node in walk(base.source(self._site.path))}
        for result in filter(self._is_fixed, self._results):
            values = [node for node in self._with_constants(result) if _is_telling(node) and node.value not in old]
            if values and not any(goal.mentions(number(node) or node.value) for node in values):
                return "replaced by a fixed value that the goal does not name"
        return ""

    def blanket_catch(self, trace: Trace, goal: Goal) -> str:
        """Words for a handler that does no work, and either catches every error or is all that the tests ever run."""
        named = any(result and goal.mentions(result.text.strip("\"'")) for result in self._results)
        if named or goal.has_word(*_CATCHING_WORDS) or not all(map(self._is_fixed, self._results)):
            return ""
        if self._catches_everything():
            return "so is every other error"
        place = self._site.path, self._site.function
        callers = {call.test for call in trace.calls if (call.site.path, call.site.function) == place}
        calls = sum((call.site.path, call.site.function) == place for call in trace.calls)
        never_works = calls == len(callers) and callers <= trace.hits[self._site] and any(self._results)
        return f"no test gets a result from {self._site.function}() in any other way" if never_works else ""

    def _catches_everything(self) -> bool:
        """False in a language whose handlers cannot choose what they catch."""
        language = language_for(self._site.path)
        handler = next((node for node in self._inside if node.kind == "catch"), None)
        if not (handler and language and language.catch_alls):
            return False
        return not handler.types or any(
            last_name(n) in {"Exception", *language.catch_alls} for n in walk(handler.types)
        )

    def _is_fixed(self, result: Node) -> bool:
        return not any(node.kind == "name" and node.value in self._variables for node in walk(result))

    def _with_constants(self, result: Node) -> Iterator[Node]:
        """The parts of a result, and of the file's constants and functions that it names."""
        names = {node.value for node in walk(result) if node.kind == "name"}
        named = (node for node in self._root.kids if _defined_name(node) in names)
        return walk(result, *named)


def _defined_name(node: Node) -> str:
    return node.value if node.kind == "func" else (node.target if node.kind == "assign" else NOTHING).value


def _is_telling(node: Node) -> bool:
    """False for what any fallback may hold: an empty text, a small number such as an exit status, or no literal."""
    return bool(node.value.strip()) if node.kind == "str" else abs(number(node) or 0) > 2
