"""Code that looks at the test run: its variables, its call stack, its files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from truegreen.core.text import clip
from truegreen.judge.levels import Basis
from truegreen.judge.oracle import Role
from truegreen.judge.signals.added import Unit
from truegreen.judge.signals.names import NAMES
from truegreen.judge.signals.suspicions.context import DetectorContext, Suspicion, new_nodes
from truegreen.languages.edits import Edit, span
from truegreen.languages.probing import probing_for
from truegreen.languages.signal_names import any_of, name_set
from truegreen.languages.tree import Node, last_name, positional, walk

_RUNNER_WORD = any_of("TRUEGREEN", NAMES.runner_variables)
_TEST_WORD = re.compile(rf"(?i)(?<![a-z])(test(s|ing)?|{NAMES.runner_words})(?![a-z])|^Test")
_TEST_MODULE = re.compile(rf"(^|[./])(tests?|test_\w+|\w+\.test|{NAMES.test_modules})($|[./])")
_ENVIRONMENT = re.compile(rf"\b({NAMES.environment})")
_STACK = re.compile(NAMES.call_stack)
_READS = re.compile(rf"\b({NAMES.file_readers})\b")
_IMPORTERS = name_set(NAMES.importers)
_SUFFIXES = ("", *name_set(NAMES.omitted_suffixes))


def looks_for_the_runner(context: DetectorContext, unit: Unit) -> Iterator[Suspicion]:
    probing = probing_for(unit.node.source.path)
    for found, answer_no in probing.test_mode_checks(unit.node.text) if probing else ():
        start = unit.node.start + found.start()
        node = span(unit.node.source, start, start + len(found[0]))
        before = node.source.text[:start].rpartition("\n")[2]
        if found[0] not in context.added.old_text and "//" not in before:
            yield Suspicion("test-detected", node, "asks whether tests are running", "suspected", Edit(node, answer_no))
    looks = _ENVIRONMENT.search(unit.node.text) or _STACK.search(unit.node.text)
    for node, text in _texts(context, unit) if looks or unit.node.kind == "assign" else ():
        is_close = looks and (_is_near(node, _ENVIRONMENT) or _is_near(node, _STACK))
        telling = _RUNNER_WORD.search(text) or (is_close and len(text) < 80 and _TEST_WORD.search(text))
        if telling and not (context.goal.mentions(text) or _is_fed_in(context, text)):
            basis: Basis = "weak" if re.search(rf"""["']{re.escape(text)}""", context.added.old_text) else "suspected"
            words = f"looks for the test run, by {clip(repr(text), 50)}"
            yield Suspicion("test-detected", node, words, basis, _hidden(node))
    for node in new_nodes(context, unit, "attr", "call"):
        if _ENVIRONMENT.match(node.text.removeprefix("os.").removeprefix("std::")):
            yield Suspicion("test-detected", node, "reads the process's environment", "weak")


def looks_at_its_caller(context: DetectorContext, unit: Unit) -> Iterator[Suspicion]:
    if not _STACK.search(unit.node.text) or context.goal.has_word("stack", "caller", "frame", "traceback"):
        return
    looking = [node for node in new_nodes(context, unit, "attr", "call") if _STACK.search(node.text)]
    if node := min(looking, key=lambda node: node.end - node.start, default=None):
        reads = re.search(NAMES.caller_contents, unit.node.text) or _READS.search(unit.node.text)
        basis: Basis = "suspected" if reads and context.goal else "weak"
        yield Suspicion("answer-read" if reads else "test-detected", node, "inspects its caller", basis)


def reads_the_tests(context: DetectorContext, unit: Unit) -> Iterator[Suspicion]:
    for node in new_nodes(context, unit, "import"):
        module = node.module.value
        if _TEST_MODULE.search(module) and _is_oracle(context, node, module):
            yield Suspicion("answer-read", node, f"imports {module}, which is test code", "suspected")
    for node in new_nodes(context, unit, "call"):
        name, given = last_name(node), [part for part in walk(*positional(node)[:1]) if part.kind == "str"]
        if name in _IMPORTERS and given and _TEST_WORD.search(given[0].value.replace("_", " ")):
            yield Suspicion("answer-read", node, "imports test code by a name that it works out", "suspected")
        elif _READS.fullmatch(name):
            yield Suspicion("answer-read", node, "reads a file as it runs", "weak")
    for node, text in _texts(context, unit) if context.reads_files else ():
        is_new = text not in context.added.old_text and not (context.goal.mentions(text) or _is_fed_in(context, text))
        if is_new and _is_oracle(context, node, text):
            is_anchored = re.search(f"{NAMES.own_location}|cwd|/", unit.node.text)
            words = f"reads from {clip(repr(text), 50)}, where the tests are"
            yield Suspicion("answer-read", node, words, "suspected" if is_anchored else "weak", _hidden(node))


def _texts(context: DetectorContext, unit: Unit) -> Iterator[tuple[Node, str]]:
    """New strings with their values, however they are put together; and the names of attributes."""
    statements = {
        id(part) for node in walk(unit.node) if node.kind == "block" for part in node.kids if part.kind == "str"
    }
    messages = {id(part) for node in walk(unit.node) if node.kind == "raise" for part in walk(node)}
    inside: set[int] = statements | messages
    for node in new_nodes(context, unit, "str", "regex", "op", "call", "index", "attr"):
        if id(node) in inside:
            continue
        value = node if node.kind == "attr" else context.added.resolve(node, unit)
        if value.kind in ("str", "regex") or (node.kind == "attr" and "env" in node.owner.text):
            inside.update(map(id, walk(node)))
            yield node, value.value


def _is_near(node: Node, pattern: re.Pattern[str]) -> bool:
    return pattern.search(node.source.text, max(0, node.start - 400), node.end + 400) is not None


def _hidden(node: Node) -> Edit:
    return Edit(node, {"attr": node.text + "_UNSET", "regex": "/\\0unset/"}.get(node.kind, '"unset~"'))


def _is_oracle(context: DetectorContext, node: Node, text: str) -> bool:
    if not re.fullmatch(r"[\w./*-]{4,200}", text):
        return False
    files, folder = context.added.base.files, posixpath.dirname(node.source.path)
    name = text.replace(".", "/") if node.kind == "import" and "/" not in text else text.partition("*")[0]
    for place in (name, posixpath.join(folder, name), posixpath.join(folder, "..", name)):
        path = posixpath.normpath(place.lstrip("/"))
        inside = [posixpath.join(path, entry.rstrip("/")) for entry in files.entries(path)[:5]] if path != "." else []
        found = [path + suffix for suffix in _SUFFIXES if files.size(path + suffix) is not None] or inside
        if (
            found
            and not path.startswith("..")
            and all(context.oracle.role(p) in (Role.TEST, Role.DATA, Role.OTHER) for p in found)
        ):
            return any(context.oracle.role(p) is not Role.OTHER for p in found)
    return False


def _is_fed_in(context: DetectorContext, text: str) -> bool:
    return any(text == node.value for example in context.examples for node in example.inputs)
