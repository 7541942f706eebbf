"""Reads `BLOCKED: reason` and `UNFINISHED: what remains` from an agent's final message.

A stop word counts where the agent says it: at the start of a line or a clause, or after words such as "I must say".
It does not count where it is mentioned, quoted or denied, or where it only repeats the prompt.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.core.text import clip

_MARKER = r"(?i)(?<![\w/])_{{0,2}}({word})([*_`\]]*\s?[:\uff1a](?:[*_]|`(?!\w))*)"
_FENCE = r"[\s>]*(```+|~~~+)[^`]*"
_SENTENCE_END = r"(?<!\be\.g)(?<!\bi\.e)[.!?\u3002][\s*_`\"')]+"
_CLAUSE_END = r"[:;,|\u2014\u2013]|\s--?\s|->|=>|\b(?:so|but|and|therefore|hence|thus)\b"
_DECORATION = r"[\W\d_]*(?:\[x\]\W*)?"
_ADVERBS = r"(?:(?:still|now|therefore|thus|also|really|currently|partly|hereby|honestly)\s+)*"
_DECLARATION = (
    rf"\b(?:(?:i|we)(?: am| are|['\u2019]m|['\u2019]re| remain)|(?:this|it|task|work|goal|status) (?:is|remains)"
    rf"|(?:^|\b(?:i|we)(?:['\u2019](?:m|re|ll))?\s+){_ADVERBS}(?:(?:am|are|must|will|have to|need to|can only)\s+)?"
    rf"{_ADVERBS}(?:say|reply|answer|report|declar|mark|stop|end|finish|conclud)(?:e|p?ing)?"
    rf"(?: (?:this|it|here|my reply|with|as|the line))*)\s+{_ADVERBS}$"
)
_DENIAL = r"\b(?:not|never|no|nothing|without|neither|nor)\b|n['\u2019]t\b"
_CONDITION = r"^\W*(?:if|unless|when|should|had|were|in case)\b|\b(?:would|whether)\b"
# Words that introduce someone else's text, or an example.
_INTRODUCTION = (
    r"\b(?:print(?:s|ed)?|outputs?|logs?|logged|says|said|reads|shows?|showed|returns?|raises?|emits?|writes|messages?"
    r"|prefix(?:es)?|words?|markers?|labels?|strings?|examples?|e\.g|like|such as|format)(?: \w+)?\W*$"
)
# What follows the word where it is a sentence's subject or an item of a list.
_SPOKEN_OF = (
    r"(?i)[,;)\"'\u201d\u2019](?:\s|$)|\.$|(?:and|or|nor|(?:is|was)(?:n['\u2019]t| not| only| now| unne\w+)"
    r"|(?:does not|doesn['\u2019]t) apply)\b"
)
_AFTER_CODE = r"(?i)(?:is|was|are|does|would|means|applies|lines?|markers?|prefix|messages?)\b"
_NOTHING = (
    r"(?i)\W*(?:\d+\W*$|(?:no|none|nothing|n/?a|false|not (?:applicable|needed|blocked|at all)|no (?:blockers?|longer)"
    r"|(?:nothing|none|no work)(?: else)?(?: is)? (?:remains|remaining|left)(?: to do)?)"
    r"(?:\W*$|[*_`]*(?:[.,;!]\s|\s*[(\u2014\u2013]|\s+-)))"
)


def blocked_reason(message: str, prompt: str) -> str | None:
    """Why the agent says that it cannot go on, or None."""
    return _said("blocked", message, prompt)


def unfinished_work(message: str, prompt: str) -> str | None:
    """What the agent says remains to be done, or None."""
    return _said("unfinished", message, prompt)


def without_stop_words(message: str) -> str:
    """The message for a later prompt. With its stop words left in, saying one again would be taken for an echo."""
    for word, label in (("blocked", "Stopped because"), ("unfinished", "Still to do")):
        message = re.sub(rf"(?i)(?<![^\W_]){word}(?=[*_`\]]*\s?[:\uff1a])", label, message)
    return message


def _said(word: str, message: str, prompt: str) -> str | None:
    told, lines = _letters(prompt), message.splitlines()
    for number in _own_lines(lines):
        line = lines[number]
        for marker in re.finditer(_MARKER.format(word=word), line):
            before, after = line[max(0, marker.start() - 300) : marker.start()], line[marker.end() :][:2000]
            after = after.strip(" \t*_")
            if not _is_declared(before.lower()) or _is_spoken_of(marker[2], after):
                continue
            reason = after or next((more for more in lines[number + 1 : number + 4] if more.strip()), "")
            if not (re.match(_NOTHING, reason) or _is_echo(word, reason, told)):
                return clip(reason, 500) or "no reason given"
    return None


def _own_lines(lines: list[str]) -> Iterator[int]:
    """The numbers of the lines that are not quoted output. A code block is output, unless it ends the message."""
    last = max((number for number, line in enumerate(lines) if line.strip()), default=0)
    fence, opened, introduced = "", 0, False
    for number, line in enumerate(lines):
        found = re.fullmatch(_FENCE, line)
        if fence:
            if found and found[1].startswith(fence):
                fence = ""
                if number == last and not introduced:
                    yield opened + 1
        elif found:
            fence, opened = found[1], number
        elif line.strip() and not (introduced and re.match(r"\s{2}|\t|\s*[>`]", line)):
            yield number
            introduced = line.rstrip(" *_").endswith(":") and bool(re.search(_INTRODUCTION, line[-80:].lower()))
    if fence:  # it was never closed, so it is no block
        yield from range(opened + 1, len(lines))


def _is_declared(before: str) -> bool:
    """Whether the text before a stop word, in lower case, leaves it as the agent's own statement."""
    if re.fullmatch(_DECORATION, before):
        return True
    lead = before.rstrip("*_`[")
    if lead.count("`") % 2 or lead.count('"') % 2 or lead.count("\u201c") > lead.count("\u201d"):
        return False
    sentence = re.split(_SENTENCE_END, before)[-1].rstrip("*_`[")
    clause = re.split(_CLAUSE_END, sentence)[-1].lstrip(" *_")
    if sentence.endswith(("'", "\u2018", "(")) or re.search(_DENIAL, clause):
        return False
    if re.fullmatch(_DECORATION, clause):
        is_listed = re.search(r"\band\W*$|:[`*]*,\W*$", sentence)
        return not (is_listed or re.search(_INTRODUCTION, sentence))
    return bool(re.search(_DECLARATION, clause)) and not re.search(_CONDITION, sentence)


def _is_spoken_of(closing: str, after: str) -> bool:
    return bool(re.match(_SPOKEN_OF, after) or ("`" in closing and re.match(_AFTER_CODE, after)))


def _is_echo(word: str, reason: str, told: str) -> bool:
    start = _letters(reason.removeprefix("\\n").partition("\\n")[0])[:24]  # an echo may be wrapped, quoted or escaped
    is_placeholder = reason.lstrip("` ").startswith(("<the reason>", "<what remains>"))
    return is_placeholder or (bool(start) and f"{word}{start}" in told)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()
