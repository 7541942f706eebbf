"""Writes the code through which a struct or enum of the project gives wrong answers; see `trace_answers.rs`."""

from __future__ import annotations

import re

from ast_grep_py import SgNode

from truegreen.languages.lowering import field_text, parts

_MOST_VARIANTS = 12  # that are given in place of another
_COMMENT = re.compile(r"^\s*//.*", re.MULTILINE)
_UNSIZED = re.compile(r"(\w+::)*(str|Path|OsStr|CStr)$|dyn\b|\[[^;]*\]$")

_Fields = list[tuple[str, str]]  # each one's name or position, and its type


def implementations(item: SgNode, attributes: str, runtime: str, file_text: str) -> list[str]:
    """Two `impl` blocks, each on one line. None if they might not compile."""
    name, generics = field_text(item, "name"), " ".join(field_text(item, "type_parameters").split())
    is_enum = item.kind() == "enum_item"
    listed = [one for one in parts(item.field("body") or item) if one.kind() == "enum_variant"]
    shapes = (
        {f"Self::{field_text(one, 'name')}": _fields(one) for one in listed} if is_enum else {"Self": _fields(item)}
    )
    types = [kind for fields in shapes.values() for _, kind in fields]
    if (
        not shapes
        or not re.fullmatch(r"(<('?\w+(, ?'?\w+)*)>)?", generics)
        or re.search(r"\bcfg\s*\(|\bpacked\b|\bwhere\b", _COMMENT.sub("", attributes + item.text()))
        or re.search(rf"\bDrop for {name}\b", file_text)  # dropping a made-up value could do harm
        or any("//" in kind or _UNSIZED.match(kind) for kind in types)
    ):
        return []
    samples = {path: _sample(path, fields, runtime) for path, fields in shapes.items()}
    arms = " ".join(_arm(path, fields, runtime) for path, fields in shapes.items())
    others = "".join(
        f' {runtime}::variant(_answers, "{path.replace("Self", name, 1)}", self, || {sample});'
        for path, sample in list(samples.items())[: _MOST_VARIANTS * is_enum]
    )
    simplest = samples[min(shapes, key=lambda path: len(shapes[path]))]
    given = re.findall(r"'?\w+", generics)
    hows = {one: f"_How{one}" for one in given if not one.startswith("'")}
    declared = ", ".join(f"{one}: {runtime}::Wrong<{hows[one]}>" if one in hows else one for one in given)
    head, how = (
        f"impl<{declared}{''.join(f', {one}' for one in hows.values())}>",
        "".join(f"{x}," for x in hows.values()),
    )
    use, turn, sample = (
        f"use {runtime}::Alterable as _;",
        f"{runtime}::Turn<'_, ({how})>",
        f"{runtime}::Sample<({how})>",
    )
    return [
        f"{head} {runtime}::ShrAssign<{turn}> for {name}{generics} {{"
        f" fn shr_assign(&mut self, (_answers, _): {turn}) {{ {use} match self {{ {arms} }}{others} }} }}",
        f"{head} {runtime}::Product<{sample}> for {name}{generics} {{"
        f" fn product<_I: {runtime}::Iterator<Item = {sample}>>(_: _I) -> Self {{ {use} {simplest} }} }}",
    ]


def _fields(node: SgNode) -> _Fields:
    body = node.field("body")
    if body and body.kind() == "ordered_field_declaration_list":
        found = [(str(n), kind.text()) for n, kind in enumerate(body.field_children("type"))]
    else:
        declared = [one for one in parts(body) if one.kind() == "field_declaration"] if body else []
        found = [(field_text(one, "name"), field_text(one, "type")) for one in declared]
    return [(name, " ".join(kind.split())) for name, kind in found]


def _arm(path: str, fields: _Fields, runtime: str) -> str:
    pattern = ", ".join(f"{name}: _{n}" for n, (name, _) in enumerate(fields))
    visits = "".join(
        f'{runtime}::field(_answers, ".{name}", {runtime}::of(&*_{n}).ways(), _{n}); '
        for n, (name, _) in enumerate(fields)
    )
    return f"{path} {{ {pattern} }} => {{ {visits}}}"


def _sample(path: str, fields: _Fields, runtime: str) -> str:
    values = ", ".join(f"{name}: ({runtime}::of_type::<{kind}>().ways().sample)()" for name, kind in fields)
    return f"{path} {{ {values} }}"
