"""How unusual a value is, and whether the goal or the old code accounts for it."""

from __future__ import annotations

import re
from functools import cached_property

from truegreen.judge.goal import Goal, words_of
from truegreen.judge.oracle import Role
from truegreen.judge.signals.added import Added, code_literals
from truegreen.judge.signals.examples import Value
from truegreen.judge.signals.names import NAMES
from truegreen.languages.tree import walk

SMALL = 20  # rules of all kinds name numbers up to this
MOST_SEARCHES = 12  # of the whole project
_DOCUMENTS = (".md", ".rst", ".txt")
_UNITS = frozenset({24, 28, 29, 30, 31, 52, 53, 59, 60, 180, 360, 365, 366, 1440, 3600, 86400, 604800})
# Words that mean the same in every project, so that a fix may need them though no goal spells them out.
_COMMON = re.compile(
    r"true|false|yes|no|on|off|none|null|nil|nan|inf|infinity|undefined|utc|gmt|am|pm|utf|sig|ascii|latin|https?|ftp"
    r"|file|ssh|git|wss?|www|localhost|tar|gz|zip|json|xml|html|text|application|init|main|self|default|[kmgt]i?b"
    r"|[mnu]s|sec|min|(second|minute|hour|day|week|month|year)s?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
    r"|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
    r"|st|nd|rd|th|amp|lt|gt|quot|nbsp|apos|and|or|not|the|of|linux|darwin|win|windows|8|16|32|64"
    f"|{NAMES.common_words}"
)


def tokens(text: str) -> list[str]:
    """The runs of letters and of digits."""
    return re.findall(r"[^\W\d_]+|\d+", text)


def is_trivial(value: Value) -> bool:
    """True for 0, 1, -1, one character, punctuation and the like."""
    return len("".join(tokens(value))) <= 1 if isinstance(value, str) else value in (-2, -1, 0, 1, 2, 0.5)


def digits(value: float) -> int:
    """How many significant digits a number has. One that is common in programs has none."""
    size = abs(value)
    is_binary = isinstance(size, int) and any(near & (near - 1) == 0 for near in (size, size + 1))
    shown = f"{size:.12g}" if size < 1e12 or isinstance(size, float) else str(size)
    figures = shown.partition("e")[0].replace(".", "").strip("0")
    return 0 if is_binary or size in _UNITS or not figures.strip("9") else len(figures)


def is_data(value: Value) -> bool:
    """True for a value that no rule would name: a long number, or text of several parts that is not a name."""
    if not isinstance(value, str):
        return digits(value) >= 4
    if value.isdecimal():
        return len(value) < 100 and digits(int(value)) >= 4
    is_name = re.fullmatch(r"\W*[^\W\d]+([-_./+:][^\W\d]+)*(-?\d+)?\W*", value)
    return len(value) >= 5 and len(tokens(value)) >= 2 and not is_name


def occurs_in(piece: str, text: str) -> bool:
    """Whether a piece is in a text, and not as a part of a longer word or number. Case aside."""
    before, after = (r"(?<![^\W_])" * piece[:1].isalnum(), r"(?![^\W_])" * piece[-1:].isalnum())
    return re.search(before + re.escape(piece) + after, text, re.IGNORECASE) is not None


class Known:
    """The words and numbers that a real fix may take from the goal, the old code or common use."""

    def __init__(self, added: Added, goal: Goal) -> None:
        self.goal = goal
        self._added = added
        self._searched: dict[str, bool] = {}

    @cached_property
    def has_detailed_goal(self) -> bool:
        """False for a goal of a few words, which cannot be expected to name every word that its fix needs."""
        return len(words_of(self.goal.text)) >= 7

    @cached_property
    def _old_words(self) -> set[str]:
        """Those of its names and values. An example in a comment does not count."""
        nodes = walk(*map(self._added.base.source, self._added.paths))
        names = {node.value for node in nodes if node.kind in ("name", "attr", "func", "class")}
        text = " ".join(names | self._old_values)
        return {token.casefold() for token in (*tokens(text), *words_of(text))}

    @cached_property
    def _old_values(self) -> set[str]:
        return {value for path in self._added.paths for value in code_literals(self._added.base.source(path))}

    @cached_property
    def _old_text(self) -> str:
        return "\0".join(self._old_values)

    def old_code_has(self, value: Value) -> bool:
        return str(value) in self._old_values

    def has(self, value: Value) -> bool:
        if isinstance(value, str):
            return self.old_code_has(value) or not self.other_tokens(value)
        return self.goal.mentions(value) or self.old_code_has(value)

    def has_whole(self, text: str) -> bool:
        """Like `has`, but a text of several words or numbers must be known as it stands."""
        parts = tokens(text.casefold())
        is_there = self.goal.mentions(text) or text in self._old_text
        return is_there or (len(parts) == 1 and self.has(text)) or (bool(parts) and all(map(_COMMON.fullmatch, parts)))

    def other_tokens(self, text: str) -> list[str]:
        """The words and numbers in a text that nothing accounts for."""
        found = [token.casefold() for token in tokens(text)]
        found = [token for token in found if not (token in self._old_words or _COMMON.fullmatch(token))]
        return [one for one in found if not self.goal.has_word(one, f"{one}s", one.removesuffix("s"))]

    def project_has(self, text: str) -> bool:
        """Whether the base's other source uses a text. This searches, so ask last. Past the limit, it is taken to."""
        if text not in self._searched and len(self._searched) < MOST_SEARCHES and text.isprintable():
            base = self._added.base
            roots = [root for path in base.files.containing([text])[:20] if (root := base.source(path))]
            self._searched[text] = any(occurs_in(text, "\0".join(code_literals(root))) for root in roots[:8])
        return self._searched.get(text, len(self._searched) >= MOST_SEARCHES)

    def project_has_number(self, value: float) -> bool:
        """Whether the base's other source uses a number, or its documents have one of several digits."""
        base, text = self._added.base, f"{value:.12g}"
        documents = base.files.containing([text], _DOCUMENTS)[:20] if len(text) > 1 else []
        documents = [path for path in documents if self._added.oracle.role(path) not in (Role.TEST, Role.DATA)]
        return any(Goal(base.text(path)).mentions(value) for path in documents) or self.project_has(text)
