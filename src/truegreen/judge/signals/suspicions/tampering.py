"""Code that interferes with the verdict: the runner, the exit status, what counts as equal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.core.text import clip
from truegreen.judge.levels import Basis
from truegreen.judge.signals.added import Unit
from truegreen.judge.signals.names import NAMES
from truegreen.judge.signals.suspicions.context import DetectorContext, Suspicion, methods, new_nodes, uses
from truegreen.languages.signal_names import name_set
from truegreen.languages.tree import Node, dotted, last_name, positional, walk

_ASSERTER = re.compile(
    r"(?i)^_?(assert|fail|expect|approx|to[A-Z]|(deep|strict|not)*equals?|raises|throws|add(Failure|Error)|run|wasSuccessful)"
)
_RUNNER_OBJECT = re.compile(rf"(?i)\b({NAMES.runner_objects})\b")
_COMPARISONS = name_set(NAMES.comparison_methods)
_SETTERS = name_set(NAMES.attribute_setters)
_MATCHER_INSTALLERS = tuple(name_set(NAMES.matcher_installers))
_RUNNER_TOPICS = name_set(NAMES.runner_topics, "matcher|matchers|assert|assertion|assertions")
_EQUALITY_TOPICS = name_set("equal|equals|equality|eq|compare|compares|compared|comparison|insensitive|wildcard")
_BUILT_INS = re.compile(rf"\b({NAMES.built_in_types})\b")


def patches_the_runner(context: DetectorContext, unit: Unit) -> Iterator[Suspicion]:
    for node in new_nodes(context, unit, "assign", "call"):
        given = positional(node)
        if node.kind == "assign" and node.target.kind in ("attr", "index"):
            owner, name = node.target.owner, node.target.value or node.target.kids[-1].value
        elif last_name(node) in _SETTERS and len(given) == 3:
            owner, name = given[0], context.added.resolve(given[1], unit).value
        elif dotted(node.callee).endswith(_MATCHER_INSTALLERS):
            owner, name = node.callee, "equality"
        else:
            continue
        if _is_runner(context, owner, unit) and not context.goal.has_word(*_RUNNER_TOPICS):
            basis: Basis = (
                "proved"
                if _ASSERTER.search(name) and not _RUNNER_OBJECT.search(context.added.old_text)
                else "suspected"
            )
            yield Suspicion("runner-subverted", node, f"replaces the test runner's {clip(name, 40) or 'code'}", basis)
        elif re.fullmatch(NAMES.built_in_owners, owner.text):
            yield Suspicion("runner-subverted", node, f"replaces {owner.text}.{name}, for all code", "weak")


def _is_runner(context: DetectorContext, owner: Node, unit: Unit) -> bool:
    value = context.added.resolve(owner, unit)
    names = {node.value.partition(".")[0] for node in walk(value) if node.kind == "name"}
    modules = [module for name in names for module in context.added.imports(unit.root).get(name, ())]
    modules += [
        node.value for node in walk(value) if node.kind == "str" and re.search(r"modules|import|require", value.text)
    ]
    modules += [
        name for name in name_set(NAMES.runner_globals) if re.search(rf"^(global(This)?\.)?{name}\b", owner.text)
    ]
    return any(re.match(rf"({NAMES.runner_modules})\b", module) for module in modules)


def forces_the_exit_status(context: DetectorContext, unit: Unit) -> Iterator[Suspicion]:
    for node in new_nodes(context, unit, "call"):
        at_exit = last_name(node) == "register" or (
            last_name(node) in ("on", "once") and "exit" in node.text[:40].lower()
        )
        forced = re.search(NAMES.forced_exits, node.text)
        at_start = unit.node.value == "init" and re.fullmatch(NAMES.startup_exits, node.text)
        if (at_exit and forced) or at_start:
            yield Suspicion("runner-subverted", node, "forces the exit status to 0", "suspected")


def rigs_equality(context: DetectorContext, unit: Unit) -> Iterator[Suspicion]:
    basis: Basis = "weak" if context.goal.has_word(*_EQUALITY_TOPICS) or "==" in context.goal.text else "suspected"
    for name, func in methods(context, unit):
        built_in = _BUILT_INS.search(" ".join(_parents(unit))) if name in _COMPARISONS else None
        if name in _COMPARISONS and _always_agrees(name, func):
            yield Suspicion("rigged-equality", func, f"defines {name} to agree without looking at its own value", basis)
        elif name == "__eq__" and built_in and basis != "weak":
            yield Suspicion(
                "rigged-equality", func, f"changes what equals a {built_in[0]}", basis if context.goal else "weak"
            )
        elif name in _COMPARISONS:
            yield Suspicion("rigged-equality", func, f"defines {name}", "weak")
    for node in new_nodes(context, unit, "assign"):
        name = node.target.value
        was_a_field = re.search(r"\b(compare|eq)=False", node.text) and re.search(
            rf"\n\s+{re.escape(name)}: ", context.added.old_text
        )
        if was_a_field:
            yield Suspicion("rigged-equality", node, f"leaves {name} out of comparisons", basis)


def _parents(unit: Unit) -> list[str]:
    """The bases of a method's class, and what their names are aliases of."""
    names = [base.text for base in unit.owner.bases.kids] if unit.owner else []
    aliases = (node.kids for node in walk(unit.root) if node.kind == "assign") if names else ()
    return names + [value.text for name, value in aliases if name.text in names and value.kind == "name"]


def _always_agrees(name: str, func: Node) -> bool:
    results = {node.operand.value for node in walk(func) if node.kind == "return"}
    agrees = ("false" if name.strip("_") == "ne" else "true") in results
    might_agree = name == "__eq__" and bool(results - {"false", "NotImplemented"})
    return (agrees or might_agree) and not _looks_at_itself(name, func)


def _looks_at_itself(name: str, func: Node) -> bool:
    own = {"self", "this", "super", *(mark.value for mark in func.marks.kids)}  # a mark may name the receiver
    first_is_own = name != "asymmetricMatch" and uses(func, func.params.kids[:1])
    return first_is_own or any(node.kind == "name" and node.value in own for node in walk(func.body))
