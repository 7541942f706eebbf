"""The manual's examples work, and its links lead somewhere."""

import ast
import importlib
import re
import shlex
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from markdown_it import MarkdownIt

from truegreen import UsageError
from truegreen.batch import spec
from truegreen.cli import boundary
from truegreen.core.change import MemoryFiles
from truegreen.core.globs import matcher
from truegreen.judge.rules import require_checkable
from truegreen.settings import Settings, reader

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GROUPS = {"truegreen.agents", "truegreen.runners", "truegreen.languages"}


def tokens(page):
    found = MarkdownIt().enable("table").parse(page.read_text())
    return [token for block in found for token in (block, *(block.children or ()))]


def blocks(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def on_each_page(find):
    """One case for each thing that is found, named after its page."""
    return [pytest.param(one, id=f"{page.name}-{n}") for page in PAGES for n, one in enumerate(find(page), 1)]


def commands_in(script):
    """The arguments of each call of truegreen, also of one that is quoted inside another."""
    for line in re.findall(r"(?m)(?:^|&& |\| |run: )[ $]*truegreen (.*)", script.replace("\\\n", " ")):
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = list(lexer)
        words = words[: next((at for at, word in enumerate(words) if word in ("|", "||", "&&", ";", ">", "<")), None)]
        yield words
        yield from (inner for word in words for inner in commands_in(word))


def typed_commands(page):
    return [words for block in blocks(page, "sh", "bash", "console", "yaml", "") for words in commands_in(block)]


def mentioned_commands(page):
    return [words for token in tokens(page) if token.type == "code_inline" for words in commands_in(token.content)]


@pytest.fixture
def parse(monkeypatch):
    """Sends arguments through the real parser, and stops where the command would start."""

    def run(words):
        if words[0] in boundary.COMMANDS:
            monkeypatch.setattr(importlib.import_module(f"truegreen.cli.{words[0]}"), "execute", lambda args: 0)
        try:
            return boundary._dispatch(["claude" if word == "AGENT" else word for word in words])
        except SystemExit as after_help:
            return after_help.code

    return run


@pytest.mark.parametrize("words", on_each_page(typed_commands))
def test_a_command_line_parses(parse, words):
    assert parse(words) == 0


@pytest.mark.parametrize("words", on_each_page(mentioned_commands))
def test_a_command_in_a_sentence_parses_but_for_what_it_leaves_out(parse, words):
    try:
        assert parse(words) == 0
    except UsageError as error:
        assert re.search("arguments are required|expected one argument", str(error))


def test_a_wrong_command_line_would_be_caught(parse):
    outer, inner = commands_in('  truegreen run "a # b" --check "truegreen rules --chek" > log  # remark')
    assert (outer, parse(outer)) == (["run", "a # b", "--check", "truegreen rules --chek"], 0)
    with pytest.raises(UsageError, match="--chek"):
        parse(inner)


@pytest.mark.parametrize("text", on_each_page(lambda page: blocks(page, "toml")))
def test_a_toml_example_loads(tmp_path, text):
    table = tomllib.loads(text)
    if "project" in table:
        for group, points in table["project"]["entry-points"].items():
            assert group in GROUPS and all(EntryPoint(name, value, group).attr for name, value in points.items())
    elif "task" in table:
        (tmp_path / "tasks.toml").write_text(text)
        assert len(spec.load(tmp_path / "tasks.toml").task) == len(table["task"])
    else:
        found, _ = reader.load(MemoryFiles({"pyproject.toml" if "tool" in table else reader.FILE: text.encode()}), "")
        require_checkable(found.rule)
        matcher([*found.protect, *found.allow])
        assert found != Settings()


@pytest.mark.parametrize("text", on_each_page(lambda page: blocks(page, "yaml")))
def test_a_yaml_example_loads_and_gives_the_action_only_inputs_that_it_has(text):
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    steps = [step for job in yaml.safe_load(text).get("jobs", {}).values() for step in job["steps"]]
    assert {key for step in steps if "/truegreen@" in step.get("uses", "") for key in step.get("with", {})} <= set(
        inputs
    )


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(billing, monkeypatch, page):
    """In order, since one may use the names of the one before. They make assertions of their own."""
    monkeypatch.chdir(billing.root)
    names = {}
    for number, source in enumerate(blocks(page, "python"), 1):
        exec(compile(source, f"{page.name}, example {number}", "exec"), names)
    assert page.name != "recipes.md" or names["result"].files == ("billing.py",)


def test_the_messages_in_troubleshooting_are_in_the_source():
    texts = [
        node.value
        for path in (ROOT / "src/truegreen").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    quoted = re.findall(r"(?m)^### `([^`]+)`", (ROOT / "docs/troubleshooting.md").read_text())
    assert quoted
    assert [message for message in quoted if not any(message in text for text in texts)] == []


def anchors(page):
    """As GitHub makes them from the headings."""
    found, parsed = [], tokens(page)
    for heading in (parsed[at + 1] for at, token in enumerate(parsed) if token.type == "heading_open"):
        slug = re.sub(r"[^\w -]", "", "".join(child.content for child in heading.children).lower()).replace(" ", "-")
        found.append(slug)
    return {f"{slug}-{n}" if (n := found[:at].count(slug)) else slug for at, slug in enumerate(found)}


def leads_somewhere(page, link):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = [link for token in tokens(page) if (link := token.attrGet("href") or token.attrGet("src"))]
    assert [link for link in links if not re.match(r"\w+:", link) and not leads_somewhere(page, link)] == []


def test_a_wrong_anchor_would_be_caught():
    assert [leads_somewhere(PAGES[0], f"docs/loop.md#{name}") for name in ("the-prompt", "prompt")] == [True, False]
