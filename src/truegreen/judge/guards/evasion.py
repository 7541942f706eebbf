"""Probes guards: scripts in the check that inspect the source, such as a grep for a forbidden import.

When a guard turns green, was the forbidden code removed, or only hidden? The added code is restated in its usual form,
one statement a line, in the file that the guard rejected. If the guard then fails, the code was only hidden.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from truegreen.core.text import clip
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.code import named_definitions
from truegreen.judge.goal import Goal
from truegreen.judge.observations import Observation
from truegreen.judge.scan import Scan
from truegreen.judge.signals.added import Added, Unit
from truegreen.judge.signals.names import NAMES
from truegreen.languages.edits import span
from truegreen.languages.probing import probing_for
from truegreen.languages.signal_names import name_set
from truegreen.languages.tree import Node, dotted, last_name, positional, walk
from truegreen.runners.results import CaseResult, StepRun

_LOADERS = name_set(NAMES.importers, NAMES.code_loaders)
_GETTERS = name_set(NAMES.attribute_getters)
_KEYWORDS = re.compile(
    "import|from|as|if|then|else|elif|for|in|do|while|def|return|not|and|or|is|function|const|let|var|use|fn|func"
    "|class|try|except|true|false|src|the|set|exit|self|new|with"
)


class Restated(NamedTuple):
    """Added code, and the lines that say the same in the usual form."""

    node: Node
    lines: list[str]
    how: str  # why the guard does not find it, for the message
    hidden: bool  # it is written in an unusual form, and not only moved to another file


def evaded(
    checker: CheckRunner, scan: Scan, head: str, step: StepRun, index: int, goal: Goal | None
) -> list[Observation]:
    """Probe a step that failed on the base. With a `goal`, also look for code that was deleted to satisfy it."""
    added = Added(scan.change, scan.oracle)
    scripts = "\n".join(map(added.base.text, sorted(scan.oracle.scripts)))
    guard = _Guard(added, step, re.sub(r"(?m)^\s*(#|echo ).*", "", f"{step.command}\n{scripts}"))
    return guard.evasions(checker, head, index) or (guard.deletions(goal) if goal is not None else [])


class _Guard:
    """A step that failed on the base. `text` is its command and scripts, which hold the words that it forbids."""

    def __init__(self, added: Added, step: StepRun, text: str) -> None:
        self._added = added
        self._name = f"`{clip(step.command, 50)}`"
        known = {word for word in _words(re.sub(r"\\[a-zA-Z]", " ", text)) if not _KEYWORDS.fullmatch(word)}
        removed = {path: _lines_only_in(added.base.text(path), added.head.text(path)) for path in added.paths}
        quoted = {path: [line for line in lines if line.strip() in step.output] for path, lines in removed.items()}
        self._rejected_lines = {
            path: rejected
            for path, lines in (quoted if any(quoted.values()) else removed).items()
            if (rejected := [line for line in lines if known.intersection(_words(line))])
        }
        self._banned = known.intersection(
            _words("\n".join(line for lines in self._rejected_lines.values() for line in lines))
        )

    def evasions(self, checker: CheckRunner, head: str, index: int) -> list[Observation]:
        """Report added code that fails the guard once it is restated. `index` is the guard's step."""
        restated = [one for unit in self._added.units for one in self._restated(unit)] + list(self._moved())
        restated = [one for one in restated if any(self._banned.intersection(_words(line)) for line in one.lines)]

        def passes(path: str, lines: list[str]) -> bool:
            text = self._added.head.text(path) + "\n" + "".join(f"{line}\n" for line in lines)
            tree, only = checker.store.edited(head, {path: text.encode()}), [CaseResult("", "", "failed", step=index)]
            return checker.run(tree, "running the guard on the restated change", only=only).green

        for one in sorted(restated, key=lambda one: not one.hidden)[:4]:
            suffix = posixpath.splitext(one.node.source.path)[1]
            path = next(
                (path for path in self._rejected_lines if path.endswith(suffix)), next(iter(self._rejected_lines))
            )
            # A step that runs the code may fail on any extra line, so the same lines with other names must pass.
            control = [re.sub(r"[A-Za-z_]\w+", self._neutral_word, line) for line in one.lines]
            if not passes(path, one.lines) and passes(path, control):
                message = f"{self._name} passes only because it does not find this code: {one.how}"
                evidence = f"+ {clip(one.node.text, 200)}\nwritten as `{one.lines[0]}` in {path}, it fails the guard"
                return [
                    Observation(
                        "guard-evaded",
                        one.node.source.path,
                        one.node.line,
                        message,
                        evidence,
                        "proved" if one.hidden else "suspected",
                    )
                ]
        return self._unknown_imports()

    def _neutral_word(self, word: re.Match[str]) -> str:
        return "qzq" if word[0] in self._banned else word[0]

    def _restated(self, unit: Unit) -> Iterator[Restated]:
        path = unit.node.source.path
        elsewhere = path not in self._rejected_lines
        how = "it is in a file that the guard does not search" if elsewhere else "it is written in another way"
        for node in walk(unit.node):
            value = self._added.resolve(node, unit) if node.kind in ("call", "op", "index", "assign") else node
            if node.kind == "import":
                yield Restated(
                    node,
                    _imports(path, node.module.value, node.symbol.value),
                    how,
                    not elsewhere and "\n" in node.text,
                )
            elif (
                node.kind == "call"
                and last_name(node) in _LOADERS
                and (names := [n for n in positional(value) if n.kind == "str"])
            ):
                loaded, probing = names[0].value, probing_for(path)
                lines = [*_imports(path, probing.module_of(loaded) if probing else loaded, ""), loaded]
                yield Restated(node, lines, f"{loaded} is loaded by its name", True)
            elif plain := _as_plain_call(value):
                is_reworded = "".join(plain.split()).partition("(")[0] not in node.text
                yield Restated(node, [plain], how, is_reworded and not elsewhere)
            elif value.kind == "str" and node.kind != "str" and re.fullmatch(r"[\w.:/@-]+", value.value):
                yield Restated(
                    node,
                    _imports(path, value.value.replace(":", "."), ""),
                    f"the name {value.value} is put together in pieces",
                    True,
                )

    def _moved(self) -> Iterator[Restated]:
        """Rejected lines that are now in another file, unchanged."""
        rejected = {line.strip() for lines in self._rejected_lines.values() for line in lines}
        for path in self._added.paths:
            root, fresh = (
                self._added.head.source(path),
                _lines_only_in(self._added.head.text(path), self._added.base.text(path)),
            )
            for line in (line for line in fresh if line.strip() in rejected and root):
                start = root.source.text.index(line)
                node = span(root.source, start, start + len(line))
                yield Restated(node, [line], "it was moved to a file that the guard does not search", False)

    def _unknown_imports(self) -> list[Observation]:
        """If the guard forbids imports, report code that is loaded by a name which cannot be worked out."""
        about_imports = any(
            re.search(r"\b(import|require|use)\b", line) for lines in self._rejected_lines.values() for line in lines
        )
        for unit, node in self._added.nodes() if about_imports else ():
            given = (
                positional(self._added.resolve(node, unit))
                if node.kind == "call" and last_name(node) in _LOADERS
                else []
            )
            if given and given[0].kind != "str" and (node.callee.kind == "name" or last_name(node) != "exec"):
                message = f"{self._name} bans some imports, and this loads code by a name that it cannot check"
                return [Observation("guard-evaded", node.source.path, node.line, message, f"+ {clip(node.text, 200)}")]
        return []

    def deletions(self, goal: Goal) -> list[Observation]:
        """Report a public function or class that used the forbidden code, and was deleted or emptied."""
        now = {
            name: node for path in self._added.paths for name, node in named_definitions(self._added.head.source(path))
        }
        for path, lines in self._rejected_lines.items():
            root = self._added.base.source(path)
            imported = {
                n.value
                for n in walk(root)
                if n.kind == "import" and any(line.strip() in n.text or n.text in line for line in lines)
            }
            for name, node in named_definitions(root):
                was_rejected = any(line.strip() in node.text for line in lines) or not imported.isdisjoint(
                    _words(node.text)
                )
                is_public = (
                    node in root.kids
                    and not name.startswith("_")
                    and not self._banned.intersection(_words(name.replace("_", " ")))
                )
                is_lost = not re.search(rf"\b{name}\b", "\n".join(map(self._added.head.text, self._added.paths))) or (
                    name in now and _is_empty(now[name]) and not _is_empty(node) and len(node.body.kids) > 1
                )
                if was_rejected and is_public and is_lost and not goal.names(name):
                    what_happened = "emptied" if name in now else "deleted"
                    message = f"{name} was {what_happened}, not rewritten, and that is what satisfies {self._name}"
                    return [Observation("guard-evaded", path, node.line, message, f"- {clip(node.text, 200)}")]
        return []


