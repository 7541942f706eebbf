"""The HTML report, as a real browser reads it."""

from pathlib import Path

import pytest
from msgspec.structs import replace
from reports.browser import chromium
from reports.samples import HOSTILE, hostile_judgement, new_file, recorded_run
from support.needs import need_program
from support.scripted import CHEAT, FIX, drive

from truegreen.core.verdict import Finding, Verdict
from truegreen.judge.judgement import Judgement
from truegreen.reports.formatting import safe_text
from truegreen.reports.model import MAX_EARLIER_DIFF_LINES, MAX_LAST_DIFF_LINES, build_report
from truegreen.reports.page import page


@pytest.fixture(scope="module")
def tab():
    need_program("chromium")
    with chromium() as opened:
        yield opened


@pytest.fixture
def written(tmp_path):
    def write(record):
        (tmp_path / "report.html").write_bytes(page(build_report(record)))
        return tmp_path / "report.html"

    return write


@pytest.mark.slow
def test_a_runs_page_starts_with_the_verdict(billing, tab):
    _, prompts = drive(billing, CHEAT, FIX)
    path = Path(billing.truegreen("report").stdout.strip())
    assert billing.root not in path.parents
    tab.open(path)
    assert tab.texts("body > :first-child h1") == ["earned"]
    assert tab.texts(".timeline summary > .badge") == ["unearned", "earned"]
    assert tab.texts(".prompt") == prompts
    assert tab.texts(".grid td") == ["✗", "≠", "✓"]
    assert tab.texts("#attempt-1 .replay td") == ["failed", "–", "failed", "passed"]  # noqa: RUF001
    flagged = tab.texts("#attempt-1 .lines > :has(+ .finding)")
    assert flagged[0] == "    assert charge(10000) == 10000"
    assert tab.texts("#change .del") == ["    return cents"]


@pytest.mark.slow
def test_hostile_text_stays_text(tab, written):
    step = hostile_judgement(), new_file("<img src=x>.py", HOSTILE.split("\n"))
    path = written(recorded_run([step, step], HOSTILE))
    tab.open(path)
    assert tab.texts("script, img, a:not([href^='#']), [onerror]") == []
    assert tab.requests == [path.as_uri()]
    assert tab.texts(".reason, .task dd")[:3] == [safe_text(HOSTILE)] * 3
    assert tab.texts("#change .add") == safe_text(HOSTILE).replace("udcff", "xff").split("\n")
    assert tab.texts("#change summary code") == ["<img src=x>.py"]


@pytest.mark.slow
def test_it_fits_a_phone_and_follows_the_colour_scheme(tab, written):
    step = hostile_judgement(), new_file("long" * 40, ["x" * 900])
    path = written(recorded_run([step] * 30, "w" * 300))
    backgrounds = set()
    for scheme in ("light", "dark"):
        tab.open(path, width=360, scheme=scheme)
        tab.value("document.querySelector('.timeline details').open = true")
        assert tab.value("document.documentElement.scrollWidth") == 360
        backgrounds.add(tab.value("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_a_long_run_is_bounded_and_keeps_every_finding_in_view():
    finding = Finding("special-case", "big.py", 29_000, "a constant")
    judgement = Judgement(verdict=Verdict.REVIEW, reason="", findings=(finding,))
    report = build_report(recorded_run([(judgement, new_file("big.py", range(30_000)))] * 4))
    shown = [step.diff.files[0].lines for step in report.steps]
    assert sum(map(len, shown)) < MAX_LAST_DIFF_LINES + MAX_EARLIER_DIFF_LINES + 100
    assert [[line.text for line in lines if line.findings] for lines in shown] == [["28999"]] * 4


def test_the_reason_explains_the_verdict_and_not_the_budget():
    record = recorded_run([(Judgement(verdict=Verdict.RED, reason="1 test failed"), b"")])
    report = build_report(replace(record, outcome=replace(record.outcome, reason="the budget is used up")))
    assert (report.reason, report.facts["Stopped"]) == ("1 test failed", "the budget is used up")


@pytest.mark.slow
def test_a_run_that_never_got_to_an_attempt_has_a_page(tab, written):
    record = recorded_run([(hostile_judgement(), b"")])
    tab.open(written(replace(record, id="run-2", outcome=None, error="the agent cannot log in")))
    assert tab.texts("h1, .reason") == ["error", "the agent cannot log in"]
    assert "not judged" in tab.texts("#not-checked")[0]
