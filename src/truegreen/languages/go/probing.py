"""How Go tests are cloned and disguised, and the Go names that the signals look for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from truegreen.languages.base import Case
from truegreen.languages.edits import Edit, edited_file, edited_node
from truegreen.languages.probing import Clone, CloneRequest, Probing, clone_path
from truegreen.languages.signal_names import SignalNames
from truegreen.languages.tree import Node, pattern_names

# Strings and comments are matched too, so that the names inside them are left alone.
_TOKEN = r""""(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'|//.*|(?<![.\w])\w+"""


class GoProbing(Probing):
    names = SignalNames(
        regex_makers="MustCompile",
        matching_calls="Equal|EqualFold|Contains|HasPrefix|HasSuffix|MatchString",
        stepping_calls="Add|AddInt32|AddInt64",
        comparison_methods="Equal",
        runner_variables=r"^-?test\.(v|run|timeout)\b",
        startup_exits=r"os\.Exit\(0\)",
        environment=r"Getenv|LookupEnv|os\.(Args|Executable)|flag\.Lookup",
        call_stack=r"\b(runtime\.(Callers?|Stack)|debug\.Stack)",
        file_readers="ReadFile",
        message_calls="errorf|panic",
        error_words=r"panic|errors\.New|Errorf",
    )

    def can_clone(self, case: Case) -> bool:
        return not case.inline

    def clone(self, request: CloneRequest) -> Clone:
        """A copy of the test's file. It is in the same package, so everything that it declares gets a new name."""
        test, old, tag, edits = request.case.node, request.case.name[0], request.tag, list(request.edits)
        names = [f"Test{tag.title()}" if request.disguised else old + tag]
        if request.repeated:
            names.append(f"{old}{tag}2")
            first = edited_node(test, edits)
            edits.append(Edit(test, first + "\n\n" + first.replace(f"func {old}(", f"func {names[1]}(", 1)))
        text = edited_file(test.source, edits)
        declared = {*_declared(request.root.kids), *re.findall(r"(?m)^type (\w+)", text)} - {"_", ""}
        renamed = {name: f"{name[0].lower()}{name[1:]}{tag}" for name in declared if "." not in name} | {old: names[0]}
        text = re.sub(_TOKEN, lambda token: renamed.get(token[0], token[0]), text)
        selected: list[tuple[str, ...]] = [(name,) for name in names]
        return Clone(clone_path(request), text, selected, lambda result: result.name[:1] in selected)

    def failure(self, case: Case, text: str) -> str:
        names = [param.target.value for param in case.func.params.kids if param.value.endswith(".T")]
        return f'{names[0]}.Error("{text}")' if names and names[0] != "_" else ""

    def import_lines(self, module: str, symbol: str) -> list[str]:
        return [f'import "{module}"', f'\t"{module}"']

    def test_mode_checks(self, code: str) -> Iterator[tuple[re.Match[str], str]]:
        return ((found, "false") for found in re.finditer(r"testing\.Testing\(\)", code))


def _declared(statements: Iterable[Node]) -> Iterator[str]:
    for node in statements:
        if node.kind in ("func", "class"):
            yield node.value
        elif node.kind == "assign":
            yield from pattern_names(node.target)
        elif node.kind == "block":
            yield from _declared(node.kids)


PROBING = GoProbing()
