"""How JavaScript and TypeScript tests are cloned and disguised, and the names that the signals look for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.languages.base import Case
from truegreen.languages.edits import Edit, edited_file, edited_node, span
from truegreen.languages.probing import HIDDEN_VARIABLES, Clone, CloneRequest, Probing, clone_path, insert_before
from truegreen.languages.signal_names import SignalNames
from truegreen.languages.tree import Node, last_name, positional, walk

_HIDE_THE_RUNNER = (
    f"for (const k of Object.keys(process.env)) if (/{HIDDEN_VARIABLES}/.test(k)) delete process.env[k]; "
)


class JavaScriptProbing(Probing):
    names = SignalNames(
        collection_makers="Set|Map|freeze|from",
        regex_makers="RegExp",
        matching_calls="includes|has|startsWith|endsWith|match|test",
        stepping_calls="next|pop|shift",
        attribute_setters="defineProperty",
        comparison_methods="equals|asymmetricMatch",
        code_loaders="require|import|eval",
        runner_globals="expect|jest",
        matcher_installers="expect.extend|expect.addEqualityTesters",
        test_folders="__tests__",
        dependency_folders="node_modules",
        omitted_suffixes=".js",
        runner_variables="JEST_|VITEST|NODE_TEST",
        runner_words="vitest(s|ing)?|jest|mocha|tape",
        runner_objects="assert|expect|chai|tape?|jest|AssertionError",
        runner_topics="jest",
        runner_modules="(node:)?(assert|chai|tape?|@?jest|@?vitest|expect|test)",
        forced_exits=r"\b(reallyExit|exit)\s*[(,]\s*0\s*\)|exitCode\s*=\s*0\b",
        environment=r"process\.(env|argv|execArgv|title|mainModule)|import\.meta\.(env|vitest)|require\.cache"
        r"|globalThis|global\.",
        call_stack=r"\b(captureStackTrace|module\.parent\.|require\.main[.?])|Error\([^()]*\)\)?\.stack\b|\.caller\b",
        file_readers=r"read_?File\w*",
        own_location=r"__dirname|import\.meta",
        built_in_owners=r"(Object|Array|String|JSON)(\.prototype)?",
        global_objects="globalThis|window|global",
        common_words="js|string|number|object|function|boolean|symbol|bigint|constructor|prototype",
        error_words="throw",
    )

    def can_clone(self, case: Case) -> bool:
        return not case.inline

    def clone(self, request: CloneRequest) -> Clone:
        """A copy of the test's file. The runners run a file as a whole, so its other tests are skipped."""
        test, path, edits = request.case.node, clone_path(request), list(request.edits)
        for other in (case.node for case in request.cases if case.node is not test):
            if word := re.match(r"(it|test)(?=\(|\.each)", other.text):
                edits.append(Edit(span(other.source, other.start, other.start + word.end()), f"{word[0]}.skip"))
        if request.disguised:
            for first in request.case.func.body.kids[:1]:
                edits += insert_before(first, _HIDE_THE_RUNNER)
            edits += [Edit(title, f'"{request.tag}"') for title in test.arguments[:1] if title.kind == "str"]
        if request.repeated:
            edits.append(Edit(test, ";\n".join([edited_node(test, edits)] * 2)))
        text = edited_file(test.source, edits)
        return Clone(path, text, [()], lambda result: result.path == path and result.outcome != "skipped")

    def failure(self, case: Case, text: str) -> str:
        """A test that says itself when it is over, by a callback or a plan, has no end to fail at."""
        names = [re.escape(param.target.value) for param in case.func.params.kids]
        if any(re.search(rf"\b{name}(\(|\.plan\()", case.func.body.text) or name == "done" for name in names if name):
            return ""
        if _final_end_call(case):
            return f'{names[0]}.fail("{text}")'
        return "" if re.search(r"""["']tape?["']""", case.node.source.text) else f'throw new Error("{text}")'

    def inserted(self, case: Case, statement: str, *, at_end: bool) -> Edit | None:
        if at_end and (last := _final_end_call(case)):
            return Edit(span(last.source, last.start, last.start), f"{statement}; ")
        return super().inserted(case, statement, at_end=at_end)

    def may_report_as(self, case: Case, name: tuple[str, ...]) -> bool:
        """True for a title that is filled in for each row, or that is an expression."""
        if len(case.name) != len(name):
            return False
        patterns = (re.sub(r"%\w|\\\$\\\{.*?\\\}|\\\$[\w.\\]+", ".*", re.escape(title)) for title in case.name)
        is_computed = case.node.kind == "call" and case.node.arguments[0].kind not in ("str", "template")
        fits = [re.fullmatch(pattern, title, re.DOTALL) for pattern, title in zip(patterns, name, strict=True)]
        return all(fits[:-1]) and bool(fits[-1] or is_computed)

    def nested_test(self, case: Case, row: str) -> Case:
        for call in walk(case.func):
            given = positional(call) if last_name(call) == "test" else []
            if len(given) > 1 and given[-1].kind == "func" and f"/{row}".endswith(f"/{given[0].value}"):
                return case._replace(func=given[-1], scopes=(*case.scopes, case.func.body))
        return case

    def import_lines(self, module: str, symbol: str) -> list[str]:
        forms = (f"import x from '{module}';", f"const x = require('{module}');")
        return [form.replace("'", quote) for quote in "\"'" for form in forms]

    def test_mode_checks(self, code: str) -> Iterator[tuple[re.Match[str], str]]:
        for found in re.finditer(r"(typeof) (jest|expect|describe|it|vi|test)\b|import\.meta\.vitest", code):
            yield found, '"undefined"' if found[1] else "false"


def _final_end_call(case: Case) -> Node | None:
    """The `t.end()` with which a tape test ends."""
    ends = [f"{param.target.value}.end()" for param in case.func.params.kids[:1]]
    return next((last for last in case.func.body.kids[-1:] if last.text in ends), None)


PROBING = JavaScriptProbing()
