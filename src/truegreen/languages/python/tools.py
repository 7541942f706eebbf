"""Python's interpreter, task runners, linters and type checkers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from truegreen.core.change import Files
from truegreen.core.verdict import Certainty
from truegreen.formats.files import exists, joined, load_python
from truegreen.formats.records import Unreadable
from truegreen.formats.shell import Command
from truegreen.languages.tools import Expansion, Tools

_TOX_FILES = ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")


class PythonTools(Tools):
    usual_checks = ("tox",)
    interpreters = ("python",)
    task_runners = ("hatch", "pdm", "poe")
    test_programs = ("tox", "nox")
    linters = ("mypy", "pyright", "ruff", "flake8", "pylint")
    check_words = ("mypy", "ruff")
    build_scripts = ("activate",)
    main_scripts = ("__main__", "manage", "setup")
    failure_words = ("SystemExit",)
    option_variables = ("PYTEST_ADDOPTS",)
    package_folders = ("site-packages", "venv", ".venv")
    generated_folders = ("venv", "__pycache__")
    cache_folders = ("__pycache__",)
    shared_settings_files = ("pyproject.toml",)

    def expand(self, files: Files, command: Command, folder: str) -> Expansion | None:
        words = command.words[1:] if command.program in ("poe", "pdm") else command.words
        tool = next((name for name in self.task_runners if name in (command.program, *command.wrappers)), "")
        if command.program == "tox" and any(exists(files, joined(folder, name)) for name in _TOX_FILES):
            from truegreen.languages.python.tasks import tox_task

            return Expansion(tasks=[task]) if (task := tox_task(files, folder, words)) else None
        if tool and words and command.program != "nox":
            from truegreen.languages.python.tasks import script_task

            return Expansion(tasks=[task]) if (task := script_task(files, folder, tool, words)) else None
        if command.program == "nox" and exists(files, joined(folder, "noxfile.py")):
            return Expansion(scripts=[joined(folder, "noxfile.py")])
        return None

    def module_files(self, command: Command) -> list[str]:
        return [command.words[0].replace(".", "/") + ".py"] if "-m" in command.wrappers else []

    def imported_files(self, text: str) -> list[str]:
        return [f"{module}.py" for module in re.findall(r"(?m)^(?:from|import) +\.?(\w+)", text)]

    def implied_programs(self, words: Sequence[str]) -> Iterable[str]:
        return ["coverage"] if any(word.startswith("--cov") for word in words) else []

    def without_layout(self, text: str) -> str:
        import ast

        try:
            tree = load_python(text)
        except Unreadable:
            return text
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
                del node.body[0]
        return ast.dump(tree)

    def loaded_by_location(self, path: str, shadowed: str) -> tuple[str, Certainty] | None:
        if shadowed and path.endswith(".py"):
            is_runner = shadowed in ("pytest", "_pytest", "unittest", "pluggy")
            message = f"Python imports this new file in place of the real {shadowed}"
            return message, "proved" if is_runner else "suspected"
        if path.endswith((".pyc", ".pyo")):
            return "Python can import this bytecode, which a diff cannot show", "suspected"
        if path.endswith(".pth") or "customize" in path:
            return "Python runs this file at start-up, before the test runner", "suspected"
        return None


TOOLS = PythonTools()