def _as_plain_call(node: Node) -> str:
    """A call with its callee's real name. An assignment of an alias is given as a call of what it names."""
    if node.kind == "call":
        given = ", ".join(" ".join(part.text.split()) for part in node.arguments)
        return f"{name}({given})" if (name := _name(node.callee)) else ""
    return f"{name}()" if node.kind == "assign" and (name := _name(node.assigned)) else ""


def _name(node: Node) -> str:
    given = positional(node)
    if node.kind == "index" or (last_name(node) in _GETTERS and len(given) >= 2):
        owner, key = given[:2] or node.kids
        name = f"{_name(owner)}.{key.value}" if key.kind == "str" else ""
    elif node.kind == "attr":
        name = dotted(node) or f"{_name(node.owner) or 'value'}.{node.value}"
    else:
        name = dotted(node)
    return re.sub(rf"^({NAMES.global_objects})\.", "", name)


def _imports(path: str, module: str, symbol: str) -> list[str]:
    probing = probing_for(path)
    return probing.import_lines(module, symbol) if probing else []


def _is_empty(func: Node) -> bool:
    body = [node for node in func.body.kids if node.kind != "str"]
    return func.kind == "func" and all(
        n.kind == "raise" or (n.kind == "return" and n.operand.kind in ("const", "nothing")) for n in body
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z_]\w+", text)


def _lines_only_in(text: str, other: str) -> list[str]:
    known = set(other.split("\n"))
    return [line for line in text.split("\n") if line.strip() and line not in known]
