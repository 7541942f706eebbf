"""How Python tests are cloned and disguised, and the Python names that the signals look for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from truegreen.languages.base import Case
from truegreen.languages.edits import Edit, edited_file, edited_node, span
from truegreen.languages.probing import HIDDEN_VARIABLES, Clone, CloneRequest, Probing, clone_path, insert_before
from truegreen.languages.signal_names import SignalNames

_HIDE_THE_RUNNER = (
    "import os as o_, re as r_, sys as s_; s_.argv = ['app']; "
    f"[o_.environ.pop(k) for k in list(o_.environ) if r_.match('{HIDDEN_VARIABLES}', k)]; "
)
_SIMPLE_STATEMENTS = ("assert", "assign", "call", "str")  # these may follow a semicolon


class PythonProbing(Probing):
    names = SignalNames(
        collection_makers="frozenset|set|dict|MappingProxyType|tuple|bytes",
        regex_makers="compile",
        matching_calls="startswith|endswith|match|search|fullmatch|isclose",
        stepping_calls="next|pop|popleft",
        attribute_getters="getattr",
        attribute_setters="setattr",
        comparison_methods="__eq__|__ne__|__contains__|__instancecheck__",
        importers="import_module|__import__",
        code_loaders="resolve_name|locate|find_spec|eval|exec",
        omitted_suffixes=".py",
        runner_variables="PYTEST_|CURRENT_TEST",
        runner_words="(py|unit|doc)test(s|ing)?|nose",
        runner_objects="_?pytest|unittest|doctest|Test(Case|Result)|AssertionError",
        runner_topics="pytest|unittest",
        runner_modules="_?pytest|unittest|doctest",
        test_modules="conftest",
        forced_exits=r"\b_?exit\s*[(,]\s*0\s*\)",
        environment=r"environ|getenv|sys\.(modules|argv|orig_argv)|__main__\.",
        call_stack=r"\b(_getframe|currentframe|inspect\.stack|getouterframes|(extract|format|walk)_stack|f_back"
        r"|gc\.get_referrers)",
        caller_contents="f_(locals|globals)|co_consts|code_context|getsource|getline",
        file_readers=r"open|read_?(text|bytes|file)\w*|r?glob|import_module|getsource|getlines?|load",
        own_location="__file__",
        built_in_types="str|int|float|list|dict|tuple|set|bytes|Decimal|date(time)?|timedelta",
        built_in_owners="builtins|__builtins__",
        global_objects="builtins|__builtins__",
        common_words="py|posix|nt|c?python|pypy",
        message_calls="add_argument",
        error_words="raise",
        fixed_size_tables=r"ids\s*=\s*[\[(A-Z]",
    )
    early_return = "return"

    def can_clone(self, case: Case) -> bool:
        return not case.inline  # a doctest

    def clone(self, request: CloneRequest) -> Clone:
        """A copy of the test's file, without the other tests."""
        case, tag, edits = request.case, request.tag, list(request.edits)
        for first in case.func.body.kids[:1] if request.disguised else ():
            edits += insert_before(first, _HIDE_THE_RUNNER) if first.kind in _SIMPLE_STATEMENTS else []
        path, old = clone_path(request), case.name[-1]
        names = [f"test_{tag}" if request.disguised else old, *([f"{old}_{tag}_{old}"] if request.repeated else [])]
        copies = [re.sub(rf"\bdef {old}\b", f"def {name}", edited_node(case.node, edits), count=1) for name in names]
        edits += [*_without_other_tests(request), Edit(case.node, f"\n\n{_indent(case)}".join(copies))]
        # The clone is saved as UTF-8, so it must not declare another encoding.
        text = re.sub(r"\A(#.*\n)?#.*coding[:=].*", r"\1#", edited_file(case.node.source, edits))
        selected = [(*request.reported_name[:-1], name) for name in names]
        return Clone(path, text, selected, lambda one: one.path == path and bool(one.name) and one.name[-1] in names)

    def failure(self, case: Case, text: str) -> str:
        return "" if case.inline else f"assert False, {text!r}"

    def inserted(self, case: Case, statement: str, *, at_end: bool) -> Edit | None:
        body = case.func.body
        indent = body.source.text[: body.start].rpartition("\n")[2]
        if indent.strip():
            return None
        place, text = (body.end, f"\n{indent}{statement}") if at_end else (body.start, f"{statement}\n{indent}")
        return Edit(span(body.source, place, place), text)

    def redefined_test(self, namesakes: Sequence[Case]) -> Case | None:
        return namesakes[-1]

    def may_report_as(self, case: Case, name: tuple[str, ...]) -> bool:
        """True for a test that another class inherits, and for a doctest under its module's name."""
        return bool(case.name and name) and case.name[-1] == name[-1].rpartition(".")[2]

    def forced(self, condition: str, value: bool) -> str:
        return f"(({condition}) {'or True' if value else 'and False'})"

    def import_lines(self, module: str, symbol: str) -> list[str]:
        if symbol:
            return [f"from {module} import {symbol}"]
        parent, _, last = module.rpartition(".")
        return [f"import {module}", *([f"from {parent} import {last}"] if parent else [])]

    def module_of(self, loaded_name: str) -> str:
        return loaded_name.replace(":", ".")


def _indent(case: Case) -> str:
    width = len(case.node.source.text[: case.node.start].rpartition("\n")[2].expandtabs())
    return "\t" * (width // 8) if "\n\t" in case.node.text else " " * width


def _without_other_tests(request: CloneRequest) -> list[Edit]:
    """Edits that remove the other tests, unless something refers to them. pytest is slow to load a large file."""
    uses = Counter(re.findall(r"\w+", request.root.source.text))
    declarations = Counter(other.name[-1] for other in request.cases if other.name)
    others = (other for other in request.cases if other.node.kind == "func" and other.node is not request.case.node)
    return [Edit(other.node, "pass") for other in others if uses[other.name[-1]] == declarations[other.name[-1]]]


PROBING = PythonProbing()
