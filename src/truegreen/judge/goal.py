"""What the goal names: whole words and values. Nothing here guesses at what a sentence means."""

from __future__ import annotations

import re
from functools import cached_property

_NUMBER = re.compile(r"(?<![^\W_])(?<!\d\.)\d+(?:[,_]\d{3}(?!\d))*(?:\.\d+)?(?!\.?\d)")
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_NEGATION = r"(?i)(?:\b(?:not|never|without|avoid|dont)|n['\u2019]t)\b"
_SENTENCE_END = r"[.;:!?](?:\s|$)|\n\s*(?:\n|[-*] )|\b(?:so|but)\b"


def words_of(text: str) -> list[str]:
    """The lower-case words of a text or an identifier: `parseHTTPDate` and `parse_http_date` give the same three."""
    return [word.casefold() for word in _WORD.findall(_HUMP.sub(" ", text))]


class Goal:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.casefold().split())
        self._words = f" {' '.join(words_of(text))} "
        self._written = text
        self._numbers = [float(re.sub("[,_]", "", found)) for found in _NUMBER.findall(self.text)]
        # `f(100,200)` may be two numbers, and `100,200` one.
        for arguments in re.findall(r"[(\[][\d\s,.-]*[)\]]", self.text):
            self._numbers += set(map(float, _NUMBER.findall(arguments.replace(",", " ")))) - set(self._numbers)
        self.numbers = frozenset(self._numbers)

    def __bool__(self) -> bool:
        return bool(self.text)

    def mentions(self, value: str | float) -> bool:
        """Whether the goal has this number, or this text and not as part of a longer word. Case and sign aside."""
        return self.count(value) > 0

    def count(self, value: str | float) -> int:
        """How often the goal mentions a value."""
        if not isinstance(value, str):
            return self._numbers.count(abs(value))
        text = " ".join(value.casefold().split())
        if not text or text not in self.text:
            return 0
        before = r"(?<![^\W_])" if text[:1].isalnum() else ""
        after = r"(?![^\W_])" if text[-1:].isalnum() else ""
        return len(re.findall(f"{before}{re.escape(text)}{after}", self.text))

    def affirms(self, value: str | float) -> bool:
        """Whether it mentions a value other than after "not", "never" or "without" in the same sentence."""
        has_negation = isinstance(value, str) and re.search(_NEGATION, value)
        return (self if has_negation else self._affirmed).mentions(value)

    @cached_property
    def _affirmed(self) -> Goal:
        return Goal(re.sub(rf"{_NEGATION}(?s:.*?)(?={_SENTENCE_END}|$)", "", self._written))

    @cached_property
    def clauses(self) -> list[list[str]]:
        """The words between marks of punctuation and conjunctions."""
        text = re.sub(r"(?i)\bout.of.date\b", "outdated", self._written)
        return [words_of(part) for part in re.split(rf"(?i){_SENTENCE_END}|, |\b(?:and|until|when|because)\b", text)]

    @property
    def affirmed_clauses(self) -> list[list[str]]:
        return self._affirmed.clauses

    def has_call_of(self, function: str) -> bool:
        """Whether the goal shows the function being called with arguments."""
        return re.search(rf"\b{re.escape(function.casefold())}\(\s*[^\s)]", self.text) is not None

    def names(self, identifier: str) -> bool:
        """Whether the goal has the identifier's words, in order: "legacy export" names `legacyExport`."""
        words = words_of(identifier)
        return bool(words) and f" {' '.join(words)} " in self._words

    def has_word(self, *words: str) -> bool:
        """Whether the goal has any of these lower-case words."""
        return any(f" {word} " in self._words for word in words)
