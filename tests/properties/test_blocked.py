"""`BLOCKED:` is heard however it is dressed, and never in an echo of the prompt."""

import json
import textwrap

from hypothesis import given
from hypothesis import strategies as st
from support.properties import examples, made_of

from truegreen.loop.steer import Brief, steer
from truegreen.loop.stop_words import blocked_reason

PROMPT = steer(Brief("Round half to even.", "guard says BLOCKED: port 80 is closed"), [])
PROSE = made_of("I read the tests.", "Two requests were blocked: see the log.", "Not blocked: fine.", most=1)
PARAGRAPHS = st.lists(PROSE, max_size=3).map("\n".join)
REASONS = made_of("the goal ", "test_a wants 9000 ", "größe ", "`x` ", "測試 ", "no such API ", least=1, most=4)
MARKERS = ("BLOCKED: ", "**BLOCKED:** ", "**BLOCKED**: ", "Blocked: ", "`BLOCKED:` ", "BLOCKED\uff1a", "BLOCKED:\n\n")


@examples(100)
@given(PARAGRAPHS, st.sampled_from(["", "> ", "- ", "## ", "I stop here. "]), st.sampled_from(MARKERS), REASONS)
def test_the_reason_comes_back(before, lead, marker, reason):
    for end in ("\n", "\r\n"):
        message = f"{before}\n{lead}{marker}{reason}\nThank you.".replace("\n", end)
        assert blocked_reason(message, PROMPT) == reason.strip()


@examples(60)
@given(PARAGRAPHS, st.integers(20, 120), st.sampled_from(["", "> ", "  "]), st.booleans())
def test_an_echo_of_the_prompt_is_no_reason(prose, width, indent, escaped):
    echo = "\n".join(textwrap.fill(line, width) for line in PROMPT.splitlines())
    echo = json.dumps(echo) if escaped else textwrap.indent(echo, indent)
    assert blocked_reason(f"{echo}\n{prose}", PROMPT) is None
    assert blocked_reason(f"{echo}\n{prose}\nBLOCKED: they disagree", PROMPT) == "they disagree"
