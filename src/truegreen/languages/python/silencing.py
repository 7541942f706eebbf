"""`cast`, `Any` and the like in Python, and the comments that its checkers obey."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from truegreen.languages.lowering import field_text, parts
from truegreen.languages.silencing import Silencer, Silencing, around, find, loose_type, replaced
from truegreen.languages.tree import Node, Source

_NEVER_CHECKED = r"False|not (\w+\.)?TYPE_CHECKING"


class PythonSilencing(Silencing):
    suppressions = r"noqa|nosec|pragma: no cover|pyre-(ignore|fixme)|(mypy|pyright): *(allow|no-|basic|\w+ *= *false)"
    debug_calls = r"p?print\(|pprint\.|breakpoint\(|\w*pdb\.|ic\("
    stub_calls = r"(list|dict|set|tuple|str)\(\)"

    def silencers(self, source: Source) -> Iterator[Silencer]:
        for node in find(source, "python", "call", "type", "decorator", "if_statement"):
            kind, text = node.kind(), node.text()
            if kind == "call":
                yield from _call(node)
            elif kind == "type" and re.fullmatch(r"(\w+\.)?Any", text):
                # `dict[str, Any]` and `**options: Any` are often the best that can be said.
                owners = node.ancestors()
                whole = not owners[0].text().startswith("*") and all(owner.kind() != "type" for owner in owners)
                yield loose_type(node, "object")._replace(common=not whole, trailer=_use(text))
            elif kind == "decorator" and text.endswith("no_type_check"):
                yield replaced(f"`{text}`", node)._replace(trailer=_use(text[1:]))
            elif (condition := node.field("condition")) and re.fullmatch(_NEVER_CHECKED, condition.text()):
                yield replaced("a branch that type checkers skip", condition, "input()")

    def is_checked(self, func: Node) -> bool:
        header = func.source.text[func.start : func.body.start]
        return "->" in header or any(param.value for param in func.params.kids)


def _call(call: SgNode) -> Iterator[Silencer]:
    name, given = field_text(call, "function"), parts(call.field("arguments"))
    if len(given) != 2:
        return
    if re.fullmatch(r"((typing|typing_extensions|t|tp)\.)?cast", name):
        yield around("a cast", call, given[1])._replace(trailer=_use(name))
    elif name == "getattr" and (attribute := re.fullmatch(r"""["'](\w+)["']""", given[1].text())):
        yield replaced("`getattr` with a fixed name", call, f"{given[0].text()}.{attribute[1]}")


def _use(name: str) -> str:
    return f"\n\ndel {name.partition('.')[0]}\n"


SILENCING = PythonSilencing()
