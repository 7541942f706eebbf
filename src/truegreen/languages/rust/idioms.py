"""Idioms of Rust's standard library."""

from __future__ import annotations

from types import MappingProxyType

from truegreen.languages.idioms import Idioms
from truegreen.languages.tree import NOTHING, Node, last_name, receiver

# Methods that leave the value of a literal unchanged, by the literal's kind.
_SAME_VALUE = {
    "list": ("iter", "into_iter", "to_vec", "copied", "cloned"),
    "str": ("to_string", "to_owned", "into", "as_str"),
}


class RustIdioms(Idioms):
    selections = ("step_by",)
    called_as = MappingProxyType({"from_str": "parse", "from": "into", "try_from": "try_into", "from_iter": "collect"})
    index_stems = ("mod",)
    doc_test_term = "doctest"

    def simplify_call(self, call: Node, function: str, given: list[Node]) -> Node:
        if function == "vec!":
            return call.like("list", "", *given)
        name, owner = last_name(call), receiver(call)
        is_one_string = len(given) == 1 and given[0].kind == "str"
        if function == "String.from" and is_one_string:
            return given[0]
        if name == "expect" and owner.kind == "call" and is_one_string:
            return call.having([call.like("attr", "unwrap", owner)])  # the string is only a message
        return owner if not given and name in _SAME_VALUE.get(owner.kind, ()) else NOTHING


IDIOMS = RustIdioms()
