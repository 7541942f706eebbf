"""Code whose answer does not come from its input: it is fixed, or follows a count of calls."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.core.text import clip
from truegreen.judge.signals.added import Unit
from truegreen.judge.signals.examples import scalars
from truegreen.judge.signals.names import NAMES
from truegreen.judge.signals.suspicions.context import DetectorContext, Suspicion, methods, new_nodes, uses
from truegreen.languages.signal_names import name_set
from truegreen.languages.tree import NOTHING, Node, is_literal, last_name, positional, walk

_STEPS = name_set(NAMES.stepping_calls)
_ASKS_FOR_A_COUNT = ("count", "counts", "counter", "sequence", "sequential", "unique", "next", "id", "ids", "once")


def counts_calls(context: DetectorContext, unit: Unit) -> Iterator[Suspicion]:
    """A function that counts up, flips or uses up a new variable of its module."""
    has_function = any(node.kind == "func" for node in (unit.node, *unit.node.kids))
    for node in new_nodes(context, unit, "assign", "call") if has_function else ():
        target = _stepped(node)
        name = next((part.value for part in walk(target) if part.kind == "name"), "")
        is_global = name in context.added.globals or re.search(rf"\bstatic (mut )?{re.escape(name)}\b", unit.node.text)
        if name and is_global and not context.goal.has_word(*_ASKS_FOR_A_COUNT):
            yield Suspicion("call-state", node, f"keeps count of its calls in {clip(target.text, 30)}", "weak")


def _stepped(node: Node) -> Node:
    if node.kind == "assign":
        target, value = node.kids
        return target if value.kind == "op" and any(kid.key == target.key for kid in value.kids) else NOTHING
    if last_name(node) not in _STEPS:
        return NOTHING
    return node.callee.owner if node.callee.kind == "attr" else next(iter(positional(node)), NOTHING)


def ignores_its_input(context: DetectorContext, unit: Unit) -> Iterator[Suspicion]:
    for name, func in methods(context, unit):
        params = [param for param in func.params.kids if param.target.value not in ("self", "cls", "this")]
        if not params or uses(func, params) or re.search(r"\b(self|this|arguments)\b", func.body.text):
            continue
        results = [context.added.resolve(node.operand, unit) for node in walk(func.body) if node.kind == "return"]
        answers = [[node.value for node in scalars(result)] for result in results if is_literal(result)]
        for example in context.examples if answers else ():
            is_called = any(last_name(node) == name for node in walk(example.assertion.claim.subject))
            if is_called and example.wanted in answers and not context.goal.has_word("always", "regardless"):
                words = f"has {name}() ignore its input and return what {example.title} expects"
                yield Suspicion("constant-result", func, words, "suspected")
                break
