"""The base of the classes that write the trace's markers into one file."""

from __future__ import annotations

from ast_grep_py import SgNode

from truegreen.languages.lowering import span
from truegreen.languages.markers import MarkRequest, Site, SiteKind
from truegreen.languages.tree import Source


class FileMarker:
    def __init__(self, source: Source, request: MarkRequest) -> None:
        self.source = source
        self._number = request.number

    def site(self, kind: SiteKind, node: SgNode, function: str) -> int | None:
        """The number to report this node by, or None if it is to have no marker."""
        return self.site_between(kind, *span(node), function)

    def site_between(self, kind: SiteKind, start: int, end: int, function: str) -> int | None:
        source = self.source
        return self._number(Site(kind, source.path, start, end, source.line(start), source.line(end - 1), function))

    def definition(self, node: SgNode) -> None:
        """Say that tests can use this node without the trace seeing it."""
        self.site("definition", node, "")
