"""Evaluates a test symbolically: helpers are inlined, names replaced by their values, and tables unrolled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from truegreen.core.deadline import check_deadline
from truegreen.judge.testdiff.evaluation import Evaluation, History, TooLargeError
from truegreen.judge.testdiff.modules import Module, Scope, Suite
from truegreen.judge.testdiff.names import SELF, Bound
from truegreen.judge.testdiff.statements import Statements
from truegreen.languages.base import UNCOLLECTED, Case, Claim, Mock, Rows, Skip
from truegreen.languages.tree import NOTHING, Node, argument, dotted, last_name, pattern_names, walk
from truegreen.languages.values import items

_MOST_ROWS = 12_000
_MOST_PARAMS = 24  # a fixture with more is followed once, for all of them


def evaluate(suite: Suite, module: Module, case: Case) -> Evaluation:
    check_deadline()
    evaluator = _Evaluator(suite, module)
    try:
        evaluator.run(case)
    except (TooLargeError, RecursionError):
        evaluator.evaluation.complete = False
    except (IndexError, ValueError):
        if module.source.fault is None:
            raise
        evaluator.evaluation.complete = False  # a syntax error left a node without its usual parts
    return evaluator.evaluation


class _Evaluator(Statements):
    def run(self, case: Case) -> None:
        self._fixtures: dict[str, Node] = {}
        self._rows_left = _MOST_ROWS
        self._params: dict[str, Node] = {}  # the row that each parametrised fixture has in this run
        self._pending: list[dict[str, Node]] = []  # the choices of such rows that are still to be run
        tables, others = [], []
        self._enter(case, {})
        for mark in case.marks:
            if mark.kind == "rows":
                tables.append(Rows(*mark.kids))
                continue
            effects = [e for part in self._marks(mark, self._scope) for e in self.language.effects(part) or ()]
            found = [Rows(e.pattern, e.rows.like("evaluated", "", e.rows)) for e in effects if isinstance(e, Rows)]
            tables += found
            others += [] if found else [mark]
        self.evaluation = Evaluation()
        for bindings, rows in self._combinations(case, tables, {}, ()):
            self._pending = [{}]
            while self._pending:
                self._params = self._pending.pop()
                self._run_once(case, others, bindings, rows)

    def _enter(self, case: Case, bindings: dict[str, Node]) -> None:
        """Resets the state and enters the scopes around the test."""
        self.history, self.conditions, self.fields, self.globals, self.instance = History(), (), {}, {}, None
        self._fixtures = dict(bindings)
        scope = Scope("block", self.module, None if case.inline else self.module.scope)
        scope.values.update(bindings)
        for owner in case.scopes:
            if owner.kind == "class":
                scope = self.instance = self.class_scope(owner, scope)
            else:
                scope = scope.child("block", self.module.defined_in(owner))
        self._scope = scope

    def _marks(self, mark: Node, scope: Scope) -> Sequence[Node]:
        value = self.value(mark, scope)
        return value.kids if value.kind == "list" else [value]

    def _combinations(
        self, case: Case, tables: list[Rows], bindings: dict[str, Node], chosen: tuple[Node, ...]
    ) -> Iterator[tuple[dict[str, Node], tuple[Node, ...]]]:
        if not tables:
            self._rows_left -= 1
            if self._rows_left < 0:
                raise TooLargeError
            yield bindings, chosen
            return
        self._enter(case, bindings)
        pattern, written = tables[0]
        table = written.operand if written.kind == "evaluated" else self.value(written, self._scope)
        if isinstance(table, Bound) and table.kind == "func":
            table = self.invoke(table, [])
        is_reordered = table.kind == "call" and dotted(table.callee) in self.idioms.reorderings
        rows = items(argument(table, 0) if is_reordered else table)
        for row in [table.like("op", "each", table)] if rows is None else rows:
            value = row.row if row.kind == "marked" else row
            if value.kind == "list" and value.value == "row" and pattern.kind == "name" and value.kids:
                value = value.kids[0]
            scope = self._scope.child("function")
            self.bind(pattern, value, scope)
            yield from self._combinations(case, tables[1:], bindings | scope.values, (*chosen, row))

    def _run_once(self, case: Case, marks: list[Node], bindings: dict[str, Node], rows: tuple[Node, ...]) -> None:
        self._enter(case, bindings)
        self.row = next((row for row in reversed(rows) if row.kind != "op"), NOTHING)
        self.site = self.entry = case.node
        if not case.inline and not self.language.collects(self.module.path):
            self.skip(Skip(UNCOLLECTED), case.node)
        expected_error = self._apply_marks(marks, rows)
        for statement in case.setup:
            if statement.kind == "func":
                self._call_with_fixtures(Bound(statement, self._scope))
            elif not self._is_definition(statement):
                self.execute(statement, self._scope)
        for name in case.uses:
            found = self.attribute(case.node.like("attr", name), case.node.like("name", "self"))
            if isinstance(found, Bound) and found.kind == "func" and not self.language.fixture(found):
                self._call_with_fixtures(found)
            else:
                self._fixture(name, self._scope, any_function=True)
        if case.func:
            self._run_body(case, expected_error)

    def _is_definition(self, statement: Node) -> bool:
        """True for a statement that changes a table in place, and so already ran with its definition."""
        owner = statement.head.head if statement.kind in ("call", "assign") and statement.head.kids else NOTHING
        return statement in self.module.scope.defined.get(owner.value, ())

    def _apply_marks(self, marks: list[Node], rows: tuple[Node, ...]) -> Claim | None:
        expected_error = None
        for row in rows:
            for mark in (
                (row.row_marks.kids if row.row_marks.kind == "list" else [row.row_marks])
                if row.kind == "marked"
                else ()
            ):
                self.apply(self.language.effects(mark) or (), mark)
        for mark in marks:
            if mark.kind == "skip":
                self.skip(Skip(mark.value, self.value(mark.condition, self._scope) if mark.kids else NOTHING), mark)
                continue
            conditions = self.conditions
            values = self._marks(mark, self._scope)
            self.conditions = conditions
            self.check_wrapper(mark, self._scope)
            for value in values:
                effects = self.language.effects(value)
                self.apply(effects or (), mark)
                expected_error = next((e for e in effects or () if isinstance(e, Claim)), expected_error)
                if effects is None and "skip" in last_name(mark).lower():
                    self.skip(Skip("skipped", value), mark)
                elif effects is None or any(isinstance(effect, Mock) for effect in effects):
                    self.step(value)
        return expected_error

    def _run_body(self, case: Case, expected_error: Claim | None) -> None:
        func = self.value(case.func, self._scope)
        start, asserted = self.history, len(self.evaluation.assertions)
        result = self._call_with_fixtures(func) if isinstance(func, Bound) and func.kind == "func" else func
        if result.kind == "call" and result is not self.recognised:
            self.step(result)
        mine = self.evaluation.assertions[asserted:]
        if expected_error:
            done = self.done_since(start)
            self.history = start
            self.claim(expected_error._replace(subject=done[-1] if done else case.node.like("thunk")), site=case.node)
            return
        # What follows the last assertion is there to show that it does not raise.
        checked = {part.key for assertion in mine[-1:] for part in walk(*assertion.claim.nodes)}
        last = self.done_since(mine[-1].history if mine else start)
        self.history = mine[-1].history if mine else start
        for step in last:
            if step.kind == "call" and step.key not in checked:
                self.claim(Claim("runs", step), mine[-1].conditions if mine else self.conditions, step)

    def _call_with_fixtures(self, func: Bound, known: dict[str, Node] | None = None) -> Node:
        scope = func.scope.child("function")
        for position, param in enumerate(func.params.kids):
            for name in pattern_names(param):
                if name not in SELF and (len(param.kids) == 1 or name in self._fixtures):
                    found = (known or {}).get(name) or self._fixture(name, func.scope)
                    # In languages without fixtures, the one parameter is the runner's handle, whatever it is called.
                    is_handle = position == 0 and param.target.kind == "name" and not self.language.fixture_files("")
                    scope.values[name] = found or param.like("name", "t" if is_handle else name)
        return self.invoke(func, [], scope)

    def _fixture(self, name: str, scope: Scope, any_function: bool = False) -> Node:
        if name not in self._fixtures:
            self._fixtures[name] = NOTHING
            func = self._find_fixture(name, scope, any_function)
            if func is not None:
                known = {}
                if table := self.idioms.fixture_table(self.language.fixture(func)):
                    known = self.idioms.fixture_arguments(table, self._param(name, self.value(table, func.scope)))
                self._fixtures[name] = self._call_with_fixtures(func, known)
                if self.yielded and self.yielded[0] is func.definition:
                    self.history = self.yielded[1]  # what follows the yield is done after the test
        return self._fixtures[name]

    def _param(self, fixture: str, table: Node) -> Node:
        """This run's row of a fixture's table. The other rows are queued for runs of their own."""
        rows = items(table)
        if not rows or len(rows) > _MOST_PARAMS:
            return table.like("op", "each", table)
        if fixture not in self._params:
            self._pending += [self._params | {fixture: row} for row in reversed(rows[1:])]
            self._params[fixture] = rows[0]
        row = self._params[fixture]
        self.row = self.row or row
        self._apply_marks([], (row,))
        return row.row.kids[0] if row.kind == "marked" and row.row.kids else row

    def _find_fixture(self, name: str, scope: Scope, any_function: bool) -> Bound | None:
        here = self.module.root
        found = [self.attribute(here.like("attr", name), here.like("name", "self")), self.lookup(name, scope)]
        found.append(self.lookup(f"{name}!", scope) if f"{name}!" in self.module.scope.defined else None)
        for path in self.language.fixture_files(self.module.path):
            if self.suite.declares(path, name) and (module := self.suite.module(path)):
                found += [self.lookup(name, module.scope), self.lookup(f"{name}!", module.scope)]
        functions = (func for func in found if isinstance(func, Bound) and func.kind == "func")
        return next((func for func in functions if any_function or self.language.fixture(func)), None)
