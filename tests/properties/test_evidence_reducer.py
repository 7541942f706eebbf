"""Whatever a check prints, its evidence is short, honest about its cuts, and safe to quote."""

import re

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.properties import examples, made_of

from truegreen.core.quoting import fenced
from truegreen.evidence import evidence
from truegreen.evidence.excerpt import excerpt
from truegreen.runners.results import CaseResult, CheckRun, StepRun

SECRET, TOKEN = "Zq7Zq8Zq9Zq0", "ghp_" + "Zq1" * 12
ENV = {"SHOP_API_KEY": SECRET}
HIDDEN = (SECRET, f"{SECRET[:5]}\x1b[1m{SECRET[5:]}", f" {TOKEN} ", " https://me:Zq4Zq5@host/ ")
CODES = ("\x1b[31m", "\x1b]0;title\x07", "\x1b", "\x9b2J", "\0", "\r", "\u202e", "\ud83d")
OUTPUT = made_of(
    "error: 1 != 2", "ok ", "é", "x " * 150, "\n", "\n", "```", "\n````\n", "\n~~~\n", *HIDDEN, *CODES, most=20
)
LIMITS = st.integers(200, 1500)


@st.composite
def runs(draw):
    steps = [StepRun(draw(OUTPUT), 1, 1.0, draw(OUTPUT)) for _ in range(draw(st.integers(1, 3)))]
    failures = draw(st.lists(st.tuples(OUTPUT, OUTPUT), max_size=4))
    cases = [CaseResult(f"t{n} {row}", "pytest", "failed", message=text) for n, (row, text) in enumerate(failures)]
    return CheckRun(tuple(steps), {case.id: case for case in cases})


@examples(80)
@given(runs(), LIMITS)
@example(CheckRun((StepRun("", 1, 1.0, f"\x1b\x1b[31m {TOKEN} "),), {}), 200)
def test_evidence_is_within_its_limit_and_safe_to_quote(run, limit):
    text = evidence(run, limit=limit, env=ENV)
    assert 0 < len(text) <= limit
    assert "Zq" not in text
    assert text.replace("\n", "").isprintable()
    tokens = MarkdownIt().parse(f"{fenced(text)}\nafter")
    assert [token.content for token in tokens if token.content] == [f"{text}\n", "after"]


@examples(60)
@given(st.lists(st.tuples(st.sampled_from(["ok", "error", "a" * 50]), st.integers(1, 3)), max_size=60), LIMITS)
def test_an_excerpt_accounts_for_every_line_in_order(groups, limit):
    lines = [f"{word} {number}" for number, (word, times) in enumerate(groups) for _ in range(times)]
    text, at = excerpt("\n".join(lines), limit), 0
    for shown in text.splitlines():
        if gap := re.fullmatch(r"\[(\d+) lines? left out\]", shown):
            at += int(gap[1])
        else:
            line, times = re.fullmatch(r"(.*?)(?: \[(\d+) times\])?", shown).groups("1")
            assert lines[at : at + int(times)] == [line] * int(times)
            at += int(times)
    assert at == len(lines) and len(text) <= limit
    assert not lines or lines[-1] in text


@examples(60)
@given(st.lists(st.sampled_from(["1 != 2", "3 != 4\n" * 40, "y" * 900]), min_size=1, max_size=30), st.data(), LIMITS)
def test_every_failure_is_named_or_counted(messages, data, limit):
    places = st.sampled_from(["", "a.py:1", "a.py:2"])
    cases = [
        CaseResult(f"t{n}", "pytest", "failed", name=(f"t{n}",), message=message, where=data.draw(places))
        for n, message in enumerate(messages)
    ]
    text = evidence(CheckRun((StepRun("pytest", 1, 1.0),), {case.id: case for case in cases}), limit=limit, env={})
    counted = sum(map(int, re.findall(r"\[(\d+) more (?:failures?|with the same message) left out\]", text)))
    assert text.count("FAILED ") + counted == len(cases) and len(text) <= limit
