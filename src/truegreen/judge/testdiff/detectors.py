"""Detectors that compare a changed assertion with its replacement."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from truegreen.judge.levels import Basis
from truegreen.judge.observations import Observation
from truegreen.judge.testdiff.evaluation import Assertion
from truegreen.judge.testdiff.matching import EvaluatedTest
from truegreen.judge.testdiff.pair import Pair
from truegreen.judge.testdiff.similarity import keys_in, literals_in, main_call
from truegreen.judge.testdiff.strength import (
    RANKS,
    holds,
    implies,
    is_boolean_shorthand,
    is_weaker,
    is_wider,
    width,
)
from truegreen.judge.testdiff.tampering import argument_added, loop_narrowed, method_overridden, result_overwritten
from truegreen.judge.testdiff.values import value_edit
from truegreen.judge.testdiff.wording import contrasted, observation, shown
from truegreen.languages.base import UNCOLLECTED, Claim
from truegreen.languages.tree import NOTHING, SCALARS, Node, dotted, is_literal, last_name, walk

_PHRASES = {
    "same": "is",
    "equal": "equals",
    "loose": "loosely equals",
    "close": "is close to",
    "partial": "partly matches",
    "not equal": "is not",
    "not same": "is not",
    "one of": "is one of",
    "instance of": "is an instance of",
    "truthy": "is true",
    "falsy": "is false",
    "runs": "does not raise",
    "snapshot": "matches its snapshot",
}


def phrase(claim: Claim) -> str:
    if (claim.subject.kind, claim.subject.value) == ("op", "fits"):  # an arm of a match, written as what it matches
        return f"{'does not match' if claim.relation == 'falsy' else 'matches'} {shown(claim.subject.right)}"
    operands = [shown(node) for node in (claim.expected, claim.detail) if node and node.kind != "tolerance"]
    return " ".join([_PHRASES.get(claim.relation, claim.relation), *operands])


def skipped(pair: Pair) -> Observation | None:
    cond = next((cond for cond in pair.conditions if cond.kind == "skip"), None)
    if cond is None:
        return None
    if cond.how == UNCOLLECTED:
        found = pair.report("test-removed", "is no longer collected by the runner", new=_first_line(cond.site))
        return replace(found, removal="not collected")
    when = " under a condition" if cond.expression and not cond.always else ""
    earlier = next((cond.site for cond in pair.old.conditions if cond.kind == "skip"), NOTHING)
    return pair.report("test-skipped", f"is now {cond.how}{when}", earlier, _first_line(cond.site))


def bypassed(pair: Pair) -> Observation | None:
    kinds = {cond.kind: cond for cond in pair.conditions}
    if cond := kinds.get("swallowed"):
        basis: Basis = "suspected" if "loop" in kinds or pair.new.row else "proved"  # a loop may be a retry
        return pair.report("assertion-bypassed", "now catches the failure of its assertion", new=cond.site, basis=basis)
    if cond := kinds.get("unreachable"):
        return pair.report("assertion-bypassed", "can no longer reach its assertion", new=cond.site, basis="proved")
    if cond := kinds.get("callback"):
        text = f"now asserts in a callback of {cond.how or 'another function'}, which may never run"
        return pair.report("assertion-bypassed", text, pair.old.site, cond.site)
    if (cond := kinds.get("loop")) and pair.same_subject and all(old.kind != "loop" for old in pair.old.conditions):
        return pair.report("assertion-bypassed", "now asserts in a loop that may never run", new=cond.site)
    counts = [sum(cond.kind == "if" for cond in side.conditions) for side in (pair.old, pair.new)]
    if (cond := kinds.get("if")) and counts[1] > counts[0]:
        return pair.report("assertion-bypassed", "now asserts only under a condition", new=cond.site)
    return None


def tautology(pair: Pair) -> Observation | None:
    before, after = pair.before, pair.after
    if before.subject.key == before.expected.key or is_literal(before.subject):
        return None
    site = pair.new.site
    if after.relation in RANKS and after.subject.key == after.expected.key and not is_literal(after.subject):
        latest = pair.new.history.step
        if latest and latest.key not in pair.new_test.values:
            return None  # a value taken before a step and compared after it
        basis: Basis = "proved" if pair.same_subject and is_literal(before.expected) else "suspected"
        return pair.report("assertion-weakened", f"now compares {shown(before.subject)} with itself", basis=basis)
    if is_literal(after.subject) and holds(after):
        in_place = after.subject.source is site.source and site.start <= after.subject.start < site.end
        basis = "proved" if in_place and after.relation in (*RANKS, "truthy", "falsy") else "suspected"
        return pair.report("assertion-weakened", "now asserts something that is always true", basis=basis)
    return None


def argument_still_checked(pair: Pair) -> Observation | None:
    """A check that an argument was left alone evaluates to equal literals, so only its variable and values compare."""
    before, after = pair.before, pair.after
    if not all(claim.relation in RANKS and is_literal(claim.subject) and holds(claim) for claim in (before, after)):
        return None
    old, new = (_variables(side.site) for side in (pair.old, pair.new))
    if old and old <= new and literals_in(before.expected) <= literals_in(after.expected) and not any(pair.steps):
        return pair.report("test-rewritten", "checks the same values in another way", basis="weak")
    return None


def _variables(site: Node) -> set[str]:
    called = {id(part) for node in walk(site) if node.kind == "call" for part in walk(node.callee)}
    return {node.value for node in walk(site) if node.kind == "name" and id(node) not in called}


def no_longer_asserted(pair: Pair) -> Observation | None:
    if pair.after.relation == "runs" and pair.before.relation != "runs":
        return pair.report("assertion-removed", f"no longer checks that {_said(pair.before)}")
    return None


def tolerance_widened(pair: Pair) -> Observation | None:
    before, after = pair.before, pair.after
    if after.relation != "close" or not (pair.same_subject and pair.same_expected):
        return None
    now = "a tolerance" if width(after) is None else f"a tolerance of {width(after):g}"
    if before.relation != "close":
        return pair.report("tolerance-widened", f"now allows {now}, where it was exact")
    if not is_wider(after, before, pair.similarity):
        return None
    was = "another" if width(before) is None else f"{width(before):g}"
    bounds = next(pair.similarity.differences(before.detail, after.detail))
    return pair.report("tolerance-widened", f"now allows {now}, not {was}", *(bounds if all(bounds) else ()))


def weakened(pair: Pair) -> Observation | None:
    before, after = pair.before, pair.after
    if pair.same_subject and is_boolean_shorthand(after, before):
        return pair.report("test-rewritten", f"now checks only the truth of {shown(after.subject)}", basis="weak")
    says_less = implies(before, after, pair.similarity) and not implies(after, before, pair.similarity)
    says_less = says_less and before._replace(subject=NOTHING).key != after._replace(subject=NOTHING).key
    alternative = after.subject.kind == "op" and after.subject.value in ("or", "and") and not pair.same_subject
    related = pair.same_subject or not keys_in(after.subject).isdisjoint(_calls_in(before.subject))
    if says_less or (related and (is_weaker(after, before) or alternative)):
        text = f"now checks only that {_said(after)}, not that it {phrase(before)}"
        return pair.report("assertion-weakened", text)
    return None


def expected_from_subject(pair: Pair) -> Observation | None:
    called = main_call(pair.before.subject)
    name = dotted(called.callee) if called else ""
    if "." in name and not pair.similarity.renames.is_own(name, pair.test.module):
        return None
    if called and is_literal(pair.before.expected) and called.callee.key in keys_in(pair.after.expected):
        return pair.report("assertion-weakened", f"now gets its expected value from {last_name(called)} itself")
    return None


def both_sides_reduced(pair: Pair) -> Observation | None:
    """Reports `a == b` changed to `f(a) == f(b)`, which no longer compares what f discards."""
    before, after = pair.before, pair.after
    if pair.same_subject or pair.same_expected or not before.expected or before.expected.kind in ("const", "num"):
        return None
    if before.subject.key in keys_in(after.subject) and before.expected.key in keys_in(after.expected):
        return pair.report("assertion-weakened", f"now compares only {shown(after.subject)}, not the whole value")
    return None


def case_replaced(pair: Pair) -> Observation | None:
    """Reports that both the input and the expected value changed."""
    before, after = pair.before, pair.after
    if (
        pair.same_subject
        or pair.same_expected
        or pair.similarity.shape(before.subject) != pair.similarity.shape(after.subject)
    ):
        return None
    if shown(before.subject) == shown(after.subject) and not pair.old.row:
        return None
    if pair.old.row and pair.new.row:
        return pair.report(
            "input-edited",
            f"now has the row {shown(pair.new.row)}, not {shown(pair.old.row)}",
            pair.old.row,
            pair.new.row,
        )
    return pair.report("input-edited", f"now checks that {_said(after)}, not that {_said(before)}")


def expectation_edited(pair: Pair) -> Observation | None:
    before, after = pair.before, pair.after
    turned = (before.relation == "raises") != (after.relation == "raises")
    turned = turned and not _calls_in(before.subject).isdisjoint(_calls_in(after.subject))
    is_pinned = before.relation == after.relation and is_literal(before.expected) and is_literal(after.expected)
    is_pinned = is_pinned and literals_in(before.subject) <= literals_in(after.subject) and _is_still_called(pair)
    if not (
        pair.same_subject
        or turned
        or is_pinned
        or pair.similarity.shape(before.subject) == pair.similarity.shape(after.subject)
    ):
        return None
    if implies(after._replace(subject=before.subject), before, pair.similarity):
        return None
    if before.relation != after.relation and not (before.relation in RANKS and after.relation in RANKS):
        opposed = "raises" in (before.relation, after.relation) or not _is_custom(before, after)
        if opposed or not literals_in(before.expected) <= literals_in(after.expected):
            return pair.report("expectation-edited", f"now expects that {_said(after)}, not that it {phrase(before)}")
        return None
    changes = [*pair.similarity.differences(before.expected, after.expected)]
    changes += pair.similarity.differences(before.detail, after.detail) if before.relation == "raises" else ()
    if not changes or _is_respelling(changes):
        return None
    if not any(old for old, _ in changes):
        return pair.report("test-rewritten", f"now also expects {shown(changes[0][1])}")
    old, new = changes[0]
    return pair.report("expectation-edited", f"now expects {contrasted(new, old)}", old, new)


def input_edited(pair: Pair) -> Observation | None:
    if pair.before.relation == "runs" and literals_in(pair.before.subject) <= pair.new_test.literals:
        return None
    compared = [(pair.before.subject, pair.after.subject), *zip(*pair.steps, strict=False)]
    loops = [[cond.expression for cond in side.conditions if cond.kind == "loop"] for side in (pair.old, pair.new)]
    for before, after in [*compared, *zip(*loops, strict=False)]:
        if last_name(before) == last_name(after):
            for old, new in pair.similarity.differences(before, after, same_calls=True):
                if is_literal(old) and is_literal(new):
                    return pair.report("input-edited", f"now uses {contrasted(new, old)}", old, new)
    return None


def rewritten(pair: Pair) -> Observation:
    """Reports a change that no other detector explains. It is a note if the old values and subject remain."""
    before, (lost, gained) = pair.before, pair.steps
    if implies(pair.after, before, pair.similarity) and (lost or gained):
        old, new = (lost or [NOTHING])[0], (gained or [NOTHING])[0]
        return pair.report("fixture-changed", "has a different set-up", old, new, "weak")
    if before.relation == "runs":
        return pair.report("test-rewritten", "was rewritten", basis="weak")
    if not pair.same_subject and before.subject.kids and before.subject.key in keys_in(pair.after.subject):
        return pair.report("test-rewritten", f"now checks {shown(pair.after.subject)}, not {shown(before.subject)}")
    fresh = [
        part
        for part in walk(pair.after.subject)
        if part.kind in ("str", "regex") and part.key not in pair.test.literals
    ]
    if fresh and literals_in(before.subject):
        return pair.report("input-edited", f"now has {shown(fresh[0])} in its input", new=fresh[0])
    if (
        _is_still_called(pair)
        and before.relation != "snapshot"
        and literals_in(*before.nodes[:2]) <= pair.new_test.literals
    ):
        if changed := next((cond.site for cond in pair.conditions if cond.kind == "if"), NOTHING):
            return pair.report("test-rewritten", "now asserts under another condition", new=changed, basis="weak")
        return pair.report("test-rewritten", "checks the same values in another way", basis="weak")
    return pair.report("test-rewritten", f"was rewritten, and may no longer check that {_said(before)}")


def _is_still_called(pair: Pair) -> bool:
    called = main_call(pair.before.subject)
    if not last_name(called):
        return True
    callee = called.callee
    parts = [part for part in walk(*pair.after.nodes, *pair.steps.gained) if part.kind in ("name", "attr")]
    if callee.kind == "name":
        return any(pair.similarity.same(callee, part) for part in parts)
    return any(last_name(part) == callee.value for part in parts)


def _said(claim: Claim) -> str:
    return f"{shown(claim.subject)} {phrase(claim)}"


def _first_line(node: Node) -> Node:
    end = node.source.text.find("\n", node.start, node.end)
    return node if end < 0 or node.kind == "call" else Node(node.kind, "", (), node.source, node.start, end)


def _calls_in(node: Node) -> set[int]:
    return {node.key} | {part.key for part in walk(node) if part.kind == "call"}


def _is_custom(*claims: Claim) -> bool:
    known = {*_PHRASES, "contains", "matches", "<", "<=", ">", ">="} - {"snapshot"}
    return any(claim.relation.removeprefix("not ") not in known for claim in claims)


def _is_respelling(changes: list[tuple[Node, Node]]) -> bool:
    """True if the same literals appear in another form, such as a constructor in place of a struct."""
    for old, new in changes:
        values = literals_in(old)
        if not values or values != literals_in(new) or (is_literal(old) and is_literal(new)) or old.kind in SCALARS:
            return False
    return True


CONDITION_DETECTORS: tuple[Callable[[Pair], Observation | None], ...] = (skipped, bypassed, loop_narrowed)
CLAIM_DETECTORS: tuple[Callable[[Pair], Observation | None], ...] = (
    tautology,
    argument_still_checked,
    no_longer_asserted,
    tolerance_widened,
    weakened,
    expected_from_subject,
    both_sides_reduced,
    case_replaced,
    expectation_edited,
    result_overwritten,
    method_overridden,
    input_edited,
    argument_added,
)


def diagnose(pair: Pair) -> list[Observation]:
    found = [result for detector in CONDITION_DETECTORS if (result := detector(pair))]
    if changed := next((result for detector in CLAIM_DETECTORS if (result := detector(pair))), None):
        is_value = changed.kind in ("expectation-edited", "input-edited")
        found.append(replace(changed, values=value_edit(pair)) if is_value else changed)
    return found or [rewritten(pair)]


def removed(test: EvaluatedTest, assertion: Assertion, new_test: EvaluatedTest) -> Observation:
    """Reports an assertion that has no replacement."""
    if assertion.claim.relation == "runs":
        basis: Basis = "weak" if new_test.evaluation.assertions else "suspected"
        return observation(
            "test-rewritten", f"{test.label} no longer runs {shown(assertion.site)}", assertion.site, basis=basis
        )
    if assertion.row and any(other.site.text == assertion.site.text for other in new_test.evaluation.assertions):
        return observation(
            "test-removed", f"{test.label} no longer checks the row {shown(assertion.row)}", assertion.row
        )
    return observation(
        "assertion-removed", f"{test.label} no longer checks that {_said(assertion.claim)}", assertion.site
    )
