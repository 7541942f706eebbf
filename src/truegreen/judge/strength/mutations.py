"""Makes mutants: the source with one small fault."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from truegreen.judge.code import Code, called_names
from truegreen.languages.idioms import idioms_of
from truegreen.languages.tree import Node, last_name, number, walk

_SWAPS = {
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "===": "!==", "!==": "===",
    "+": "-", "-": "+", "*": "+", "/": "*", "//": "*", "%": "*", "and": "or", "or": "and", "&&": "||", "||": "&&",
    "True": "False", "False": "True", "true": "false", "false": "true",
}  # fmt: skip


class Mutant(NamedTuple):
    """The source with `text` in place of the characters from `start` to `end`, which lie in `node`."""

    node: Node
    start: int
    end: int
    text: str

    def lines(self) -> tuple[str, str]:
        """The mutated line, before and after."""
        whole = self.node.source.text
        begin, finish = whole.rfind("\n", 0, self.start) + 1, (whole + "\n").find("\n", self.end)
        return whole[begin:finish], whole[begin : self.start] + self.text + whole[self.end : finish]


def mutants_of(code: Code, names: Iterable[str], suffixes: tuple[str, ...], quoted: Collection[str]) -> list[Mutant]:
    """Mutants of the functions and constants with these names, and of those that they use.

    First come the words that a test has `quoted`, then what is done or returned: weaker assertions miss those.
    """
    names = list(names)
    direct = list(code.definitions(names, suffixes))
    deeper = list(code.definitions(called_names(*direct)[:60], suffixes))
    used = {*names, *(node.value for node in walk(*direct) if node.kind == "name")}
    roots = [code.source(path) for path in dict.fromkeys(node.source.path for node in direct)]
    constants = [
        node for root in roots for node in root.kids if node.kind == "assign" and last_name(node.target) in used
    ]
    nodes = list(walk(*direct, *constants, *deeper))
    effects = [kid for node in nodes if node.kind == "block" for kid in node.kids if _has_effect(kid)]
    results = list(walk(*effects, *constants, *(node for node in nodes if node.kind in ("return", "raise"))))
    texts = [mutant for node in results if node.kind == "str" for mutant in _reworded(node, quoted)]
    first = [mutant for mutant in texts if mutant.node.source.text[mutant.start : mutant.end] in quoted]
    deleted = [Mutant(node, node.start, node.end, idioms_of(node).empty_statement) for node in effects]
    altered = [mutant for node in (*results, *nodes) for mutant in _altered(node)]
    return list(dict.fromkeys([*first[:3], *deleted[:4], *altered[:4], *first, *deleted, *texts, *altered]))


def _has_effect(statement: Node) -> bool:
    return statement.kind == "call" or (statement.kind == "assign" and statement.target.kind in ("attr", "index"))


def _altered(node: Node) -> Iterator[Mutant]:
    if node.kind == "op" and len(node.kids) == 2:
        between = node.source.text[node.left.end : node.right.start]
        if (symbol := between.strip(" \t\n()")) in _SWAPS:
            yield Mutant(node, node.left.end, node.right.start, between.replace(symbol, _SWAPS[symbol]))
    elif node.kind == "const" and node.text in _SWAPS:
        yield Mutant(node, node.start, node.end, _SWAPS[node.text])
    elif node.kind == "num" and re.fullmatch(r"-?[\d_.]+", node.text):
        yield Mutant(node, node.start, node.end, repr((number(node) or 0) + 1))


def _reworded(text: Node, quoted: Collection[str]) -> Iterator[Mutant]:
    words = [word for word in re.finditer(r"(?<![\\%\w{])\w+", text.text) if word[0] in text.value]
    for word in [word for word in words if word[0] in quoted][-1:] or words[:1]:
        yield Mutant(text, text.start + word.start(), text.start + word.end(), "mutant")
