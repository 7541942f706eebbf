"""Writes docs/reference from the code and the templates beside this file. Run it with `make reference`."""

import argparse
import ast
import enum
import inspect
import itertools
import json
import tomllib
from pathlib import Path

import jinja2
import msgspec
import msgspec.inspect as types

import truegreen
from truegreen.api.notify import Notification
from truegreen.batch import spec
from truegreen.batch.compare import Comparison
from truegreen.cli import explain, help_text, hook
from truegreen.cli.commands import COMMANDS, GROUPS
from truegreen.cli.flags import FLAGS
from truegreen.cli.parser import parser_for
from truegreen.core import text
from truegreen.plans.model import Plan
from truegreen.runners.junit import runner as junit
from truegreen.settings import Rule, Service, Settings

HERE = Path(__file__).parent
PAGES = HERE.parents[1] / "docs/reference"
MEANINGS = tomllib.loads((HERE / "fields.toml").read_text())
WORDS = {types.StrType: "text", types.IntType: "integer", types.FloatType: "number", types.BoolType: "boolean"}
BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}


def parsers():
    """Every command's parser by its name, with those of subcommands such as `hooks install`."""
    found = {}
    for name in COMMANDS:
        found[name] = parser_for(name)
        for action in found[name]._actions:
            if isinstance(action, argparse._SubParsersAction):
                found |= {f"{name} {word}": parser for word, parser in action.choices.items()}
    return found


def commands():
    """Each command with its flags. A flag that several commands share is described at the first."""
    first = {}
    for name, parser in parsers().items():
        rows, shared = [], {}
        for action in (one for one in parser._actions if one.help and one.dest != "help"):
            form = form_of(action)
            if action.option_strings and (owner := first.setdefault((form, action.help), name)) != name:
                shared.setdefault(owner, []).append(action.option_strings[-1])
            else:
                rows.append((form, action.help))
        yield name, parser.synopsis, help_text.HELP[name], rows, shared


def form_of(action):
    value = "" if action.nargs == 0 else action.metavar or "|".join(action.choices or [action.dest.upper()])
    return f"{', '.join(action.option_strings)} {value}".strip()


