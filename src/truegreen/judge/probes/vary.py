"""Small changes to a literal, made in its own text so that it stays valid in any language."""

from __future__ import annotations

import re

from truegreen.languages.edits import Edit
from truegreen.languages.tree import Node, number

_OPENING = re.compile(r"""[A-Za-z]{0,2}#*(\"\"\"|'''|["'`])""")
_ESCAPE = r"\\(?:u\{\w+\}|x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|.)"
_TOKEN = re.compile(rf"{_ESCAPE}|([0-9]{{1,30}}|[^\W\d_]+)", re.DOTALL)


def numbers_near(node: Node) -> list[Edit]:
    """One step up and down, a value further off, and for a large number a tenth more and less."""
    value = number(node)
    assert value is not None
    step = 1 if isinstance(value, int) else max(abs(value) * 0.003, 0.01)
    near = [value + step, value - step, value * 2 if abs(value) >= 100 else value + 7 * step]
    near += [value + sign * type(value)(value / 10) for sign in (1, -1)] if 100 <= abs(value) < 1e15 else []
    return [with_number(node, other) for other in near if (other >= 0) == (value >= 0)]


def tokens_near(token: str) -> list[str]:
    """Other digits for a run of digits, or other letters for a word: of the same length first."""
    if token.isdecimal():
        others = (int(token) + step for step in (1, -1, 2, 3))
        return [text for other in others if other > 0 and len(text := str(other).zfill(len(token))) == len(token)][:2]
    plain = [position for position, letter in enumerate(token) if letter.isascii()] or [0]
    at = plain[len(plain) // 2]
    letters = [letter for letter in "bkm" if letter != token[at].lower()]
    return [token[:at] + new + token[at + 1 :] for new in (letters[0], letters[1] * min(len(token), 2))]


def tokens_in(node: Node) -> list[str]:
    body = _body(node)
    return [token[1].casefold() for token in _TOKEN.finditer(node.text, *body) if token[1]] if body else []


def replaced(node: Node, old: str, new: str) -> Edit | None:
    """Change a lower-case token of a string, in whichever case it has there. A long word may be a part of another."""

    def recased(found: re.Match[str]) -> str:
        return new.upper() if found[0].isupper() else new.capitalize() if found[0][0].isupper() else new

    def changed(token: re.Match[str]) -> str:
        is_there = token[1] and (token[1].casefold() == old or (len(old) > 2 and old.isalpha()))
        return re.sub(re.escape(old), recased, token[0], flags=re.IGNORECASE) if is_there else token[0]

    start, end = _body(node) or (0, 0)
    text = node.text[:start] + _TOKEN.sub(changed, node.text[start:end]) + node.text[end:]
    return Edit(node, text) if text != node.text else None


def slightly_off(node: Node, by: float | None = None) -> Edit | None:
    """Change a literal a little. A number changes by `by`, if that is given."""
    value = number(node)
    if value is not None:
        return with_number(node, value + (by or (1 if isinstance(value, int) else max(abs(value) * 0.01, 0.01))))
    if node.kind == "const":
        flipped = {"True": "False", "False": "True", "true": "false", "false": "true"}.get(node.text)
        return Edit(node, flipped) if flipped else None
    edits = (replaced(node, token, other) for token in tokens_in(node) for other in tokens_near(token))
    body = _body(node) if node.text[0] != "'" or len(node.value) != 1 else None  # it may be a character literal
    return next(filter(None, edits), body and Edit(node, f"{node.text[: body[1]]}a{node.text[body[1] :]}"))


def far_off(node: Node, piece: str = "") -> Edit | None:
    """Change a literal to a value far from the tested input and its neighbours, to switch a condition off."""
    value = number(node)
    if value is not None:
        return with_number(node, value + 37 if abs(value) < 200 else value * 3 + 37)
    piece = piece or node.value
    if piece.strip() and piece in node.text:
        at = node.text.rindex(piece)
        return Edit(
            node, f"{node.text[:at]}{'qzq' if len(piece) == 1 else piece + 'qzq'}{node.text[at + len(piece) :]}"
        )
    return Edit(node, "/qzq/" if node.text.startswith("/") else '"qzq"')


def with_number(node: Node, value: float) -> Edit:
    """Change a number to `value`, and keep its type suffix."""
    suffix = re.search(r"([iuf](\d+|size)|[nL])$", node.text) if not node.text.lower().startswith("0x") else None
    is_whole = isinstance(number(node), int) and value == int(value)
    return Edit(node, (str(int(value)) if is_whole else repr(float(f"{value:.10g}"))) + (suffix[0] if suffix else ""))


def _body(node: Node) -> tuple[int, int] | None:
    """Where the characters of a string lie in its text. In a data file there are no quotes."""
    if node.kind != "str":
        return None
    if node.text == node.value:
        return 0, len(node.text)
    opening, text = _OPENING.match(node.text), node.text.rstrip("#")
    if not (opening and text.endswith(opening[1])) or (
        re.search(r"""["']\s*[+*.%]\s*[\w"'(]""", text[1:]) and node.value not in text
    ):
        return None
    return opening.end(), len(text) - len(opening[1])
