"""Idioms of Python's standard library, pytest and unittest."""

from __future__ import annotations

import re

from truegreen.languages.idioms import Idioms
from truegreen.languages.tree import NOTHING, Node, argument, last_name
from truegreen.languages.values import as_pattern, attribute, owner_of

_FILE_CALLS = frozenset({"open", "read_text", "write_text"})
_FIXTURE_ALIAS = r"""fixture\([^@]{0,400}?\bname=["'](\w+)"""


class PythonIdioms(Idioms):
    mock_factories = ("Mock", "MagicMock", "AsyncMock")
    empty_statement = "pass"
    partial_functions = ("functools.partial",)
    collection_copies = ("list", "tuple", "set", "dict", "sorted")
    conversions = (*collection_copies, "repr")
    reorderings = ("sorted", "reversed")
    selections = ("islice",)
    attribute_setters = ("setattr",)
    transparent_decorators = ("fixture", "staticmethod", "classmethod", "contextmanager", "wraps", "cache")
    base_errors = ("BaseException",)
    error_attributes = ("value", "exception")  # of pytest.raises and of assertRaises
    assertion_packages = ("pytest", "unittest")
    own_module_names = ("__name__",)
    index_stems = ("__init__",)
    doc_test_term = "doctest"

    def simplify_call(self, call: Node, function: str, given: list[Node]) -> Node:
        if argument(call, None, "encoding").value.lower() in ("utf-8", "utf8") and last_name(call) in _FILE_CALLS:
            return call.having(kid for kid in call.kids if (kid.kind, kid.value) != ("kw", "encoding"))
        if last_name(call) in self.mock_factories:  # the name only labels it in messages
            return call.having(kid for kid in call.kids if (kid.kind, kid.value) != ("kw", "name"))
        if function == "len" and given and given[0].kind != "call" and last_name(given[0]) == "call_args_list":
            return attribute(call, owner_of(given[0]), "call_count")
        if function == "pytest.param":
            return call.like("marked", "", call.like("list", "row", *given), argument(call, None, "marks"))
        if function == "dict" and not given:
            pairs = [kw.like("pair", "", kw.like("str", kw.value), kw.operand) for kw in call.arguments]
            return call.like("map", "", *pairs)
        if function == "itertools.chain" and given and all(part.kind == "list" for part in given):
            return call.like("list", "", *[item for part in given for item in part.kids])
        only = given[0] if len(given) == len(call.arguments) == 1 else NOTHING
        if function in ("list", "tuple") and only.kind == "list":
            return only.like("list", "" if function == "list" else function, *only.kids)
        return as_pattern(only) if function == "re.escape" else NOTHING

    def fixture_alias(self, func: Node) -> str:
        marks = (mark for mark in func.marks.kids if last_name(mark) == "fixture")
        return next((argument(mark, None, "name").value for mark in marks), "")

    def fixture_aliases(self, text: str) -> list[str]:
        return re.findall(_FIXTURE_ALIAS, text)

    def fixture_table(self, mark: Node) -> Node:
        return argument(mark, None, "params")

    def fixture_arguments(self, table: Node, row: Node) -> dict[str, Node]:
        return {"request": table.like("map", "", table.like("pair", "", table.like("str", "param"), row))}


IDIOMS = PythonIdioms()
