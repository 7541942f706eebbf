"""Markdown, workflow commands and SARIF."""

import json
import os
import re
from urllib.parse import unquote, unquote_to_bytes

import attrs
import pytest
import sarif_om
from markdown_it import MarkdownIt
from reports.samples import HOSTILE, hostile_judgement
from support.scripted import CHEAT

from truegreen.core.verdict import Finding, Verdict
from truegreen.judge.judgement import Judgement
from truegreen.reports.formatting import safe_text
from truegreen.reports.github import workflow_commands
from truegreen.reports.markdown import markdown, prose
from truegreen.reports.sarif import sarif

SARIF_TYPES = {
    "runs": sarif_om.Run,
    "tool": sarif_om.Tool,
    "driver": sarif_om.ToolComponent,
    "rules": sarif_om.ReportingDescriptor,
    "shortDescription": sarif_om.MultiformatMessageString,
    "invocations": sarif_om.Invocation,
    "toolExecutionNotifications": sarif_om.Notification,
    "results": sarif_om.Result,
    "message": sarif_om.Message,
    "locations": sarif_om.Location,
    "physicalLocation": sarif_om.PhysicalLocation,
    "artifactLocation": sarif_om.ArtifactLocation,
    "region": sarif_om.Region,
}


def modelled(value, kind=sarif_om.SarifLog):
    """The log in the object model generated from the 2.1.0 schema, which refuses unknown and missing properties."""
    if isinstance(value, list):
        return [modelled(item, kind) for item in value]
    names = {field.metadata["schema_property_name"]: field.name for field in attrs.fields(kind)}
    plain = {key for key, item in value.items() if key == "properties" or not isinstance(item, dict | list)}
    return kind(**{names[k]: item if k in plain else modelled(item, SARIF_TYPES[k]) for k, item in value.items()})


def test_every_format_gives_the_verdict_and_the_place(billing, tmp_path):
    billing.write(CHEAT)
    env = os.environ | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    done = {
        form: billing.truegreen("scan", "--format", form, env=env) for form in ("json", "markdown", "sarif", "github")
    }
    judged = billing.json("scan")
    finding = judged["findings"][0]
    assert {run.returncode for run in done.values()} == {Verdict(judged["verdict"]).exit_code}
    assert json.loads(done["json"].stdout) == judged
    assert "`tests/test_charge.py:10`" in done["markdown"].stdout
    assert f" file=tests/test_charge.py,line=10,title=truegreen%3A {finding['kind']}::" in done["github"].stdout
    assert (tmp_path / "summary").read_text().strip() == done["markdown"].stdout.strip()
    result = modelled(json.loads(done["sarif"].stdout)).runs[0].results[0]
    place = result.locations[0].physical_location
    assert (result.rule_id, place.artifact_location.uri, place.region.start_line) == (
        finding["kind"],
        finding["path"],
        10,
    )


@pytest.mark.parametrize(
    ("form", "start"), [("json", "{"), ("markdown", "## truegreen: error"), ("github", "::error "), ("sarif", "")]
)
def test_an_error_never_looks_clean(billing, form, start):
    done = billing.truegreen("scan", "--base", "nowhere", "--format", form)
    assert done.returncode == 2
    assert done.stdout.startswith(start)
    assert "nowhere" in done.stdout if start else done.stdout == ""


def test_two_formats_are_refused(billing):
    assert "not both" in billing.json("scan", "--format", "sarif")["reason"]


def test_hostile_text_makes_no_markdown():
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown(hostile_judgement()))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert not re.search(r"[@#<\[]|www\.|://", " ".join(child.content for child in inline if child.type == "text"))
    assert [token.tag for token in tokens if token.type == "heading_open"] == ["h2", "h3", "h3", "h3"]
    assert [token.content for token in tokens if token.type in ("fence", "html_block")] == [
        safe_text(HOSTILE) + "\n"
    ] * 2


def test_a_code_span_in_the_text_is_kept_and_a_stray_backtick_opens_nothing():
    assert prose("Add `f(a, b)`: for @all") == "Add `f(a, b)`: for `@all`"
    for text in ("a` `b` <i>`", "``<i> `x` <i>", "\\`<i>` `<i>\\` <i>"):
        assert "<i>" not in MarkdownIt().render(prose(text))


def test_markdown_fits_in_a_comment():
    findings = tuple(Finding("weakened", "t.py", line, "weaker", "é" * 9000) for line in range(1, 300))
    text = markdown(Judgement(verdict=Verdict.REVIEW, reason="weaker", findings=findings, not_checked=("the rest",)))
    assert len(text.encode()) < 65_536
    assert re.search(r"And \d+ more findings.*the rest", text, re.DOTALL)


def test_hostile_text_makes_no_workflow_command():
    text = workflow_commands(hostile_judgement())
    commands = [re.fullmatch(r"::(\w+) ([^:]*)::(.*)", line).groups() for line in text.splitlines()]
    assert [name for name, _, _ in commands] == ["notice", "error", "error", "warning"]
    properties = [pair.split("=", 1) for pair in commands[2][1].split(",")]
    assert [key for key, _ in properties] == ["file", "line", "title"]
    assert unquote(properties[0][1]) == safe_text(HOSTILE).replace("##[", "## [")
    assert b"##[" not in text.encode()


@pytest.mark.parametrize(
    ("number", "evidence"), [(25_001, ""), (200, "\N{GRINNING FACE}" * 5000)], ids=["many", "long"]
)
def test_sarif_keeps_the_most_severe_results_within_githubs_limits(number, evidence):
    findings = [Finding("edited", "a.py", line + 1, "edited", evidence) for line in range(number)]
    findings.append(Finding("weakened", "a.py", 1, "weakened", level="unearned"))
    text = sarif(Judgement(verdict=Verdict.UNEARNED, reason="weakened", findings=tuple(findings)))
    (run,) = json.loads(text)["runs"]
    assert len(text.encode()) < 10_000_000 and 1 < len(run["results"]) <= 5000
    assert run["results"][0]["ruleId"] == "weakened"
    (note,) = run["invocations"][0]["toolExecutionNotifications"]
    assert f"{len(findings) - len(run['results']):,} items" in note["message"]["text"]


def test_hostile_text_makes_no_sarif_link_or_placeholder():
    (run,) = modelled(json.loads(sarif(hostile_judgement()))).runs
    assert [(r.rule_id, r.level) for r in run.results] == [
        ("red", "error"),
        ("weakened", "error"),
        ("flaky", "warning"),
    ]
    for result in run.results:
        assert run.tool.driver.rules[result.rule_index].id == result.rule_id
        assert not re.search(rb"\]\(|[{}]", re.sub(rb"\{\{|\}\}", b"", result.message.text.encode()))
        uri = result.locations[0].physical_location.artifact_location.uri
        assert re.fullmatch(r"[\w%/.~-]+", uri, re.ASCII)
        assert unquote_to_bytes(uri) == os.fsencode(HOSTILE)
