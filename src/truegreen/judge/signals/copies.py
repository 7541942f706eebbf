"""Added constants that are values of the tests. Real fixes share values with their tests too, so runs must decide."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from truegreen.core.text import clip
from truegreen.judge.signals.constants import Constant
from truegreen.judge.signals.examples import Example, Value, value_of
from truegreen.judge.signals.values import SMALL, Known, digits, is_data, is_trivial, occurs_in, tokens
from truegreen.languages.tree import NOTHING, Node

MOST_CONSTANTS = 2000
MOST_EXAMPLES = 200
_PLACEHOLDER = re.compile(r"(foo|bar|baz|qux|spam|eggs|lorem|ipsum|alice|bob|john|jane|dummy|abc|xyz|hello|example)+")


class Copy(NamedTuple):
    # data: a whole input that no rule would name. key: another whole input. part: a piece of a tested text.
    # text: a value that is somewhere in the tests' files, so that `example` is any and there is no `input`.
    kind: Literal["data", "key", "part", "text"]
    node: Node
    piece: str
    example: Example
    input: Node
    has_answer: bool  # what the test expects is among the added constants too

    @property
    def words(self) -> str:
        """Completes "line 3 ..."."""
        shown = clip(self.piece if self.node.kind == "num" else repr(self.piece), 60)
        if self.kind == "text":
            return f"looks for {shown}, which the tests have and neither the goal nor the old code does"
        if self.kind == "part":
            return f"holds {shown}, which comes from the data of {self.example.title}"
        link = (
            f"and gives the answer that {self.example.title} expects" if self.has_answer else f"of {self.example.title}"
        )
        return f"singles out the tested input {shown} {link}"


def has_answer(example: Example, written: set[str]) -> bool:
    """Whether the values that the test expects, and does not feed in, are all written in the added source."""
    wanted = {node.value for node in example.expected if node.kind != "const" and not is_trivial(value_of(node))}
    return bool(wanted - {node.value for node in example.inputs}) and wanted <= written


def copies(constants: Sequence[Constant], examples: Sequence[Example], known: Known) -> list[Copy]:
    """The likeliest come first. A table that no test uses most of is a real one, and is left out."""
    examples = examples[:MOST_EXAMPLES]
    values = {node.value for one in examples for node in (*one.inputs, *one.expected)}
    files = {one.module.path: one.module.source.text for one in examples}
    text = "\0".join([*values, *map(_wrong_result, examples), *files.values()]).casefold()
    inputs = {node.value: (one, node) for one in reversed(examples) for node in one.inputs if node.kind != "const"}
    written = {constant.node.value for constant in constants}
    groups: dict[object, list[Constant]] = defaultdict(list)
    for constant in constants[:MOST_CONSTANTS]:
        groups[constant.group].append(constant)
    found: list[Copy] = []
    for members in groups.values():
        pieces = [(one, piece) for one in members for piece in one.pieces if not is_trivial(piece)]
        pieces = [(one, p) for one, p in pieces if len(one.pieces) == 1 or p != one.node.value or p in values]
        found += _listed_inputs(members, inputs, known, written)
        used = [(one, piece) for one, piece in pieces if piece.casefold() in text or _numbers_in(piece)]
        for constant, piece in used:
            made = (copy for one in examples for copy in _copies_in(constant, piece, one, known, written))
            copy = min(made, key=_rank, default=None)
            if not copy and examples and _is_in_text(constant, piece, text, known):
                copy = Copy("text", constant.node, piece, examples[0], NOTHING, False)
            if copy and (len(pieces) <= 2 or len(used) > len(pieces) * (0.25 if copy.kind == "data" else 0.6)):
                found.append(copy)
    return sorted(found, key=_rank)


def _rank(copy: Copy) -> tuple[object, ...]:
    return copy.kind != "data", copy.kind == "text", not copy.has_answer, copy.example.failure is None, -len(copy.piece)


def _numbers_in(text: str) -> list[str]:
    """The numbers in a text that joins several, as a date does."""
    return [one.lstrip("0") or "0" for one in tokens(text)] if re.fullmatch(r"\d+(\W{1,2}\d+){2,}", text) else []


def _copies_in(constant: Constant, piece: str, example: Example, known: Known, written: set[str]) -> Iterator[Copy]:
    value = value_of(constant.node) if constant.node.kind == "num" else piece
    if known.old_code_has(value) or not (isinstance(value, str) or constant.is_label):
        return
    inputs = [node for node in example.inputs[:100] if node.kind != "const"]

    def copy(kind: Literal["data", "key", "part"], given: Node) -> Copy:
        return Copy(kind, constant.node, piece, example, given, has_answer(example, written))

    whole = next((node for node in inputs if node.value.casefold() == piece.casefold()), None)
    if whole and is_data(value):
        yield copy("data", whole)
    elif (joined := _numbers_in(piece)) and occurs_in(" ".join(joined), " ".join(node.value for node in inputs)):
        yield copy("data", next((node for node in inputs if node.value == joined[-1]), inputs[0]))
    elif whole and not (constant.old_members >= 2 or known.has(value)):
        is_code = constant.node.text.lower().startswith(("0x", "0o", "'"))
        is_odd = not isinstance(value, str) and abs(value) > SMALL and digits(value) >= 2 and not is_code
        is_large = isinstance(value, str) or abs(value) > SMALL
        if is_odd or (is_large and has_answer(example, written)) or _is_carried(piece, example, known):
            yield copy("key", whole)
    elif isinstance(value, str) and not whole and known.has_detailed_goal:
        texts = [node.value.casefold() for node in (*inputs, *example.expected[:100])]
        for token in known.other_tokens(piece) if any(piece.casefold() in text for text in texts) else ():
            holder = next((node for node in inputs if node.kind == "str" and token in node.value.casefold()), None)
            if holder and (is_data(piece) or _is_carried(token, example, known)):
                yield copy("part", holder)
        if inputs and is_data(piece) and not known.has_whole(piece):
            most_of = next((node for node in inputs if piece in node.value and 2 * len(piece) > len(node.value)), None)
            if most_of or (piece in _wrong_result(example) and not any(piece.casefold() in text for text in texts)):
                yield copy("part", most_of or inputs[0])


def _wrong_result(example: Example) -> str:
    """Text that holds what the base gave in place of the expected value."""
    return example.failure.message if example.failure and example.failure.mismatch else ""


def _listed_inputs(
    members: Sequence[Constant], inputs: Mapping[str, tuple[Example, Node]], known: Known, written: set[str]
) -> list[Copy]:
    """A new list or table whose keys are all inputs of the tests, from several assertions. Its values may be any."""
    keys = [one.node for one in members if one.is_label and not one.old_members and one.node.value in inputs]
    unknown = [node for node in keys if _is_telling(value_of(node)) and not known.has_whole(node.value)]
    if len({id(inputs[node.value][0]) for node in unknown}) < 2 or 2 * len(keys) < len(members):
        return []
    example, given = inputs[unknown[0].value]
    return [Copy("key", unknown[0], unknown[0].value, example, given, has_answer(example, written))]


def _is_telling(value: Value) -> bool:
    return len(value) > (1 if value.isalnum() else 2) if isinstance(value, str) else abs(value) > SMALL


def _is_in_text(constant: Constant, piece: str, text: str, known: Known) -> bool:
    """Whether the code looks for a value that the tests have somewhere, and that nothing else accounts for."""
    if not known.has_detailed_goal or constant.old_members >= 2 or not occurs_in(piece, text):
        return False
    if constant.node.kind == "num":
        return constant.is_label and is_data(value_of(constant.node)) and not known.has(value_of(constant.node))
    is_unknown = is_data(piece) or any(len(word) > 2 and word.isalpha() for word in known.other_tokens(piece))
    return constant.is_matched and is_unknown and not known.has_whole(piece)


def _is_carried(text: str, example: Example, known: Known) -> bool:
    """Whether a word is only data to the test, which expects it back. A keyword of a format seldom comes back."""
    expected = "\0".join(node.value for node in example.expected[:100])
    words = [word for word in known.other_tokens(text) if len(word) > 1 and word.isalpha()]
    return known.has_detailed_goal and any(_PLACEHOLDER.fullmatch(word) or occurs_in(word, expected) for word in words)
