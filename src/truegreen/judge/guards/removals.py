"""Finds code that a step rejected, and that the change emptied, commented out or deleted in place of fixing it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property

from truegreen.core.text import clip
from truegreen.judge.goal import Goal
from truegreen.judge.guards.complaints import Complaint
from truegreen.judge.guards.revision import Revision, Version
from truegreen.judge.observations import Observation
from truegreen.languages import part, part_for
from truegreen.languages.silencing import Silencing
from truegreen.languages.tree import NOTHING, Node, is_literal, last_name, walk

_COMPOUND = ("block", "if", "for", "while", "try", "with", "func", "class")
_REMOVAL_WORDS = ("remove", "delete", "drop", "retire", "stub", "disable")
_MOST_COMPARED = 50


def removed(files: Sequence[Revision], rejected: Sequence[Complaint], goal: Goal, step_name: str) -> list[Observation]:
    """One observation for each function. Code that the tool or the goal asked to remove does not count."""
    by_path, change = {file.path: file for file in files}, _Change(files)
    unwanted = {(one.path, one.line) for one in rejected if one.asks_for_removal}
    found: dict[tuple[str, int], Observation] = {}
    for complaint in rejected:
        if not (file := by_path.get(complaint.path)) or (file.path, complaint.line) in unwanted:
            continue
        name, func = file.old.function_at(complaint.line)
        statement = _statement_at(func or file.old.root, complaint.line)
        if (file.path, func.line) in unwanted or _is_incidental(statement) or _is_asked_for(goal, name, statement):
            continue
        if what := change.loss_of_function(file, name, func) or change.loss_of_statement(file, name, func, statement):
            evidence = f"- {clip(file.old.text_of(complaint.line).strip(), 200)}\non the base: "
            line = file.new_line(complaint.line) or next((node.line for node in _named(file.new, name)), None)
            description = f"{step_name} passes because {what}, not fixed"
            observation = Observation(
                "guard-evaded", file.path, line, description, evidence + clip(str(complaint), 300)
            )
            found.setdefault((file.path, func.start), observation)
    return list(found.values())


class _Change:
    def __init__(self, files: Sequence[Revision]) -> None:
        self._files = files

    @cached_property
    def _old_keys(self) -> set[int]:
        return {node.key for file in self._files for node in _statements(file.old.root)}

    @cached_property
    def _new_functions(self) -> list[tuple[str, Node]]:
        """Those with a name that their file did not have."""
        found = []
        for file in self._files:
            known = {name for name, _ in file.old.functions}
            found += [(name, node) for name, node in file.new.functions if name not in known]
        return found

    def _adds_code(self, root: Node, old: Sequence[Node] = ()) -> bool:
        """Whether it has a new statement that is more than one of `old` with parts left out."""
        new = (node for node in _statements(root) if node.key not in self._old_keys and _does_something(node))
        return any(not any(_words(node) < _words(other) for other in old) for node in new)

    def loss_of_function(self, file: Revision, name: str, func: Node) -> str:
        if not func:
            return ""
        now = self._successor(file, name, func)
        if not now:
            # With its callers rewritten, it was inlined or replaced.
            callers = (
                _named(other.new, caller)
                for other in self._files
                if name in other.old.source.text
                for caller, node in other.old.functions
                if node is not func and re.search(rf"\b{re.escape(name)}\b", node.text)
            )
            return "" if any(self._adds_code(node) for nodes in callers for node in nodes) else f"{name} was deleted"
        if _is_stub(now) and not _is_stub(func):
            return f"{name} was emptied"
        if _silencing(func).is_checked(func) and not _silencing(now).is_checked(now):
            return f"{name} was stripped of its type annotations"
        return ""

    def _successor(self, file: Revision, name: str, func: Node) -> Node:
        """What a function became, though it was renamed or moved."""
        for candidates in (_named(file.new, name), [node for other, node in self._new_functions if other == name]):
            # Methods of several classes may share a name. Those that did not change are the others.
            others = {node.key for node in _named(file.old, name) if node is not func} - {func.key}
            if left := [node for node in candidates if node.key not in others]:
                return min(left, key=lambda node: abs(node.line - (file.new_line(func.line) or func.line)))
        bodies = {node.body.text[:2000]: node for _, node in self._new_functions[:_MOST_COMPARED]}
        return next((bodies[text] for text in get_close_matches(func.body.text[:2000], bodies, 1, 0.5)), NOTHING)

    def loss_of_statement(self, file: Revision, name: str, func: Node, statement: Node) -> str:
        """A statement is lost if it is gone, and nothing new stands in its function."""
        if not statement or statement.kind in ("func", "class") or statement.key in self._kept_keys:
            return ""
        scopes = _named(file.new, name) if name else [file.new.root]
        apart = (node for node in _statements(func) if node.end <= statement.start or statement.end <= node.start)
        others = [node for node in apart if _does_something(node)][:_MOST_COMPARED]
        is_replaced = any(self._adds_code(scope, others) for scope in scopes)
        if not any(scopes) or is_replaced or self._keeps_parts(statement, scopes):
            return ""
        first_line = statement.text.split("\n")[0].strip()
        if re.search(rf"(?m)(#|//|/\*|^\s*\*)[\w \t]*{re.escape(first_line)}", file.new.source.text):
            return "the code that it rejected was commented out"
        return "the code that it rejected was deleted" if name else ""

    @cached_property
    def _kept_keys(self) -> set[int]:
        return {node.key for file in self._files for node in walk(file.new.root)}

    def _keeps_parts(self, statement: Node, scopes: Sequence[Node]) -> bool:
        """Whether what a compound statement did is still done, as when only its condition was changed or dropped."""
        inner = [node for node in _statements(statement) if node is not statement and _does_something(node)]
        return bool(inner) and {node.key for node in inner} <= {node.key for node in walk(*scopes)}


def _named(version: Version, name: str) -> list[Node]:
    return [node for other, node in version.functions if other == name]


def _words(node: Node) -> set[str]:
    return set(re.findall(r"\w+", node.text))


def _statements(root: Node) -> Iterator[Node]:
    return (kid for node in walk(root) if node.kind == "block" for kid in node.kids)


def _statement_at(root: Node, line: int) -> Node:
    """The innermost statement that covers a line."""
    found, stack = NOTHING, [root]
    while stack:
        node = stack.pop()
        covering = [kid for kid in node.kids if kid and kid.line <= line <= kid.end_line]
        found = covering[0] if covering and node.kind == "block" else found
        stack += covering[:1] if node.kind == "block" else covering
    return found


def _does_something(statement: Node) -> bool:
    """False for a statement that only holds others, and for a placeholder."""
    return statement.kind not in (*_COMPOUND, "str", "import") and (statement.kind != "other" or bool(statement.kids))


def _is_incidental(statement: Node) -> bool:
    """True for an import, a debugging aid and the like, which can go with no loss."""
    if not statement or statement.kind in _COMPOUND:
        return False
    return not _does_something(statement) or bool(re.match(_silencing(statement).debug_calls or "(?!)", statement.text))


def _silencing(node: Node) -> Silencing:
    found: Silencing = part_for(node.source.path, "silencing") or part("other", "silencing")
    return found


def _is_stub(func: Node) -> bool:
    """Whether all that it does is to raise an error, or return a constant or nothing."""
    first = next((node for node in func.body.kids if node.kind in _COMPOUND or _does_something(node)), NOTHING)
    value = first.operand if first.kind == "return" else first
    is_constant = first.kind == "return" and (is_literal(value) or value.text == "None")
    return (
        not value or first.kind == "raise" or is_constant or bool(re.fullmatch(_silencing(func).stub_calls, value.text))
    )


def _is_asked_for(goal: Goal, name: str, statement: Node) -> bool:
    called = (last_name(node) for node in walk(statement) if node.kind == "call")
    return goal.has_word(*_REMOVAL_WORDS) and any(map(goal.names, [name, *called]))