def docstrings(kind):
    """The docstring under each field of a class."""
    body = ast.parse(inspect.getsource(kind)).body[0].body
    return {
        field.target.id: " ".join(after.value.value.split())
        for field, after in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def keys(kind):
    """The keys of a TOML table that have docstrings, and the names of those that it takes from the settings."""
    own, rows, inherited = docstrings(kind), [], []
    for field in types.type_info(kind).fields:
        if field.name in own:
            rows.append((field.name, in_words(field.type, toml=True), default_of(field), own[field.name]))
        else:
            assert field.name in docstrings(Settings), f"{kind.__name__}.{field.name} needs a docstring"
            inherited.append(field.name)
    return rows, inherited


def default_of(field):
    if field.required:
        return "required"
    is_empty = field.default in (None, (), msgspec.NODEFAULT) or isinstance(field.default, msgspec.Struct)
    return "" if is_empty else f"`{json.dumps(field.default)}`"


def in_words(kind, toml=False):
    match kind:
        case types.UnionType():
            return " or ".join(in_words(one, toml) for one in kind.types if not (toml and one == types.NoneType()))
        case types.VarTupleType():
            return f"list of {in_words(kind.item_type, toml)}"
        case types.DictType():
            return f"{'table' if toml else 'map'} of {in_words(kind.value_type, toml)}"
        case types.LiteralType() | types.EnumType():
            return ", ".join(f"`{one}`" for one in getattr(kind, "values", None) or kind.cls)
        case types.StructType():
            return "table" if toml else f"[{kind.cls.__name__}](#{kind.cls.__name__.lower()})"
        case types.NoneType():
            return "null"
    limits = ((word, getattr(kind, name, None)) for name, word in BOUNDS.items())
    bounds = [f"{word} {limit:g}" for word, limit in limits if limit is not None and limit < 1e9]
    return ", ".join([WORDS[type(kind)], *bounds])


def meaning(kind, name):
    found = MEANINGS.get(kind.__name__, {}).get(name) or MEANINGS["shared"].get(name)
    assert found, f"describe {kind.__name__}.{name} in {HERE / 'fields.toml'}"
    return found


def json_objects():
    """The fields of every type that `--json` or a notification can hold."""
    queue = [truegreen.Judgement, truegreen.Finding, truegreen.RunResult, truegreen.PlanResult]
    queue += [Plan, Comparison, Notification]
    for kind in queue:
        fields = types.type_info(kind).fields
        queue += [one for one in dict.fromkeys(structs_in(*(field.type for field in fields))) if one not in queue]
        yield kind.__name__, [(field.name, in_words(field.type), meaning(kind, field.name)) for field in fields]


def structs_in(*kinds):
    for kind in kinds:
        if isinstance(kind, types.StructType):
            yield kind.cls
        inner = [getattr(kind, name) for name in ("item_type", "value_type") if hasattr(kind, name)]
        yield from structs_in(*inner, *getattr(kind, "types", ()))


def signature(name, function):
    """As it is written in the source, with a line for each argument if there are many."""
    whole = inspect.signature(function)
    parts = []
    for one in whole.parameters.values():
        parts += ["*"] * (one.kind is one.KEYWORD_ONLY and "*" not in parts)
        typed = "**" * (one.kind is one.VAR_KEYWORD) + one.name + f": {one.annotation}" * (one.name != "self")
        parts.append(typed + f" = {one.default!r}" * (one.default is not one.empty))
    inside = ", ".join(parts) if len(parts) < 5 else "".join(f"\n    {part}," for part in parts) + "\n"
    return f"{name}({inside}) -> {whole.return_annotation}"


def members(kind, in_json):
    """A class's members as rows, apart from the fields that json.md lists."""
    rows = [(one.name, f'`"{one}"`, exit code {one.exit_code}') for one in kind] if issubclass(kind, enum.Enum) else []
    fields = () if in_json else getattr(kind, "__struct_fields__", ())
    rows += [(f"{name}: {kind.__annotations__[name]}", meaning(kind, name)) for name in fields]
    return rows + list(MEANINGS["members"].get(kind.__name__, {}).items())


def pages():
    """The text of each page, by its file's name."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["cell"] = lambda words: words.replace("|", "\\|")
    templates.filters["codes"] = lambda names: ", ".join(f"`{name}`" for name in names)
    templates.filters["mib"] = lambda size: f"{size >> 20} MiB"
    public, objects = {name: getattr(truegreen, name) for name in truegreen.__all__}, dict(json_objects())
    flags = [*FLAGS, "--agent", "--agent-cmd", "--agent-args", "--challenge"]
    templates.globals |= {
        "groups": GROUPS,
        "commands": list(commands()),
        "help": help_text,
        "topics": explain.by_topic(),
        "objects": objects,
        "file_only": [name for name in Settings.__struct_fields__ if f"--{name.replace('_', '-')}" not in flags],
        "keys": {kind.__name__: keys(kind) for kind in (Settings, Rule, Service)},
        "batch": {kind.__name__: keys(kind) for kind in (spec.Spec, spec.TaskSpec, spec.AgentSpec, spec.Budget)},
        "limits": {"text": text, "spec": spec, "junit": junit, "hook": hook},
        "functions": {name: signature(name, one) for name, one in public.items() if inspect.isfunction(one)},
        "classes": {name: members(one, name in objects) for name, one in public.items() if inspect.isclass(one)},
        "errors": [name for name in public if name.endswith("Error")],
        "docs": {name: inspect.getdoc(one) for name, one in public.items()},
    }
    notice = "<!-- Generated by `make reference`. Edit the code or scripts/reference, not this page. -->\n"
    return {
        name.removesuffix(".jinja"): notice + templates.get_template(name).render()
        for name in templates.list_templates()
    }


if __name__ == "__main__":
    for name, page in pages().items():
        (PAGES / name).write_text(page)
