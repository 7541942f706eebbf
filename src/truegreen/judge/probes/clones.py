"""Variants of a test, and clones of them. Clones stand beside the original, so that one run serves them all."""

from __future__ import annotations

import re
from typing import NamedTuple

from truegreen.judge.signals.examples import Example
from truegreen.judge.signals.names import NAMES
from truegreen.languages.edits import Edit, edited_node, span
from truegreen.languages.probing import Clone, CloneRequest, probing_for
from truegreen.languages.tree import walk


class Variant(NamedTuple):
    """A test with some changes. With none, it is the test run by itself."""

    example: Example
    edits: tuple[Edit, ...] = ()
    disguised: bool = False  # it runs under other names, with the runner's environment variables hidden
    repeated: bool = False  # it runs twice in one process
    in_place: bool = False  # edit the test's own file, because the source may be reading that file
    whole: bool = False  # the edit is outside the test's rows, so the result of one row says nothing about it

    def __hash__(self) -> int:
        return hash((id(self.example), *self[1:]))


def can_clone(variant: Variant) -> bool:
    module, case, assertion = variant.example.module, variant.example.case, variant.example.assertion
    probing = probing_for(module.path)
    return (
        probing is not None
        and not variant.in_place
        and all(edit.node.source is module.source for edit in variant.edits)
        and case.func.kind == "func"
        and assertion.claim.relation != "snapshot"
        and probing.can_clone(case)
    )


def clone(variant: Variant, number: int) -> Clone:
    """Clone a variant for which `can_clone` is true. `number` is unique in the run."""
    example = variant.example
    module, probing = example.module, probing_for(example.module.path)
    assert probing and example.result
    request = CloneRequest(
        case=example.case,
        root=module.root,
        cases=module.cases,
        reported_name=example.result.name,
        edits=[*variant.edits, *_without_other_rows(variant)],
        tag=f"tg{number:02}x",
        disguised=variant.disguised,
        repeated=variant.repeated,
    )
    return probing.clone(request)


def _without_other_rows(variant: Variant) -> list[Edit]:
    """The edit that reduces the test's table to the example's own row, to save time. There may be none."""
    module, row = variant.example.module, variant.example.assertion.row
    text = module.source.text
    if row.source is not module.source or re.search(NAMES.fixed_size_tables, text):
        return []
    tables = (node for node in walk(module.root) if node.kind in ("list", "map") and len(node.kids) > 1)
    for table in (table for table in tables if table.start < row.start and row.end < table.end):
        own = next((kid for kid in table.kids if row.end == kid.end and kid.start <= row.start), None)
        if own and (own.start == row.start or own.kind == "pair"):
            first, *_, last = table.kids
            comma = "" if text[last.end :].lstrip().startswith(",") or table.value != "tuple" else ","
            return [Edit(span(table.source, first.start, last.end), edited_node(own, variant.edits) + comma)]
    return []
