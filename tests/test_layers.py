"""Imports run one way."""

import ast
import graphlib
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "src"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def imported_by(module):
    """Imports inside functions count too. The top package, which only forwards names, does not."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.ImportFrom):
            found |= {
                name if (name := f"{node.module}.{alias.name}") in MODULES else node.module for alias in node.names
            }
    return found & MODULES.keys() - {"truegreen"}


GRAPH = {module: imported_by(module) for module in MODULES if module != "truegreen"}


def test_no_module_imports_itself_in_a_circle():
    assert set(graphlib.TopologicalSorter(GRAPH).static_order()) == GRAPH.keys()


def test_no_package_imports_one_that_imports_it():
    packages = {}
    for module, imports in GRAPH.items():
        own = module.split(".")[1]
        packages.setdefault(own, set()).update({name.split(".")[1] for name in imports} - {own})
    order = list(graphlib.TopologicalSorter(packages).static_order())
    assert order.index("workspace") < order.index("judge") < order.index("api") < order.index("cli")
