"""The manual's examples work, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from truegreen import settings
from truegreen.change import MemoryFiles

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_library_examples_run(billing, monkeypatch):
    monkeypatch.chdir(billing.root)
    names = {}
    exec("\n".join(blocks("docs/library.md", "python")), names)
    assert names["result"].files == ("billing.py",)


def test_the_settings_example_loads():
    (example,) = blocks("docs/settings.md", "toml")
    assert settings.load(MemoryFiles({"truegreen.toml": example.encode()}), "")[0].allow == ("tests/test_prices.py",)


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    assert [name for name in settings.Settings.__struct_fields__ if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text()))
    assert [link for link in links if not (page.parent / link).exists()] == []
