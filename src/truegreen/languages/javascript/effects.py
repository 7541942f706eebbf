"""What the calls of jest, vitest, node:test, mocha, chai, ava and tap do to a test."""

from __future__ import annotations

from collections.abc import Sequence

from truegreen.languages.base import FAIL, Claim, Effect, Mock, Skip
from truegreen.languages.claims import decimal_places, length, negated, other_matcher, raised_by, related, tolerance
from truegreen.languages.lowering import aliases
from truegreen.languages.tree import NOTHING, Node, dotted, entry, last_name, positional
from truegreen.languages.values import attribute

# Matchers that follow expect(...) or .should
_MATCHERS = aliases(
    same="toBe toStrictEqual equal equals eq",
    equal="toEqual eql",
    partial="toMatchObject containSubset",
    contains="toContain toContainEqual include includes contain contains string",
    matches="toMatch match",
    truthy="toBeTruthy ok",
    falsy="toBeFalsy",
    close="toBeCloseTo closeTo approximately",
    raises="toThrow toThrowError throw throws Throw rejectedWith rejected",
    snapshot="toMatchSnapshot",
    length="toHaveLength lengthOf length",
    called="toBeCalled toHaveBeenCalled",
    **{
        ">": "toBeGreaterThan above gt greaterThan",
        ">=": "toBeGreaterThanOrEqual least gte",
        "<": "toBeLessThan below lt lessThan",
        "<=": "toBeLessThanOrEqual most lte",
        "instance of": "toBeInstanceOf instanceof instanceOf",
    },
)
# Methods of assert, or of the test's own handle
_METHODS = aliases(
    same="strictEqual is",
    equal="deepStrictEqual strictSame",
    loose="equal equals deepEqual same looseEqual",
    partial="partialDeepStrictEqual like has deepInclude",
    contains="include",
    matches="match regex",
    truthy="ok assert truthy isOk",
    falsy="notOk falsy ifError error isNotOk",
    close="closeTo approximately",
    raises="throws rejects throwsAsync",
    runs="doesNotThrow doesNotReject notThrows notThrowsAsync",
    snapshot="snapshot matchSnapshot",
    length="lengthOf",
    **{
        "not same": "notStrictEqual not",
        "not equal": "notDeepStrictEqual",
        "not loose": "notEqual notDeepEqual",
        "not matches": "doesNotMatch notRegex notMatch",
    },
)
_CONSTANTS = aliases(
    null="toBeNull null isNull",
    undefined="toBeUndefined undefined isUndefined",
    true="true isTrue",
    false="false isFalse",
)
_PROPERTIES = frozenset(
    [
        "ok",
        "true",
        "false",
        "null",
        "undefined",
        "empty",
        "exist",
        "NaN",
        "called",
        "calledOnce",
        "calledTwice",
        "rejected",
    ]
)
_OF_THE_HANDLE = frozenset(["plan", "end", "log", "comment", "diagnostic", "timeout", "slow", "pass"])
ASSERTION_NAMES = frozenset(
    [
        "expect",
        "assert",
        "equal",
        "strictEqual",
        "deepEqual",
        "deepStrictEqual",
        "throws",
        "ok",
        "test",
        "it",
        "toBe",
        "toEqual",
        "toStrictEqual",
        "toThrow",
    ]
)
_MOCKERS = frozenset({"spyOn", "stub", "method", "replace", "replaceProperty"})


def effects(node: Node) -> Sequence[Effect] | None:
    callee = node.callee if node.kind == "call" else node
    path, name, given = dotted(callee).split("."), last_name(node), positional(node)
    if (chained := _chain(callee)) and (node.kind == "call" or name in _PROPERTIES):
        return _matcher(node, *chained, given)
    if node.kind != "call":
        return None
    if path[0] == "console" or path == ["t"] or path[-2:] in (["expect", "assertions"], ["expect", "hasAssertions"]):
        return []
    if name in ("fail", "unreachable") and path[0] in ("fail", "t", "assert", "expect", "should"):
        return [FAIL]
    if path == ["process", "exit"] and given and given[0].value == "0":
        return [Skip("cut short by an exit")]
    if (path[0] in ("t", "this") and "mock" not in path) or "assert" in path:
        return _of_the_runner(node, path, given)
    return _mocks(node, path, given)


