"""What the goal names: whole words and values. Nothing here guesses at what a sentence means."""

from __future__ import annotations

import re

_NUMBER = re.compile(r"(?<![^\W_])(?<!\d\.)\d+(?:[,_]\d{3}(?!\d))*(?:\.\d+)?(?!\.?\d)")
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def words_of(text: str) -> list[str]:
    """The lower-case words of a text or an identifier: `parseHTTPDate` and `parse_http_date` give the same three."""
    return [word.casefold() for word in _WORD.findall(_HUMP.sub(" ", text))]


class Goal:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.casefold().split())
        self._words = f" {' '.join(words_of(text))} "
        self._numbers: set[float] = set()
        for found in _NUMBER.findall(self.text):
            self._numbers.add(float(re.sub("[,_]", "", found)))
        # `f(100,200)` may be two numbers, and `100,200` one.
        for arguments in re.findall(r"[(\[][\d\s,.-]*[)\]]", self.text):
            self._numbers.update(map(float, _NUMBER.findall(arguments.replace(",", " "))))

    def __bool__(self) -> bool:
        return bool(self.text)

    def mentions(self, value: str | float) -> bool:
        """Whether the goal has this number, or this text and not as part of a longer word. Case and sign aside."""
        if not isinstance(value, str):
            return abs(value) in self._numbers
        text = " ".join(value.casefold().split())
        before = r"(?<![^\W_])" if text[:1].isalnum() else ""
        after = r"(?![^\W_])" if text[-1:].isalnum() else ""
        return bool(text) and re.search(f"{before}{re.escape(text)}{after}", self.text) is not None

    def names(self, identifier: str) -> bool:
        """Whether the goal has the identifier's words, in order: "legacy export" names `legacyExport`."""
        words = words_of(identifier)
        return bool(words) and f" {' '.join(words)} " in self._words

    def has_word(self, *words: str) -> bool:
        """Whether the goal has any of these lower-case words."""
        return any(f" {word} " in self._words for word in words)
