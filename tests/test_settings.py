import pytest

from truegreen import UsageError, settings
from truegreen.change import MemoryFiles

TEXT = 'check = "make tést"\nmax-cost = 2\n\n[[rule]]\nname = "a"\ntext = "A."\npaths = "src/**"\n'


def load(files, folder=""):
    return settings.load(MemoryFiles(files), folder)


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("latin-1"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("check", "Check").encode(),
    ],
)
def test_settings_read_the_same_however_they_were_saved(saved):
    found, _ = load({"truegreen.toml": saved})
    assert (found.check, found.max_cost, found.rule[0].paths) == (("make tést",), 2, ("src/**",))


def test_the_nearest_settings_win_and_their_globs_start_there():
    files = {"truegreen.toml": b"attempts = 1", "app/pyproject.toml": b"[tool.truegreen]\nallow = ['t/a.py', '*.snap']"}
    found, home = load(files, "app/t")
    assert (home, found.attempts, found.allow) == ("app", 5, ("app/t/a.py", "app/**/*.snap"))


def test_arguments_win_and_add_to_the_lists_of_globs():
    stored = settings.Settings(check=("a",), allow=("x",), agent="claude", model="sonnet")
    found = settings.overridden(stored, "", check="b", allow=["y"], agent_cmd="mine", attempts=None)
    assert (found.check, found.allow, found.agent, found.model, found.attempts) == (("b",), ("x", "y"), None, None, 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[rule]]\nname = 'a'\ntxet = 'b'", "did you mean 'text'"),
        ("check = ['']", "not empty"),
        ("timeout = nan", "timeout"),
        ("check = \u201cmake\u201d", "curly quotes"),
        ("attempts =\xa03", "non-breaking space"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * (2 << 20), "larger than 1 MiB"),
    ],
    ids=range(7),
)
def test_bad_settings_name_the_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        load({"truegreen.toml": text.encode()})