def _mocks(call: Node, path: list[str], given: list[Node]) -> Sequence[Effect] | None:
    callee, name = call.callee, last_name(call)
    if path == ["expect", "extend"] and given:
        return [Mock(f"expect.{matcher}") for matcher in ASSERTION_NAMES if entry(given[0], matcher)] or None
    if name in _MOCKERS and len(given) > 1 and given[1].kind == "str" and dotted(given[0]):
        return None if name == "spyOn" else [Mock(f"{dotted(given[0])}.{given[1].value}")]
    if name.startswith("mock") and callee.kind == "attr" and last_name(callee.owner) == "spyOn":
        spied = positional(callee.owner)
        return [Mock(f"{dotted(spied[0])}.{spied[1].value}")] if len(spied) > 1 else None
    if name in ("mock", "doMock", "unstable_mockModule", "module") and given and given[0].kind == "str":
        return [Mock(given[0].value, is_module=True)]
    return None


def _of_the_runner(call: Node, path: list[str], given: list[Node]) -> Sequence[Effect] | None:
    name = path[-1]
    if name in ("skip", "todo"):
        return [Skip("skipped")]
    if name == "test":
        return [Skip("skipped", flag) for options in given for key in ("skip", "todo") if (flag := entry(options, key))]
    if name in _OF_THE_HANDLE:
        return []
    if not given or path[0] == "this":
        return None
    if name in _CONSTANTS:
        return related("equal", given[0], call.like("const", _CONSTANTS[name]))
    relation = _METHODS.get(name, "truthy" if name == "strict" else "")
    if relation.endswith("loose") and ("strict" in path or (path[0] == "t" and name not in ("same", "looseEqual"))):
        relation = relation.replace("loose", "equal" if "eep" in name else "same")
    if relation:
        return _claims(call, relation, given[0], given[1:])
    return other_matcher(name, given[0], given[1:]) if "assert" in path else None


def _chain(callee: Node) -> tuple[Node, list[str]] | None:
    """The subject of `expect(subject).a.b` or `subject.should.a.b`, and the words after it."""
    words: list[str] = []
    while True:
        if callee.kind == "attr":
            if callee.value == "should" and words:
                return callee.owner, words
            words.insert(0, callee.value)
            callee = callee.owner
        elif callee.kind == "call" and words:
            if dotted(callee.callee) in ("expect", "expect.soft", "t.expect") and callee.arguments:
                return callee.arguments[0], words
            callee = callee.callee
        elif callee.kind == "name" and ".should." in callee.value:
            subject, _, rest = callee.value.partition(".should.")
            return callee.like("name", subject), [*rest.split("."), *words]
        else:
            return None


def _matcher(node: Node, subject: Node, words: list[str], given: list[Node]) -> Sequence[Claim]:
    name = words[-1]
    relation = _MATCHERS.get(name, "")
    if "rejects" in words and relation != "raises":
        subject = subject.like("op", "caught", subject)
    if name in _CONSTANTS or name == "toBeDefined":
        claims = related("equal", subject, node.like("const", _CONSTANTS.get(name, "undefined")))
    elif name == "toBeCloseTo" and given:
        claims = related("close", subject, given[0], decimal_places(node, [*given, NOTHING][1], 2))
    elif name in ("toHaveBeenCalledTimes", "toBeCalledTimes") and given:
        claims = related("equal", length(attribute(subject, attribute(subject, subject, "mock"), "calls")), given[0])
    elif relation in ("", "called"):
        claims = other_matcher(relation or name.replace("toBeCalled", "toHaveBeenCalled"), subject, given)
    elif relation == "truthy":
        return related("falsy" if "not" in words else "truthy", subject)
    else:
        claims = _claims(node, "equal" if relation == "same" and "deep" in words else relation, subject, given)
    if ("not" in words) == (name == "toBeDefined"):
        return claims
    return [Claim("runs", claim.subject) if claim.relation == "raises" else negated(claim) for claim in claims]


def _claims(at: Node, relation: str, subject: Node, given: list[Node]) -> list[Claim]:
    first, second = [*given, NOTHING, NOTHING][:2]
    if relation == "raises":
        error, match = (NOTHING, first) if first.kind in ("str", "regex") else (first, second)
        return [Claim("raises", raised_by(subject), error, match)]
    if relation in ("runs", "snapshot"):
        return [Claim(relation, raised_by(subject))]
    if relation == "length":
        return related("equal", length(subject), first)
    if relation == "close":
        return related("close", subject, first, tolerance(at, second))
    if relation in ("equal", "same") and dotted(first.callee if first.kind == "call" else NOTHING).startswith(
        "expect."
    ):
        relation = "partial"  # expect.anything(), expect.objectContaining(...)
        first = first.arguments[0] if last_name(first).endswith("Containing") and first.arguments else first
    return related(relation, subject, first)
