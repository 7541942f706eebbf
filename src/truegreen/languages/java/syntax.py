"""Java, lowered to the common tree."""

from __future__ import annotations

import textwrap

from ast_grep_py import SgNode

from truegreen.languages.lowering import Lowering, aliases, field_text, parts, unescape
from truegreen.languages.tree import NOTHING, Node


class JavaLowering(Lowering):
    constants = {"true": "true", "false": "false", "null_literal": "null"}  # noqa: RUF012
    dropped = frozenset({"package_declaration", "modifiers", "type_arguments"})
    same_as = aliases(
        inner="expression_statement parenthesized_expression class_literal generic_type superclass finally_clause",
        last="cast_expression array_creation_expression",
        identifier="this type_identifier",
        number="decimal_integer_literal hex_integer_literal binary_integer_literal decimal_floating_point_literal",
        quoted="character_literal",
        list="array_initializer element_value_array_initializer catch_type",
        block="class_body constructor_body",
        assignment="assignment_expression",
        local_variable_declaration="field_declaration",
        annotation="marker_annotation",
        try_statement="try_with_resources_statement",
        while_statement="do_statement",
    )

    def on_string_literal(self, node: SgNode) -> Node:
        text = node.text()
        if text.startswith('"""'):
            return self.make(node, "str", unescape(textwrap.dedent(text[3:-3].partition("\n")[2])))
        return self.on_quoted(node)

    def on_field_access(self, node: SgNode) -> Node:
        return self.fields(node, "attr", field_text(node, "field"), "object")

    def on_array_access(self, node: SgNode) -> Node:
        return self.fields(node, "index", "", "array", "index")

    def on_update_expression(self, node: SgNode) -> Node:
        return self.stepped(node, self.on_inner(node))

    def on_method_invocation(self, node: SgNode) -> Node:
        owner, name = self.lower(node.field("object")), self.lower(node.field("name"))
        callee = Node("attr", name.value, (owner,), self.source, owner.start, name.end) if owner else name
        return self.make(node, "call", "", callee, *self.each(parts(node.field("arguments"))))

    def on_object_creation_expression(self, node: SgNode) -> Node:
        given = [*parts(node.field("arguments")), *[part for part in parts(node) if part.kind() == "class_body"]]
        made = [
            kid.like("class", "", NOTHING, kid, NOTHING) if kid.kind == "block" else kid for kid in self.each(given)
        ]
        return self.make(node, "call", "", self.lower(node.field("type")), *made)

    def on_local_variable_declaration(self, node: SgNode) -> Node:
        found = []
        for declarator in [part for part in parts(node) if part.kind() == "variable_declarator"]:
            name = self.lower(declarator.field("name"))
            value = self.lower(declarator.field("value")) or name.like(
                "op", "unset", name.like("str", field_text(node, "type"))
            )
            found.append(self.make(declarator, "assign", "let", name, value))
        return self.make(node, "block", "", *found)

    def on_annotation(self, node: SgNode) -> Node:
        name = self.make(node, "name", "@" + field_text(node, "name").rpartition(".")[2])
        return self.make(node, "call", "", name, *self.each(parts(node.field("arguments"))))

    def on_element_value_pair(self, node: SgNode) -> Node:
        return self.fields(node, "kw", field_text(node, "key"), "value")

    def _marks(self, node: SgNode) -> list[Node]:
        return self.each(mark for part in parts(node) if part.kind() == "modifiers" for mark in parts(part))

    def on_method_declaration(self, node: SgNode) -> Node:
        return self.function(node, map(self._parameter, parts(node.field("parameters"))), self._marks(node))

    def on_lambda_expression(self, node: SgNode) -> Node:
        listed = node.field("parameters")
        return self.function(
            node, map(self._parameter, [listed] if listed and listed.kind() == "identifier" else parts(listed))
        )

    def _parameter(self, node: SgNode) -> Node:
        if node.kind() == "spread_parameter":
            return self.make(
                node, "param", "", self.make(node, "spread", "", self.lower(parts(node)[-1].field("name")))
            )
        return self.make(node, "param", field_text(node, "type"), self.lower(node.field("name") or node))

    def on_class_declaration(self, node: SgNode) -> Node:
        place = self.make(node, "class", field_text(node, "name"))
        bases = place.like("list", "", *filter(None, [self.lower(node.field("superclass"))]))
        return place.having([bases, self.body(node.field("body")), place.like("list", "", *self._marks(node))])

    def on_import_declaration(self, node: SgNode) -> Node:
        path = parts(node)[0].text()
        if parts(node)[-1].kind() == "asterisk":
            return self.imported(node, "*", path, "")
        module, _, symbol = path.rpartition(".")
        return self.imported(node, symbol, module, symbol)

    def on_enhanced_for_statement(self, node: SgNode) -> Node:
        return self.fields(node, "for", "", "name", "value", "body")

    def on_for_statement(self, node: SgNode) -> Node:
        return self.counted_loop(node, *[self.lower(node.field(name)) for name in ("init", "condition", "update")])

    def on_resource(self, node: SgNode) -> Node:
        return self.fields(node, "assign", "let", "name", "value") if node.field("value") else NOTHING

    def on_try_statement(self, node: SgNode) -> Node:
        body = self.lower(node.field("body"))
        body = body.having([*self.each(parts(node.field("resources"))), *body.kids])
        catches = []
        for clause in [part for part in parts(node) if part.kind() == "catch_clause"]:
            *_, types, name = parts(parts(clause)[0])
            caught = self.lower(types)
            caught = caught.kids[0] if len(caught.kids) == 1 else caught
            catches.append(self.make(clause, "catch", "", caught, self.lower(name), self.lower(clause.field("body"))))
        after = self.each(part for part in parts(node) if part.kind() == "finally_clause")
        return self.make(node, "try", "", body, self.make(node, "block", "", *after), *catches)
