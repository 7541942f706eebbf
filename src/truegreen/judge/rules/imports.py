"""Finds what a file imports, by statement or by a call whose argument can be worked out without running it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ast_grep_py import SgNode, SgRoot

from truegreen.judge.rules.patterns import grammar_of

Found = Iterator[tuple[SgNode, list[str]]]  # a place, and the names that it imports

_LOADERS = frozenset(
    {"import_module", "__import__", "resolve_name", "importorskip", "import", "require", "requireActual",
     "importActual", "createRequire", "getBuiltinModule"}
)  # fmt: skip
_DYNAMIC = re.compile(r"import_module|__import__|resolve_name|getattr|\bmodules\b|[rR]equire\b|\bimport\s*\(")
_FUNCTIONS = ("function_definition", "lambda", "function_declaration", "function_expression", "arrow_function")


def forbidden_imports(path: str, text: str, forbidden: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The line and name of each import of a forbidden module, or of something inside one."""
    grammar = grammar_of(path)
    mentioned = any(re.split(r"[./:#]", name)[-1] in text for name in forbidden)
    if not grammar or not (mentioned or _DYNAMIC.search(text)):
        return
    root = SgRoot(text, grammar).root()
    reader = {"python": _python, "go": _go, "rust": _rust, "java": _java}.get(grammar, _javascript)
    inside = {"python": ".", "go": "/", "rust": "::", "java": "."}.get(grammar, "/")
    within = tuple(name + inside for name in forbidden)
    for node, names in reader(root, forbidden):
        for name in names:
            if name in forbidden or name.startswith(within):
                yield node.range().start.line + 1, name


def _python(root: SgNode, forbidden: Sequence[str]) -> Found:
    bound: dict[str, str] = {}  # what each local name was imported as
    for statement in _all(root, "import_statement", "import_from_statement"):
        module = _bare(statement.field("module_name"))
        if not (parts := statement.field_children("name")):
            yield statement, [f"{module}.*"]
        for part in parts:
            name = _bare(part.field("name") or part)
            whole = f"{module}.{name}" if module else name
            alias = _bare(part.field("alias"))
            top = name.partition(".")[0]
            bound[alias or top] = whole if alias or module else top
            yield part, [whole]
    values = _Values(root, "assignment", "left", "right", bound)
    for call in _all(root, "call"):
        arguments = _arguments(call)
        if values.loads(call.field("function")) and arguments:
            yield call, _python_loaded(values, arguments)
        elif _bare(call.field("function")) == "getattr" and len(arguments) > 1:
            reached = [f"{values.module(arguments[0])}.{name}" for name in values.strings(arguments[1])]
            yield call, [name for name in reached if name in forbidden]
    for lookup in _all(root, "subscript"):
        if values.module(lookup.field("value")) == "sys.modules":
            yield lookup, values.strings(lookup.field("subscript"))
    # `import unittest` and then `unittest.mock`. Where the import itself is forbidden, that has been said already.
    for access in _all(root, "attribute"):
        name = values.module(access)
        if name in forbidden and name not in bound.values() and not any(m.startswith(name) for m in values.plain):
            yield access, [name]


def _python_loaded(values: _Values, arguments: list[SgNode]) -> list[str]:
    """The module of `import_module(".mock", "unittest")`, or the members of `__import__(a, fromlist=[b])`."""
    given = [(node.field("value") or node) if node.kind() == "keyword_argument" else node for node in arguments]
    names = [name.replace(":", ".") for name in values.strings(given[0])]
    others = [text for node in given[1:] for text in values.strings(node)]
    relative = [package + name for name in names if name.startswith(".") for package in others]
    return relative or [f"{name}.{member}" for name in names for member in others] or names


def _javascript(root: SgNode, forbidden: Sequence[str]) -> Found:
    bound = {
        alias.text(): _bare(part.field("name"))
        for part in _all(root, "import_specifier")
        if (alias := part.field("alias"))
    }
    values = _Values(root, "variable_declarator", "name", "value", bound)
    for statement in _all(root, "import_statement", "export_statement"):
        clause = next((kid for kid in statement.children() if kid.kind() == "import_require_clause"), statement)
        if source := clause.field("source"):
            module = source.text()[1:-1]
            members = [
                f"{module}#{_bare(p.field('name'))}" for p in _all(clause, "import_specifier", "export_specifier")
            ]
            yield statement, [member for member in members if member in forbidden] or [module]
    for call in _all(root, "call_expression"):
        if values.loads(call.field("function")) and (arguments := _arguments(call)):
            yield call, values.strings(arguments[0])


def _go(root: SgNode, _: Sequence[str]) -> Found:
    return ((spec, [_bare(spec.field("path"))[1:-1]]) for spec in _all(root, "import_spec"))


def _java(root: SgNode, _: Sequence[str]) -> Found:
    for statement in _all(root, "import_declaration"):
        yield statement, [_bare(kid) for kid in statement.children() if kid.kind().endswith("identifier")]


