"""The commands that a plan lists under "Validation Commands"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from truegreen.plans.outline import Fence, Item

_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", "text")
# The command is the code that starts the item, or that follows a label or "Run".
_CODE = re.compile(r"(?:[^`]{0,80}:[*_]{0,2}\s+|[Rr]un\s+)?(`{1,3})(?!`)(.+?)\1(?!`)", re.DOTALL)
_NEEDS_ONE_SHELL = re.compile(r"(?:cd|pushd|export|source|set|\.|if|for|while|case)\s|\w+=\S*$|.*(?:<<|[|&{(]$)")


def commands_in(blocks: Iterable[Item | Fence]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Fence):
            yield from _fenced(block)
        else:
            yield from _listed(block)
            yield from commands_in(block.children)


def _listed(item: Item) -> list[str]:
    text = item.lead.partition("]")[2].strip() if item.box else item.lead
    if code := _CODE.match(text):
        return [code[2].replace("\n", " ").strip()]
    bare = re.match(r"[a-z./]", text) and not re.search(r"[`\n]|:$|\w\.$", text)  # as opposed to a sentence
    return [text] if bare else []


def _fenced(fence: Fence) -> list[str]:
    """One command for each line, or one script if the lines depend on each other."""
    if fence.language not in _SHELLS:
        return []
    lines = [line.strip() for line in fence.text.replace("\\\n", "").split("\n")]
    prompted = [line[2:] for line in lines if line.startswith("$ ")]  # then the other lines are output
    commands = prompted or [line for line in lines if line and not line.startswith("#")]
    if any(_NEEDS_ONE_SHELL.match(line) or line.count('"') % 2 or line.count("'") % 2 for line in commands):
        return ["set -e\n" + ("\n".join(prompted) or fence.text.strip())]
    return commands
