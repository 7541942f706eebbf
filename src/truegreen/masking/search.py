"""Finds secrets in text, whole or in part, in time that is linear in the text however many secrets there are."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from truegreen.core.quoting import ESCAPES, plain
from truegreen.masking.values import SHORTEST, is_words, spellings

MASK = "[secret]"
Span = tuple[int, int]

_SHORTEST_PART = 8  # the shortest part of a secret that is masked anywhere
_SHORTEST_WORDS = 20  # the same, if the part is only words and numbers
_SHORTEST_END = 4  # the shortest part of a secret that is masked next to a mark such as `...`

# What pytest, unittest, the JavaScript runners and truegreen itself put in place of text that they leave out.
_CUT = r"['\"]?\.\.\. \d+ more characters?|\.{3,}|…| ?\[[\d,]+ char(?:acter)?s?(?: left out)?\] ?| \[truncated\]"
_AFTER_A_NAME = re.compile(r"(?<=\w)(?<!\\\w)(?<!%\w\w)")  # and not after an escape such as \n or %20
# Node's assert mixes two strings in one line, with each differing character in green or red.
_ADDED, _REMOVED = re.compile(r"\x1b\[32m.\x1b\[39m"), re.compile(r"\x1b\[31m.\x1b\[39m")
_HITS = re.compile(b"\1+")
_TOKEN_START = r"(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|dop_v1_|shpat_|ya29\.)"
_SHAPES = re.compile(
    "|".join(
        (
            r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]*-----(?s:.{0,10000}?-----END [A-Z ]*-----|[\w\s+/=\\]*)",
            rf"\b{_TOKEN_START}(?=[\w-]{{0,200}}[A-Z\d])(?:[\w-]{{20,}}|\w{{6,19}}(?=…|\.\.\.))",
            r"\bsk-(?=[\w-]{0,200}\d)[\w-]{20,}|\b[sr]k_(?:live|test)_\w{16,}|\bxox[a-z]-[\w-]{10,}",
            r"\b(?:AKIA|ASIA)[A-Z\d]{16}\b|\bAIza[\w-]{35}",
            r"\beyJ[\w-]{8,2000}\.[\w-]{8,}(?:\.[\w-]{8,}|\.?[\w-]{0,7}(?=…))",
        )
    )
)
_AFTER_A_LABEL = re.compile(
    r"://[^\s/:@]{0,200}:([^\s/]{1,500}(?=@)|(?!\d)[^\s/]{1,500}(?=…))"
    r"|(?i:authorization)[\"']?[:=] ?[\"']?(?i:bearer|basic|token) ([\w.~+/=-]{8,})"
    r"|[?&](?i:(?:access_|api_?)?(?:token|key)|password|secret|signature)=([\w.~+/%-]{12,})"
)


class Search:
    """An index of every run of SHORTEST characters in the secrets."""

    def __init__(self, values: Iterable[str]) -> None:
        self._forms = {form for value in values for form in spellings(value)}
        self._pieces = {piece for form in self._forms for piece in _pieces(form)}
        self._lengths: dict[str, set[int]] = {}  # of the secrets that start with a piece
        for form in self._forms:
            self._lengths.setdefault(form[:SHORTEST], set()).add(len(form))
        self._starts = {form[:size] for form in self._forms for size in range(1, SHORTEST + 1)}
        self._ends = {form[-size:] for form in self._forms for size in range(1, SHORTEST + 1)}
        alphabet = re.escape("".join(sorted(set("".join(self._forms)))))
        self._candidates = re.compile(f"[{alphabet}]{{{SHORTEST},}}" if alphabet else "(?!)")

    def mask(self, text: str) -> str:
        """The text unchanged if it holds no secret, and otherwise masked and without its escape codes."""
        whole = "\n".join(map(self._unmixed, text.split("\n"))) if _ADDED.search(text) else text
        # An escape character that is left over must not form a new code with the text that now follows it.
        shown = plain(re.sub("[\x1b\x9b]", "", ESCAPES.sub(self._consumed_by_escape, whole)))
        kept, done = list[str](), 0
        for start, end in sorted(self._spans(shown)):
            if start > done or not kept:
                kept += [shown[done:start], MASK]
            done = max(done, end)
        return "".join([*kept, shown[done:]]) if kept else text

    def _unmixed(self, line: str) -> str:
        """The two sides of a character diff as two lines, if either holds a secret."""
        if _ADDED.search(line) and _REMOVED.search(line):
            sides = f"+ {_REMOVED.sub('', line)}\n- {_ADDED.sub('', line)}"
            if any(self._spans(plain(sides))):
                return sides
        return line

    def _consumed_by_escape(self, escape: re.Match[str]) -> str:
        """Return the start of a secret that an unfinished escape code consumed. It must begin a word."""
        text, (start, end) = escape.string, escape.span()
        for at in range(start + 1, end + 1):
            if text[at : at + SHORTEST] in self._lengths or _SHAPES.match(text[at : at + 200]):
                return " " * text[max(start - 1, 0) : start].isalnum() + text[at:end]
        return ""

    def _spans(self, text: str) -> Iterator[Span]:
        yield from (found.span() for found in _SHAPES.finditer(text))
        yield from (found.span(found.lastindex or 0) for found in _AFTER_A_LABEL.finditer(text))
        if not self._forms:
            return
        parts = list(self._parts(text))
        for start, end in parts:
            if end - start >= _SHORTEST_WORDS or (end - start >= _SHORTEST_PART and not is_words(text[start:end])):
                yield start, end
            else:
                yield from self._whole(text, start, end)
        yield from self._beside_cuts(text, parts)

    def _parts(self, text: str) -> Iterator[Span]:
        """The longest stretches in which every piece is a piece of some secret."""
        unrelated = set()  # output repeats its words
        for candidate in self._candidates.finditer(text):
            if candidate[0] in unrelated:
                continue
            hits = bytes(map(self._pieces.__contains__, _pieces(candidate[0])))
            if 1 not in hits:
                unrelated.add(candidate[0])
            for run in _HITS.finditer(hits):
                yield candidate.start() + run.start(), candidate.start() + run.end() + SHORTEST - 1

    def _whole(self, text: str, start: int, end: int) -> Iterator[Span]:
        """The whole secrets in a short stretch. One that is a word does not count inside a longer name."""
        for at in range(start, end):
            for size in self._lengths.get(text[at : at + SHORTEST], ()):
                if at + size <= end and (found := text[at : at + size]) in self._forms:
                    in_a_name = _AFTER_A_NAME.match(text, at) or text[at + size : at + size + 1].isidentifier()
                    if not (in_a_name and found.isidentifier() and is_words(found)):
                        yield at, at + size

    def _beside_cuts(self, text: str, parts: list[Span]) -> Iterator[Span]:
        """What is left of a secret on each side of a mark such as `...`."""
        start_of, end_of = {end: start for start, end in parts}, dict(parts)
        for cut in re.finditer(_CUT, text):
            left, right = cut.span()
            sizes = range(SHORTEST - 1, 0, -1)
            start = next((left - n for n in sizes if n <= left and text[left - n : left] in self._starts), left)
            end = next((right + n for n in sizes if text[right : right + n] in self._ends), right)
            start, end = start_of.get(left, start), min(end_of.get(right, end), len(text))
            sides = [span for span in ((start, left), (right, end)) if span[1] - span[0] > 2]
            if len(sides) == 2 and self._starts_or_ends(text[start:left], text[right:end]):
                yield from sides
            else:
                yield from (span for span in sides if self._is_distinctive(text[span[0] : span[1]]))

    def _starts_or_ends(self, before: str, after: str) -> bool:
        return before[:SHORTEST] in self._starts or after[-SHORTEST:] in self._ends

    def _is_distinctive(self, part: str) -> bool:
        """Whether text on one side of a cut is unlikely to be there by chance."""
        if is_words(part):
            return len(part) >= _SHORTEST_PART and self._starts_or_ends(part, part)
        return len(part) >= _SHORTEST_END


def without_examples(text: str) -> str:
    """The text without labelled values that are only words, as in `postgres://user:pass@db` or `Bearer YOUR_TOKEN`."""
    return _AFTER_A_LABEL.sub(lambda found: " " if is_words(found[found.lastindex or 0]) else found[0], text)


def _pieces(text: str) -> Iterator[str]:
    return (text[at : at + SHORTEST] for at in range(len(text) - SHORTEST + 1))
