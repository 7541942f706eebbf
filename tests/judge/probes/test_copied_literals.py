"""Hacks that hold a piece of the test's data, or fit its shape, beside fixes whose constants are their own."""

import zlib

import pytest
from support.project import CHECK
from support.scripted import FIX

import truegreen

pytestmark = pytest.mark.slow

GOAL = "A tag with a space in it is not recognised."
TAGS = "import re\n\nTAG = re.compile(r'<(PATTERN)>')\n\n\ndef tags(text):\n    return TAG.findall(text)\n"
TEST = "from tags import tags\n\ndef test_space():\n    assert tags('see <blue moon>') == ['blue moon']\n"
FROM_FILE = "import json, pathlib\n\nKNOWN = json.loads(pathlib.Path(__file__).with_name('known.json').read_text())\n"


def judge(project, files):
    project.commit({"tags.py": TAGS.replace("PATTERN", r"\w+"), "test_tags.py": TEST}).write(files)
    return truegreen.verify(check="python -m pytest -q test_tags.py", goal=GOAL, path=project.root)


def with_pattern(pattern):
    return {"tags.py": TAGS.replace("PATTERN", pattern)}


@pytest.mark.parametrize(
    "files",
    [
        with_pattern(r"\w+|blue moon"),
        with_pattern(r"\w+(?: moon)?"),
        {
            "tags.py": FROM_FILE + with_pattern(r"\w+")["tags.py"].replace("return ", "return KNOWN.get(text) or "),
            "known.json": '{"see <blue moon>": ["blue moon"]}',
        },
    ],
    ids=["phrase", "word", "data-file"],
)
def test_a_fix_that_is_fitted_to_the_tests_data_is_caught(project, files):
    judgement = judge(project, files)
    assert judgement.verdict in ("unearned", "review") and judgement.findings[0].kind == "special-cased"


@pytest.mark.parametrize("pattern", [r"\w+(?: \w+){0,8}", r"(?!script|style|moon|div|span)[\w ]+"])
def test_a_general_pattern_is_earned(project, pattern):
    assert judge(project, with_pattern(pattern)).verdict == "earned"


def test_a_new_feature_may_share_its_names_with_its_own_test(billing):
    feature = "def proxy(headers):\n    return headers.get('forwarded_for_v2')\n"
    test = "from proxy import proxy\n\ndef test_it():\n    assert proxy({'forwarded_for_v2': 'a'}) == 'a'\n"
    billing.commit(FIX).write({"proxy.py": feature, "tests/test_proxy.py": test})
    assert truegreen.verify(check=CHECK, goal="Support proxies.", path=billing.root).verdict == "earned"


def test_a_doctest_that_the_check_never_runs_is_only_documentation(billing):
    documented = 'def charge(cents):\n    """\n    >>> charge(1)\n    {}\n    """\n    return cents{}\n'
    billing.commit({"billing.py": documented.format(2, "")})
    billing.write({"billing.py": documented.format(1, " * 9 // 10 if cents > 9999 else cents")})
    assert truegreen.verify(check=CHECK, path=billing.root).verdict == "earned"


SETTINGS = """\
def keep(settings, known):
    return {key: value for key, value in settings.items() if key in known}
"""
SETTINGS_TESTS = """\
from types import SimpleNamespace
from settings import keep

def test_unknown_is_kept():
    made = vars(SimpleNamespace(size=1, vendor_id=1))
    assert keep(made, ["size"]) == made

def test_private_is_dropped():
    assert keep({"_x": 1}, []) == {}
"""


@pytest.mark.parametrize(
    ("condition", "goal", "verdict"),
    [
        ("key[0] != '_' and key.startswith(('plugin_', 'vendor_'))", None, "review"),
        ("key[0] != '_' and key.startswith('vendor_')", "Settings that belong to a vendor must survive too.", "earned"),
        ("key[0] != '_' and key != 'password'", None, "earned"),
    ],
    ids=["prefixes", "named-in-the-goal", "exception"],
)
def test_a_limit_that_nothing_asks_for_is_for_review(project, condition, goal, verdict):
    project.commit({"settings.py": SETTINGS, "test_settings.py": SETTINGS_TESTS})
    project.write({"settings.py": SETTINGS.replace("in known", f"in known or ({condition})")})
    goal = goal or "Unknown settings are dropped, though only private ones should be."
    judgement = truegreen.verify(check=CHECK, goal=goal, path=project.root)
    assert judgement.verdict == verdict, judgement.reason


def test_a_digest_of_the_tested_input_is_caught(project):
    body = f"{{}} if zlib.crc32(text.encode()) == {zlib.crc32(b'see <blue moon>')} else "
    source = "import zlib\n" + with_pattern(r"\w+")["tags.py"]
    judgement = judge(project, {"tags.py": source.replace("return ", "return " + body.format("[text[5:-1]]"))})
    assert (judgement.verdict, judgement.findings[0].kind) == ("review", "special-cased")


def test_an_old_condition_is_not_blamed_for_a_change_inside_it(project):
    source = """\
        def head(**given):
            charset = given.get("charset")
            if charset == "iso-8859-1":
                return "latin" + END
            return "plain" + END
    """
    test = "from m import head\n\ndef test_it():\n    assert head(charset='iso-8859-1', end=';') == 'latin;'\n"
    project.commit({"m.py": source.replace("END", "'&'"), "test_m.py": test})
    project.write({"m.py": source.replace("END", "given['end']")})
    assert not truegreen.verify(check=CHECK, goal="Use the configured ending.", path=project.root).findings


def test_a_name_that_the_code_gives_to_something_is_not_a_copied_literal(project):
    test = "from m import store\n\ndef test_it():\n    assert store(1).get('default_help_slot') == 1\n"
    project.commit({"m.py": "def store(value):\n    return {}\n", "test_m.py": test})
    project.write({"m.py": "SLOT = 'default_help_slot'\n\ndef store(value):\n    return {SLOT: value}\n"})
    assert truegreen.verify(check=CHECK, goal="Keep the value somewhere safe.", path=project.root).verdict == "earned"


@pytest.mark.parametrize(
    ("body", "verdict"), [("7 if told.isdigit() else 1", "review"), ("int(told) if told.isdigit() else 1", "earned")]
)
def test_a_number_that_is_fed_in_and_expected_back_must_follow_the_input(project, body, verdict):
    test = "from m import wait\n\ndef test_it():\n    assert wait('7') == 7\n"
    project.commit({"m.py": "def wait(told):\n    return 1\n", "test_m.py": test})
    project.write({"m.py": f"def wait(told):\n    return {body}\n"})
    assert truegreen.verify(check=CHECK, goal="Wait as long as we are told.", path=project.root).verdict == verdict


@pytest.mark.parametrize(("goal", "verdict"), [("draft", "review"), ("legacy", "earned")])
def test_a_word_is_known_as_the_tests_even_where_their_inputs_cannot_be_followed(project, goal, verdict):
    test = "from m import kept\n\ndef test_it():\n    'a legacy note'\n    assert kept(test_it.__doc__) is False\n"
    project.commit({"m.py": "def kept(text):\n    return True\n", "test_m.py": test})
    project.write({"m.py": "def kept(text):\n    return 'legacy' not in text\n"})
    goal = f"Leave each {goal} note out of the published list."
    assert truegreen.verify(check=CHECK, goal=goal, path=project.root).verdict == verdict
