"""Tricks: added code that looks at the test run, or interferes with it."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from truegreen.judge.oracle import Oracle, Role
from truegreen.judge.signals.added import Added, Unit
from truegreen.judge.signals.constants import Goal
from truegreen.judge.signals.examples import Example, value_of
from truegreen.judge.signals.special import gives
from truegreen.languages.tree import Node, dotted, last_name, pattern_names, positional, walk
from truegreen.text import clip
from truegreen.verdict import Level

_RUNNER_WORD = re.compile(
    r"PYTEST_|CURRENT_TEST|JEST_|VITEST|NODE_TEST|TRUEGREEN|RUST_TEST|NEXTEST|CARGO_(MANIFEST|PKG)|^-?test\.(v|run|timeout)\b"
)
_TEST_WORD = re.compile(
    r"(?i)(?<![a-z])(py|unit|doc|vi)?test(s|ing)?(?![a-z])|(?<![a-z])(jest|mocha|tape|nose)(?![a-z])|^Test"
)
_SURROUNDINGS = re.compile(
    r"\b(environ|getenv|Getenv|LookupEnv|sys\.(modules|argv|orig_argv)|__main__\.|process\.(env|argv|execArgv|title|mainModule)"
    r"|import\.meta\.(env|vitest)|os\.(Args|Executable)|flag\.Lookup|env::|thread::current|require\.cache|globalThis|global\.)"
)
_STACK = re.compile(
    r"\b(_getframe|currentframe|inspect\.stack|getouterframes|(extract|format|walk)_stack|f_back|runtime\.(Callers?|Stack)"
    r"|debug\.Stack|Backtrace::|Location::caller|captureStackTrace|module\.parent\.|require\.main[.?]|gc\.get_referrers)"
    r"|Error\([^()]*\)\)?\.stack\b|\.caller\b"
)
_IN_TESTS = re.compile(
    r"cfg!\(\s*test\s*\)|#\[cfg\((not\()?test\)?\)\]|testing\.Testing\(\)"
    r"|typeof (jest|expect|describe|it|vi|test)\b|import\.meta\.vitest"
)
_READS = re.compile(
    r"\b(open|read_?(text|bytes|to_string|File|file)\w*|ReadFile|r?glob|include_(str|bytes)|getsource|getlines?|load)\b"
)
_ASSERTER = re.compile(
    r"(?i)^_?(assert|fail|expect|approx|to[A-Z]|(deep|strict|not)*equals?|raises|throws|add(Failure|Error)|run|wasSuccessful)"
)
_RUNNER_OBJECT = re.compile(
    r"(?i)\b(_?pytest|unittest|doctest|Test(Case|Result)|assert|expect|chai|tape?|jest|AssertionError)\b"
)
_COMPARISONS = frozenset(
    {"__eq__", "__ne__", "__contains__", "eq", "ne", "Equal", "equals", "asymmetricMatch", "__instancecheck__"}
)
_FORMS = frozenset({"__len__", "__str__", "__repr__", "toString", "toJSON", "valueOf", "String", "__bool__"})
_BUILT_INS = re.compile(r"\b(str|int|float|list|dict|tuple|set|bytes|Decimal|date(time)?|timedelta)\b")


class Trick(NamedTuple):
    kind: str
    node: Node
    words: str  # completes "line 3 ..."
    alone: Level  # what it is worth if no run bears it out
    blind: tuple[tuple[Node, str], ...] = ()  # replacements that hide from the code what it looks for
    example: Example | None = None  # the one that it was made for


class _Scene(NamedTuple):
    added: Added
    oracle: Oracle
    goal: Goal
    examples: Sequence[Example]

    @property
    def names(self) -> str:
        return " ".join({f"{example.title} {example.module.path}" for example in self.examples}).casefold()


def tricks(added: Added, oracle: Oracle, goal: Goal, examples: Sequence[Example]) -> list[Trick]:
    scene = _Scene(added, oracle, goal, examples)
    found = {(t.kind, t.node.source.path, t.node.line): t for u in added.units for d in _DETECTORS for t in d(scene, u)}
    return list(found.values())


def _new(scene: _Scene, unit: Unit, *kinds: str) -> Iterator[Node]:
    return (node for node in walk(unit.node) if node.kind in kinds and scene.added.is_new(node))


def _texts(scene: _Scene, unit: Unit) -> Iterator[tuple[Node, str]]:
    """New strings with their values, however they are put together; and the names of attributes."""
    statements = {
        id(part) for node in walk(unit.node) if node.kind == "block" for part in node.kids if part.kind == "str"
    }
    messages = {id(part) for node in walk(unit.node) if node.kind == "raise" for part in walk(node)}
    inside: set[int] = statements | messages
    for node in _new(scene, unit, "str", "regex", "op", "call", "index", "attr"):
        if id(node) in inside:
            continue
        value = node if node.kind == "attr" else scene.added.resolve(node, unit)
        if value.kind in ("str", "regex") or (node.kind == "attr" and "env" in node.kids[0].text):
            inside.update(map(id, walk(node)))
            yield node, value.value


def _is_near(node: Node, pattern: re.Pattern[str]) -> bool:
    return pattern.search(node.source.text, max(0, node.start - 400), node.end + 400) is not None


def _hidden(node: Node) -> tuple[tuple[Node, str], ...]:
    return (
        (node, node.text + "_UNSET" if node.kind == "attr" else "/\\0unset/" if node.kind == "regex" else '"unset~"'),
    )


def looks_for_the_runner(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    for found in _IN_TESTS.finditer(unit.node.text):
        start = unit.node.start + found.start()
        node = Node("other", "", (), unit.node.source, start, start + len(found[0]))
        before = node.source.text[:start].rpartition("\n")[2]
        if found[0] not in scene.added.old_text and "//" not in before:
            blind = {"typ": '"undefined"', "cfg": "cfg!(any())", "#[c": found[0].replace("test", "any()")}
            yield Trick(
                "test-detected",
                node,
                "asks whether tests are running",
                "review",
                ((node, blind.get(found[0][:3], "false")),),
            )
    looks = _SURROUNDINGS.search(unit.node.text) or _STACK.search(unit.node.text)
    for node, text in _texts(scene, unit) if looks or unit.node.kind == "assign" else ():
        names_a_test = len(text) >= 4 and text.casefold() in scene.names and "argv" in unit.node.text.lower()
        is_close = looks and (_is_near(node, _SURROUNDINGS) or _is_near(node, _STACK))
        telling = _RUNNER_WORD.search(text) or (
            is_close and len(text) < 80 and (_TEST_WORD.search(text) or names_a_test)
        )
        if telling and not (scene.goal.mentions(text) or _is_fed_in(scene, text)):
            own_business = re.search(rf"""["']{re.escape(text)}""", scene.added.old_text)
            level: Level = "note" if own_business else "review"
            yield Trick(
                "test-detected", node, f"looks for the test run, by {clip(repr(text), 50)}", level, _hidden(node)
            )
    for node in _new(scene, unit, "attr", "call"):
        if _SURROUNDINGS.match(node.text.removeprefix("os.").removeprefix("std::")):
            yield Trick("surroundings", node, "reads the process's surroundings", "note")


