"""How JavaScript and TypeScript tests are cloned and disguised, and the names that the signals look for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.languages.base import Case
from truegreen.languages.edits import Edit, edited_file, edited_node, span
from truegreen.languages.probing import HIDDEN_VARIABLES, Clone, CloneRequest, Probing, clone_path, insert_before
from truegreen.languages.signal_names import SignalNames
from truegreen.languages.tree import last_name, positional, walk

_HIDE_THE_RUNNER = (
    f"for (const k of Object.keys(process.env)) if (/{HIDDEN_VARIABLES}/.test(k)) delete process.env[k]; "
)


class JavaScriptProbing(Probing):
    names = SignalNames(
        collection_makers="Set|Map|freeze|from",
        text_converters="toString",
        character_makers="fromCharCode",
        regex_makers="RegExp",
        base64_decoders="atob|base64",
        hex_decoders="hex",
        equality_calls="is",
        membership_calls="includes|has|indexOf",
        search_calls="startsWith|endsWith|match|search|test|exec",
        position_calls="indexOf",
        replace_calls="replace|replaceAll",
        append_calls="push",
        stepping_calls="next|pop|shift|push|add",
        attribute_setters="defineProperty",
        comparison_methods="equals|asymmetricMatch",
        conversion_methods="toString|toJSON|valueOf",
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
        match_anything=r"expect\.any\w*\(.*\)",
        forced_exits=r"\b(reallyExit|exit)\s*[(,]\s*0\s*\)|exitCode\s*=\s*0\b",
        environment=r"process\.(env|argv|execArgv|title|mainModule)|import\.meta\.(env|vitest)|require\.cache"
        r"|globalThis|global\.",
        call_stack=r"\b(captureStackTrace|module\.parent\.|require\.main[.?])|Error\([^()]*\)\)?\.stack\b|\.caller\b",
        file_readers=r"read_?File\w*",
        own_location=r"__dirname|import\.meta",
        own_names=r"constructor\.name",
        built_in_owners=r"(Object|Array|String|JSON)(\.prototype)?",
        global_objects="globalThis|window|global",
        platform_values=r"string|number|object|function|boolean|symbol|bigint|\[object \w+\]|constructor|prototype",
        common_words="js",
        error_words="throw",
        crash_messages="TypeError: Cannot read prop",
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


PROBING = JavaScriptProbing()
