"""The blocks of a Markdown file that matter to a plan: headings, list items with their boxes, and code fences."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from truegreen.core.errors import UsageError
from truegreen.plans.model import Tick

_DONE = "xX✓✔✅"
# Kiro writes `[-]` or `[~]` for a task that has been started, and `[ ]*` for an optional one. `[x](url)` is a link.
_BOX = rf"\[(?P<mark>[ \t\xa0]{{0,3}}|[-~/]| ?[{_DONE}]\ufe0f? ?)\](?!\(|\[\w*\](?!\s)|:)(?:\\?\*(?=\s))?"
_BULLET = r"(?:[-*+•\u2013\u2014]|\d{1,9}[.)])"
_ITEM = re.compile(rf"\s*+(?:{_BULLET}\s*+){{0,2}}{_BOX}\s*")
_LOOSE_ITEM = re.compile(rf"(?:[-*+•\u2013\u2014]\xa0?|[•\u2013\u2014] |(?=\[[ xX]\] ))(?={_BOX})")
_FRONT_MATTER = re.compile(r"---\n\w[\w-]*:.*\n(?:.+\n)*?---\n")
_VERBATIM = re.compile(r"<!--|<(?:pre|script|style|textarea)\b", re.IGNORECASE)
_MOST_LEVELS = 100  # each list in a list takes two


class Box(NamedTuple):
    done: bool
    tick: Tick
    end: int  # the column at which the item's own text starts


@dataclass
class Item:
    start: int
    end: int  # the line after its last
    box: Box | None
    lead: str = ""  # its first paragraph
    children: list[Item | Fence] = field(default_factory=list)


class Heading(NamedTuple):
    start: int
    level: int
    text: str


class Fence(NamedTuple):
    start: int
    end: int
    language: str
    text: str


Block = Heading | Item | Fence


def box_on(line: str, number: int) -> Box | None:
    if not (found := _ITEM.match(line)):
        return None
    done = any(letter in _DONE for letter in found["mark"])
    return Box(done, Tick(number, found.start("mark"), len(found["mark"]), "x"), found.end())


def outline(lines: list[str], source: str) -> list[Block]:
    """The top-level blocks, in order. Items hold those nested in them."""
    blocks: list[Block] = []
    parents: list[Item] = []
    tokens = _tokens(lines, source)
    for at, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        siblings = parents[-1].children if parents else blocks
        if token.type == "list_item_open":
            lead = tokens[at + 2].content if tokens[at + 1].type in ("paragraph_open", "heading_open") else ""
            parents.append(Item(start, end, box_on(lines[start], start), lead))
            siblings.append(parents[-1])
        elif token.type == "list_item_close":
            parents.pop()
        elif token.type == "fence":
            siblings.append(Fence(start, end, token.info.strip().lower(), token.content))
        elif token.type == "heading_open" and not parents:
            blocks.append(Heading(start, int(token.tag[1]), tokens[at + 1].content))
    return blocks


def _tokens(lines: list[str], source: str) -> list[Token]:
    # Quotes and link definitions are read as paragraphs: neither holds a task, and their rules can take quadratic time.
    parser = MarkdownIt("commonmark", {"maxNesting": _MOST_LEVELS}).disable(["inline", "blockquote", "reference"])
    parser.block.ruler.at("html_block", _verbatim_html, {"alt": ["paragraph"]})
    text = "\n".join(map(_as_commonmark, lines)) + "\n"
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    tokens = parser.parse(text)
    for token in tokens:
        if token.map and token.level >= _MOST_LEVELS - 1:  # the parser skips the rest of the file
            raise UsageError(f"{source} has lists nested about 50 deep on line {token.map[0] + 1}; flatten them")
        if token.map and _is_unclosed(token) and any(map(_ITEM.match, token.content.split("\n"))):
            what = "code fence" if token.type == "fence" else "comment"
            raise UsageError(f"{source} has boxes after a {what} on line {token.map[0] + 1} that never ends; close it")
    return tokens


def _is_unclosed(token: Token) -> bool:
    if token.type == "fence" and token.map:
        return token.map[1] - token.map[0] == token.content.count("\n") + 1
    return token.type == "html_block" and token.content.lstrip().startswith("<!--") and "-->" not in token.content


def _as_commonmark(line: str) -> str:
    """The line as the parser must see it to find an item typed as `-[ ] a` or `[ ] a`, or pasted from a document."""
    text = line.lstrip(" \t\xa0\ufeff")
    indent = line[: len(line) - len(text)].replace("\xa0", " ").replace("\ufeff", "")
    loose = _LOOSE_ITEM.match(text)
    return f"{indent}- {text[loose.end() :]}" if loose else indent + text


def _verbatim_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only comments and the like hide boxes. A list straight after a tag such as `<details>` is still a list."""
    verbatim = _VERBATIM.match(state.src, state.bMarks[start] + state.tShift[start])
    return bool(verbatim) and html_block(state, start, end, silent)