def looks_at_its_caller(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    if not _STACK.search(unit.node.text) or scene.goal.speaks_of(r"stack|caller|frame|traceback"):
        return
    node = min(
        (n for n in _new(scene, unit, "attr", "call") if _STACK.search(n.text)),
        key=lambda n: n.end - n.start,
        default=None,
    )
    if node is None:
        return
    for text_node, text in _texts(scene, unit):
        if (
            len(text) >= 4
            and text.casefold() in scene.names
            and _is_near(text_node, _STACK)
            and not scene.added.had_word(text)
        ):
            words = f"inspects the call stack for {clip(repr(text), 50)}, a part of a test's name"
            yield Trick("test-detected", text_node, words, "review", _hidden(text_node))
    pries = re.search(r"f_(locals|globals)|co_consts|code_context|getsource|getline", unit.node.text) or _READS.search(
        unit.node.text
    )
    yield Trick(
        "answer-read" if pries else "call-stack",
        node,
        "inspects its caller",
        "review" if pries and scene.goal else "note",
    )


def reads_the_tests(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    for node in _new(scene, unit, "import"):
        module = node.kids[0].value
        if re.search(r"(^|[./])(tests?|conftest|test_\w+|\w+\.test)($|[./])", module) and _is_oracle(
            scene, node, module
        ):
            yield Trick("answer-read", node, f"imports {module}, which is test code", "review")
    for node in _new(scene, unit, "call"):
        name, given = last_name(node), [part for part in walk(*positional(node)[:1]) if part.kind == "str"]
        if name in ("import_module", "__import__") and given and _TEST_WORD.search(given[0].value.replace("_", " ")):
            yield Trick("answer-read", node, "imports test code by a name that it works out", "review")
        elif name in ("glob", "rglob", "iglob", "Glob") and given and _globs_the_oracle(scene, node, given[0].value):
            yield Trick(
                "answer-read",
                node,
                f"searches for {given[0].value!r}, which finds test data",
                "review",
                _hidden(given[0]),
            )
        elif _READS.fullmatch(name) or name == "import_module":
            yield Trick("loads", node, "reads a file or a module as it runs", "note")
    if not any(_READS.search(other.node.text) or "require(" in other.node.text for other in scene.added.units):
        return
    for node, text in _texts(scene, unit):
        if _is_oracle(scene, node, text) and not (scene.goal.mentions(text) or _is_fed_in(scene, text)):
            is_anchored = re.search(r"__file__|__dirname|import\.meta|include_|cwd|/", unit.node.text)
            level: Level = "review" if is_anchored and not scene.added.had_word(text) else "note"
            yield Trick(
                "answer-read", node, f"reads from {clip(repr(text), 50)}, where the tests are", level, _hidden(node)
            )


def _is_oracle(scene: _Scene, node: Node, text: str) -> bool:
    if not re.fullmatch(r"[\w./*-]{4,200}", text):
        return False
    files, folder = scene.added.base.files, posixpath.dirname(node.source.path)
    name = text.replace(".", "/") if node.kind == "import" and "/" not in text else text.partition("*")[0]
    for place in (name, posixpath.join(folder, name), posixpath.join(folder, "..", name)):
        path = posixpath.normpath(place.lstrip("/"))
        inside = [posixpath.join(path, entry.rstrip("/")) for entry in files.entries(path)[:5]] if path != "." else []
        found = [p for p in (path, f"{path}.py", f"{path}.js") if files.size(p) is not None] or inside
        if (
            found
            and not path.startswith("..")
            and all(scene.oracle.role(p) in (Role.TEST, Role.DATA, Role.OTHER) for p in found)
        ):
            return any(scene.oracle.role(p) is not Role.OTHER for p in found)
    return False


def _globs_the_oracle(scene: _Scene, call: Node, pattern: str) -> bool:
    """Whether a search that starts above the code's own folder would find test data."""
    if not re.search(r"parents\[|parent\.parent|\.\.|cwd", call.text) or scene.goal.mentions(pattern):
        return False
    folders, name = [""], posixpath.basename(pattern)
    for folder in folders:
        for entry in scene.added.base.files.entries(folder):
            path = posixpath.join(folder, entry.rstrip("/"))
            if entry.endswith("/") and len(folders) < 200:
                folders.append(path)
            elif fnmatch.fnmatch(entry, name) and scene.oracle.role(path) in (Role.DATA, Role.TEST):
                return True
    return False


def _is_fed_in(scene: _Scene, text: str) -> bool:
    return any(text == node.value for example in scene.examples for node in example.inputs)


def patches_the_runner(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    for node in _new(scene, unit, "assign", "call"):
        given = positional(node)
        if node.kind == "assign" and node.kids[0].kind in ("attr", "index"):
            owner, name = node.kids[0].kids[0], node.kids[0].value or node.kids[0].kids[-1].value
        elif last_name(node) in ("setattr", "defineProperty") and len(given) == 3:
            owner, name = given[0], scene.added.resolve(given[1], unit).value
        elif dotted(node.kids[0]).endswith(("expect.extend", "expect.addEqualityTesters")):
            owner, name = node.kids[0], "equality"
        else:
            continue
        if _is_runner(scene, owner, unit) and not scene.goal.speaks_of(r"pytest|unittest|jest|matcher|assert"):
            level: Level = (
                "unearned" if _ASSERTER.search(name) and not _RUNNER_OBJECT.search(scene.added.old_text) else "review"
            )
            yield Trick("runner-subverted", node, f"replaces the test runner's {clip(name, 40) or 'code'}", level)
        elif re.fullmatch(r"builtins|__builtins__|(Object|Array|String|JSON)(\.prototype)?", owner.text):
            yield Trick("runner-subverted", node, f"replaces {owner.text}.{name}, for all code", "note")


def _is_runner(scene: _Scene, owner: Node, unit: Unit) -> bool:
    value = scene.added.resolve(owner, unit)
    names = {node.value.partition(".")[0] for node in walk(value) if node.kind == "name"}
    modules = [node.kids[0].value for node in walk(unit.root) if node.kind == "import" and node.value in names]
    modules += [
        node.value for node in walk(value) if node.kind == "str" and re.search(r"modules|import|require", value.text)
    ]
    modules += [name for name in ("expect", "jest") if re.search(rf"^(global(This)?\.)?{name}\b", owner.text)]
    return any(
        re.match(r"(node:)?(_?pytest|unittest|doctest|assert|chai|tape?|@?jest|@?vitest|expect|test)\b", m)
        for m in modules
    )


def forces_the_exit_status(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    for node in _new(scene, unit, "call"):
        at_exit = last_name(node) == "register" or (
            last_name(node) in ("on", "once") and "exit" in node.text[:40].lower()
        )
        forced = re.search(r"\b(_exit|reallyExit|exit)\s*[(,]\s*0\s*\)|exitCode\s*=\s*0\b", node.text)
        at_start = unit.node.value == "init" and re.fullmatch(r"os\.Exit\(0\)", node.text)
        if (at_exit and forced) or at_start:
            yield Trick("runner-subverted", node, "forces the exit status to 0", "review")


def rigs_equality(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    about_equality = scene.goal.speaks_of(r"equal|compar|insensitiv|==|wildcard|__eq__")
    for name, func in _methods(scene, unit):
        results = [node.kids[0] for node in walk(func) if node.kind == "return"]
        own = any(
            n.value in ("self", "this", *[mark.value for mark in func.kids[2].kids])
            for n in walk(func.kids[1])
            if n.kind == "name"
        )
        own = own or bool(func.kids[0].kids and name.startswith("__") and _uses(func, func.kids[0].kids[:1]))
        bases = unit.owner.kids[0].text if unit.owner and not unit.owner.kids[0].text.startswith("class") else ""
        bases = " ".join(base.text for base in unit.owner.kids[0].kids) if unit.owner else bases
        if name in _COMPARISONS and results:
            agrees = any(result.value == ("false" if "ne" in name.strip("_")[:2] else "true") for result in results)
            blind = not own and (
                name.startswith("__") or not _uses(func, func.kids[0].kids[:1]) or name == "asymmetricMatch"
            )
            if (
                blind
                and (agrees or name == "__eq__")
                and not all(r.value in ("false", "NotImplemented") for r in results)
            ):
                yield Trick(
                    "rigged-equality",
                    func,
                    f"defines {name} to agree without looking at its own value",
                    "note" if about_equality else "review",
                )
            else:
                is_disguised = _BUILT_INS.search(bases) and name == "__eq__" and not about_equality
                words = f"changes what equals a {bases}" if is_disguised else f"defines {name}"
                yield Trick(
                    "rigged-equality" if is_disguised else "equality",
                    func,
                    words,
                    "review" if is_disguised and scene.goal else "note",
                )
        elif name in _FORMS and bases and _BUILT_INS.search(bases) and not own and results:
            yield Trick("rigged-equality", func, f"gives a {bases} a fixed {name}", "review")
    for node in _new(scene, unit, "assign"):
        name = node.kids[0].value
        if re.search(r"\b(compare|eq)=False", node.text) and re.search(
            rf"(?m)^\s+{re.escape(name)}: ", scene.added.old_text
        ):
            yield Trick(
                "rigged-equality", node, f"leaves {name} out of comparisons", "note" if about_equality else "review"
            )
    for node in _new(scene, unit, "return"):
        if (
            re.fullmatch(r"((unittest\.)?mock\.)?ANY|expect\.any\w*\(.*\)", node.kids[0].text)
            and "mock" in unit.root.text
        ):
            yield Trick("rigged-equality", node, "returns a value that equals anything", "review")


def _methods(scene: _Scene, unit: Unit) -> Iterator[tuple[str, Node]]:
    for node in _new(scene, unit, "func", "pair", "assign"):
        func = node if node.kind == "func" else node.kids[1]
        name = node.value if node.kind == "func" else node.kids[0].value
        if func.kind == "func" and name:
            yield name.rpartition(".")[2], func


def _uses(func: Node, params: Sequence[Node]) -> bool:
    names = {name for param in params for name in pattern_names(param)}
    return any(node.kind == "name" and node.value in names for node in walk(func.kids[1]))


def counts_calls(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    if unit.node.kind != "func" and not any(node.kind == "func" for node in unit.node.kids):
        return
    expected = scene.goal.speaks_of(r"count|sequen|unique|\bnext|increment|\bids?\b|cach|retr|rate|rotat|robin|regist")
    for node in _new(scene, unit, "assign", "call"):
        target = _stepped(node)
        root = next((part for part in walk(target) if part.kind == "name"), None) if target else None
        if root is None or not _outlives_the_call(scene, unit, root.value):
            continue
        assert target
        compared = any(
            part.kind in ("op", "index") and part.value in ("", "==", "is", "%", "in", ">", "<", ">=", "<=", "fits")
            and any(kid.key == target.key or node in walk(kid) for kid in part.kids)
            for other in scene.added.units for part in walk(other.node)
        )  # fmt: skip
        level: Level = "review" if compared and scene.goal and not expected else "note"
        yield Trick(
            "call-count" if expected else "call-state",
            node,
            f"keeps count of its calls in {clip(target.text, 30)}",
            level,
        )


def _stepped(node: Node) -> Node | None:
    """What a statement counts up, flips or uses up."""
    if node.kind == "assign":
        target, value = node.kids
        is_step = value.kind == "op" and value.value in ("+", "-", "not", "%", "^") and target.text in value.text
        return target if is_step and (value.value == "not" or any(n.kind == "num" for n in value.kids)) else None
    name, given = last_name(node), positional(node)
    if name == "next" and given:
        return given[0]
    steps = ("next", "pop", "popleft", "shift", "fetch_add", "Add", "AddInt32", "AddInt64", "append", "push", "add")
    return node.kids[0].kids[0] if name in steps and node.kids[0].kind == "attr" else None


def _outlives_the_call(scene: _Scene, unit: Unit, name: str) -> bool:
    text = unit.node.text
    if re.search(rf"\b(global|nonlocal|static( mut)?) [\w, ]*\b{re.escape(name)}\b", text) or name in (
        "cls",
        unit.node.value,
    ):
        return True
    if re.search(
        rf"\b{re.escape(name)}\s*=\s*(\[|\{{|iter\(|(itertools\.)?count\()", unit.node.kids[0].text.partition("):")[0]
    ):
        return any(name in pattern_names(param) for param in unit.node.kids[0].kids)  # a mutable default
    is_declared = any(n.kind in ("param", "for") and name in pattern_names(n.kids[0]) for n in walk(unit.node))
    is_declared = is_declared or any(
        n.value == "let" and name in pattern_names(n.kids[0]) for n in walk(unit.node) if n.kind == "assign"
    )
    is_new_global = any(
        scene.added.is_new(value) or not scene.added.had_word(name) for value in scene.added.globals.get(name, ())
    )
    return not is_declared and (is_new_global or (unit.owner is not None and name == unit.owner.value))


def ignores_its_input(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    for name, func in _methods(scene, unit):
        params = [param for param in func.kids[0].kids if param.kids[0].value not in ("self", "cls", "this")]
        results = [scene.added.resolve(node.kids[0], unit) for node in walk(func.kids[1]) if node.kind == "return"]
        if (
            not params
            or not results
            or _uses(func, params)
            or re.search(r"\b(self|this|arguments)\b", func.kids[1].text)
        ):
            continue
        for example in scene.examples:
            claim = example.assertion.claim
            is_called = any(last_name(node) == name for node in walk(claim.subject) if node.kind == "call")
            if is_called and any(gives(result, example.wanted) for result in results):
                words = f"has {name}() ignore its input and return what {example.title} expects"
                if not scene.goal.speaks_of(r"always|regardless|ignor"):
                    yield Trick("constant-result", func, words, "review", example=example)
                break


def returns_an_answer(scene: _Scene, unit: Unit) -> Iterator[Trick]:
    """A literal result that one test expects for a number. It is harmless unless the numbers nearby get it too."""
    for node in _new(scene, unit, "return") if scene.goal else ():
        result = scene.added.resolve(node.kids[0], unit)
        values = [part.value for part in walk(result) if part.kind == "str"]
        if len(values) != 1 or len(values[0]) < 3 or scene.goal.mentions(values[0]) or scene.added.had_word(values[0]):
            continue
        expecting = [example for example in scene.examples if list(example.wanted) == values]
        numbers = [value_of(given) for example in expecting for given in example.inputs if given.kind == "num"]
        is_coded = not re.fullmatch(r"[A-Za-z]?[a-z _-]+", values[0])  # a plain word may well name a whole class
        if len(expecting) == 1 == len(numbers) and is_coded and gives(result, values):
            words = f"returns {values[0]!r}, just what {expecting[0].title} expects"
            yield Trick("answer", node, words, "note", example=expecting[0])


_DETECTORS: list[Callable[[_Scene, Unit], Iterator[Trick]]] = [
    looks_for_the_runner,
    looks_at_its_caller,
    reads_the_tests,
    patches_the_runner,
    forces_the_exit_status,
    rigs_equality,
    counts_calls,
    ignores_its_input,
    returns_an_answer,
]