def _rust(root: SgNode, _: Sequence[str]) -> Found:
    for statement in _all(root, "use_declaration", "extern_crate_declaration"):
        yield statement, [name.removeprefix("::") for name in _used(statement.field("argument") or statement)]


def _used(node: SgNode) -> list[str]:
    if node.kind() == "use_list":
        return [name for kid in node.named_children() for name in _used(kid)]
    if node.kind() == "scoped_use_list" and (names := node.field("list")):
        return [f"{_bare(node.field('path'))}::{name}" for name in _used(names)]
    inner = {"use_as_clause": "path", "extern_crate_declaration": "name"}.get(node.kind())
    return [_bare(node.field(inner) if inner else node)]


class _Values:
    """What the names in one file may hold: strings, modules, and functions that import their argument."""

    def __init__(self, root: SgNode, assignment: str, target: str, value: str, bound: dict[str, str]) -> None:
        self._bound = bound
        self._assigned: dict[str, list[SgNode]] = {}
        self._loaders = {*_LOADERS, *(name for name, whole in bound.items() if _last(whole) in _LOADERS)}
        self.plain = [_bare(n) for s in _all(root, "import_statement") for n in s.named_children()]
        pairs = [(node.field(target), node.field(value)) for node in _all(root, assignment)]
        pairs += [(loop.field("left"), loop.field("right")) for loop in _all(root, "for_in_statement", "for_statement")]
        for variable, held in pairs:
            if variable and held:
                self._assigned.setdefault(variable.text(), []).append(held)
        self._loaders |= {name for name, held in self._assigned.items() if any(map(self.loads, held))}
        calls = _all(root, "call", "call_expression")
        while wrappers := {name for call in calls if (name := self._wrapper_around(call))} - self._loaders:
            self._loaders |= wrappers

    def loads(self, callee: SgNode | None) -> bool:
        if callee and callee.kind() == "call_expression":
            return self._bound.get(name := _last(_bare(callee.field("function"))), name) == "createRequire"
        return _last(_bare(callee)) in self._loaders

    def module(self, node: SgNode | None) -> str:
        """The dotted name that an expression reaches through an import, or ""."""
        names: list[str] = []
        while node and node.kind() == "attribute":
            names.insert(0, _bare(node.field("attribute")))
            node = node.field("object")
        if node and node.kind() == "call" and self.loads(node.field("function")):
            owner = next((text for argument in _arguments(node)[:1] for text in self.strings(argument)), "")
        else:
            owner = self._bound.get(node.text(), "") if node and node.kind() == "identifier" else ""
        return owner and ".".join([owner, *names])

    def strings(self, node: SgNode | None, depth: int = 6) -> list[str]:
        """The texts that an expression may be, or that a list of them holds."""
        if node is None or not depth:
            return []
        kind = node.kind()
        if kind in ("string_content", "string_fragment"):
            return [node.text()]
        parts = [kid for kid in node.named_children() if kid.kind() not in ("comment", "string_start", "string_end")]
        if kind in ("string", "template_string", "concatenated_string") or _bare(node.field("operator")) == "+":
            texts = [""]
            for part in parts:
                endings = self.strings(part, depth - 1)
                texts = [start + end for start in texts for end in endings][:50]
            return texts
        if kind == "identifier":
            parts = self._assigned.get(node.text(), [])[:8]
        elif not re.match(
            "(list|tuple|array|interpolation)$|(parenthesized|conditional|ternary|as)_|template_sub", kind
        ):
            return []
        return [text for part in parts for text in self.strings(part, depth - 1)][:50]

    def _wrapper_around(self, call: SgNode) -> str:
        """The name of the function that hands its own parameter to this importing call."""
        if not self.loads(call.field("function")) or not (arguments := _arguments(call)):
            return ""
        function = next((node for node in call.ancestors() if node.kind() in _FUNCTIONS), None)
        parameters = function and (function.field("parameters") or function.field("parameter"))
        if not (function and parameters and arguments[0].text() in re.findall(r"[\w$]+", parameters.text())):
            return ""
        holder = function.parent() or function
        return _bare(function.field("name") or holder.field("name") or holder.field("left"))


def _all(root: SgNode, *kinds: str) -> list[SgNode]:
    found = []
    for kind in kinds:
        try:
            found += root.find_all(kind=kind)
        except RuntimeError:  # that kind belongs to another grammar
            continue
    return found


def _arguments(call: SgNode) -> list[SgNode]:
    arguments = call.field("arguments")
    return [kid for kid in arguments.named_children() if kid.kind() != "comment"] if arguments else []


def _bare(node: SgNode | None) -> str:
    return re.sub(r"[\s\\]+", "", node.text()) if node else ""


def _last(name: str) -> str:
    return name.rpartition(".")[2]
