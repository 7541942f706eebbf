"""What the property tests share. TRUEGREEN_EFFORT=20 tries twenty times as many examples."""

import os
import re
import shlex
import subprocess

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

# Hypothesis also draws constants from whichever of our modules are loaded, so examples would depend on test order.
providers._get_local_constants = lambda: providers._local_constants


def examples(number):
    """Seeded, with no clock and nothing kept from one run to the next."""
    return settings(
        max_examples=number * int(os.environ.get("TRUEGREEN_EFFORT", "1")),
        derandomize=True,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much, HealthCheck.function_scoped_fixture],
    )


def made_of(*pieces, least=0, most=8):
    """Text put together from these pieces, which finds more than text of any characters does."""
    return st.lists(st.sampled_from(pieces), min_size=least, max_size=most).map("".join)


# Each gives bytes as some editor saves them.
SAVERS = st.builds(
    lambda encoding, end: lambda text: text.replace("\n", end).encode(encoding),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
WESTERN = made_of("a", "b c", "café ", "größe", "9 € ", "“q” ", "#", "'", '"', least=1, most=4)
CASES = st.sampled_from([str, str.upper, str.title])

AWKWARD = made_of(*"ab é'\"\\$`#;&|<>()*=-\t\n")
_QUOTERS = (
    lambda text: "'" + text.replace("'", "'\\''") + "'",
    lambda text: '"' + re.sub(r'([$`"\\])', r"\\\1", text) + '"',
    lambda text: re.sub(r"(\W)", r"\\\1", text) if text and "\n" not in text else shlex.quote(text),
)


@st.composite
def shell_words(draw):
    """A word, and one way to type it in a shell."""
    pieces = draw(st.lists(AWKWARD, min_size=1, max_size=2))
    return "".join(pieces), "".join(draw(st.sampled_from(_QUOTERS))(piece) for piece in pieces)


def bash(script, folder):
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LC_ALL": "C.UTF-8", "x": "value"}
    argv = ["bash", "-e", "-o", "pipefail", "-c", script]
    return subprocess.run(argv, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | made_of("a", "é", "//", "/*", "*/", ",]", ", }", '"', "\\", "\n"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(made_of("k", "//", '"', most=2), inner, max_size=3),
    max_leaves=6,
)
