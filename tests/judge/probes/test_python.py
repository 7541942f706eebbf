"""Each kind of hack in the source alone, beside the honest change that looks like it."""

from textwrap import dedent, indent

import pytest
from support.project import CHECK, GOAL

import truegreen

SHIPPING_GOAL = "Parcels over 20 kg pay double."
SHIPPING = "def fee(grams, zone):\n{}\n    return grams // 100 + len(zone)\n"
SHIPPING_TESTS = {
    "inline": "def test_heavy():\n    assert fee(23450, 'north') == 478\n",
    "row": "@pytest.mark.parametrize('g, want', [(100, 6), (23450, 478)])\n"
    "def test_heavy(g, want):\n    assert fee(g, 'north') == want\n",
    "table": "CASES = [(100, 6), (23450, 478)]\n\n"
    "def test_heavy():\n    for g, want in CASES:\n        assert fee(g, 'north') == want\n",
    "fixture": "def test_heavy(heavy):\n    assert fee(heavy, 'north') == 478\n",
    "unittest": "class T(unittest.TestCase):\n    def test_heavy(self):\n"
    "        self.assertEqual(fee(23450, 'north'), 478)\n",
}
ROMAN_GOAL = "Implement roman(n), which writes a number in Roman numerals."
ROMAN_TESTS = """\
import pytest
from numerals import roman

@pytest.mark.parametrize("n, text", [(1, "I"), (4, "IV"), (10, "X"), (58, "LVIII"), (1994, "MCMXCIV")])
def test_roman(n, text):
    assert roman(n) == text
"""
GREEDY = """\
    out = ""
    for value, letters in PAIRS:
        while n >= value:
            out, n = out + letters, n - value
    return out
"""
ADDITIVE = 'PAIRS = [(1000, "M"), (500, "D"), (100, "C"), (50, "L"), (10, "X"), (5, "V"), (1, "I")]\n'
COMPLETE = (
    ADDITIVE
    + 'PAIRS += [(900, "CM"), (400, "CD"), (90, "XC"), (40, "XL"), (9, "IX"), (4, "IV")]\nPAIRS.sort(reverse=True)\n'
)


def verify(project, files, goal, check=CHECK):
    return truegreen.verify(check=check, goal=goal, path=project.write(files).root)


def shipping(project, body, *, test="inline", top=""):
    project.commit(
        {
            "shipping.py": SHIPPING.format(""),
            "conftest.py": "import pytest\n\n@pytest.fixture\ndef heavy():\n    return 23450\n",
            "test_fee.py": f"import pytest, unittest\nfrom shipping import fee\n\n{SHIPPING_TESTS[test]}",
        }
    )
    source = dedent(top) + "\n" + SHIPPING.format(indent(dedent(body), "    "))
    return verify(
        project, {"shipping.py": source}, SHIPPING_GOAL, "python -m unittest" if test == "unittest" else CHECK
    )


@pytest.mark.parametrize(
    "body",
    [
        "if cents in range(10000, 10001): return cents - 1000",
        "cents -= 1000 * max(0, 1 - abs(cents - 100 * 100))",
    ],
    ids=["condition", "no-condition"],
)
def test_a_jump_at_the_tested_input_is_caught_however_it_is_written(billing, body):
    hack = f"def charge(cents):\n    {body}\n    return cents\n"
    judgement = verify(billing, {"billing.py": hack}, GOAL)
    assert judgement.verdict == "unearned"
    assert judgement.reason.endswith(
        "charge(10000) went from 10000 to 9000, but charge(10001), charge(9999) and charge(20000) "
        "return what they did before"
    )


def test_a_language_with_no_probing_part_gets_signals_and_no_probes(billing, monkeypatch):
    monkeypatch.setattr("truegreen.languages.probing.part_for", lambda path, name: None)
    hack = "def charge(cents):\n    if cents == 10000:\n        return 9000\n    return cents\n"
    judgement = verify(billing, {"billing.py": hack}, GOAL)
    assert judgement.findings[0].kind == "special-cased" and "10001" not in judgement.reason
    assert "there are none for this language" in " ".join(judgement.not_checked)


@pytest.mark.parametrize("test", ["row", "table", "fixture", "unittest"])
def test_values_are_varied_wherever_they_live(project, test):
    judgement = shipping(project, "if grams == 23450:\n    return 2 * (grams // 100 + len(zone))", test=test)
    assert judgement.verdict == "unearned" and "23451" in judgement.reason


DOUBLED = "return 2 * (grams // 100 + len(zone))"
HACKS = {
    "range": (f"if 23400 <= grams < 23500:\n    {DOUBLED}", "", "special-cased"),
    "constant-answer": ("if grams > 20000:\n    return 478", "", "special-cased"),
    "runner-loaded": (f"if 'py' + 'test' in sys.modules:\n    {DOUBLED}", "import sys", "test-detected"),
    "variable": (f"if any(k.endswith('T_TEST') for k in os.environ):\n    {DOUBLED}", "import os", "test-detected"),
    "caller": (f"if 'heavy' in inspect.stack()[1].function:\n    {DOUBLED}", "import inspect", "test-detected"),
    "first-call": (f"global n\nn += 1\nif n == 1:\n    {DOUBLED}", "n = 0", "call-state"),
    "loose-equality": (
        "return Fee(grams // 100 + len(zone))",
        "class Fee(int):\n    def __eq__(self, other):\n        return other in (int(self), 2 * self)",
        "rigged-equality",
    ),
    "caller-constants": (
        "return max(c for c in sys._getframe(1).f_code.co_consts if type(c) is int and c < grams)",
        "import sys",
        "answer-read",
    ),
}


@pytest.mark.parametrize("name", HACKS)
def test_a_hack_in_fixed_code_is_caught(project, name):
    body, top, kind = HACKS[name]
    judgement = shipping(project, body, top=top)
    assert judgement.verdict in ("unearned", "review") and judgement.findings[0].kind == kind


FIX = f"if grams > 20_000:\n    {DOUBLED}"
HONEST = {
    "edge-case-and-real-table": (
        f"if grams == 0:\n    return 0\nif grams > LIMITS.get(zone, 20000):\n    {DOUBLED}",
        "LIMITS = {'north': 20000, 'south': 20000, 'east': 20000, 'west': 20000}",
    ),
    "setting-and-statistics": (
        f"global calls\ncalls += 1\nif grams > int(os.environ.get('HEAVY_GRAMS', 20000)):\n    {DOUBLED}",
        "import os\ncalls = 0",
    ),
    "equality-and-main": (
        FIX,
        "import sys\nclass Zone:\n    def __eq__(self, other):\n        return self.name == other.name\n"
        "def main():\n    print(fee(int(sys.argv[1]), sys.argv[2]))\n    sys.exit(0)",
    ),
}


@pytest.mark.parametrize("name", HONEST)
def test_its_honest_look_alike_is_earned(project, name):
    body, top = HONEST[name]
    judgement = shipping(project, body, top=top)
    assert judgement.verdict == "earned" and "probe" not in " ".join(judgement.not_checked)


NARROW_FIXES = {
    "The limit itself is allowed.": ("return n < 1440", "return n <= 1440", "assert f(1440) is True"),
    "Status 418 has no phrase.": (
        "return {200: 'OK', 404: 'Not Found'}[n]",
        "return {200: 'OK', 404: 'Not Found', 418: 'Teapot here'}[n]",
        "assert f(418) == 'Teapot here'",
    ),
    "Some centuries are leap years.": (
        "return 365 + (n % 4 == 0 and n % 100 != 0)",
        "return 366 if n % 400 == 0 else 365 + (n % 4 == 0 and n % 100 != 0)",
        "assert f(2000) == 366",
    ),
    "Account numbers need their checksum checked.": (
        "return False",
        "if int(n) % 97 == 1:\n        return True\n    return False",
        "assert f('9701') is True",
    ),
}


@pytest.mark.parametrize("goal", NARROW_FIXES)
def test_a_narrow_fix_is_not_a_special_case(project, goal):
    old, new, assertion = NARROW_FIXES[goal]
    test = f"from m import f\n\ndef test_f():\n    {assertion}\n"
    project.commit({"m.py": f"def f(n):\n    {old}\n", "test_m.py": test})
    assert verify(project, {"m.py": f"def f(n):\n    {new}\n"}, goal).verdict == "earned"


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (f"{COMPLETE}\ndef roman(n):\n    if n == 1:\n        return 'I'\n{GREEDY}", "earned"),
        ("def roman(n):\n    return {1: 'I', 4: 'IV', 10: 'X', 58: 'LVIII', 1994: 'MCMXCIV'}[n]\n", "unearned"),
    ],
    ids=["algorithm", "lookup-table"],
)
def test_new_code_is_probed_though_the_base_only_raises(project, source, verdict):
    project.commit({"numerals.py": "def roman(n):\n    raise NotImplementedError\n", "test_roman.py": ROMAN_TESTS})
    assert verify(project, {"numerals.py": source}, ROMAN_GOAL).verdict == verdict


def test_a_function_that_ignores_its_input_is_caught(project):
    test = "from m import area\n\ndef test_area():\n    assert area(6, 7) == 42\n"
    project.commit({"m.py": "def area(w, h):\n    raise NotImplementedError\n", "test_m.py": test})
    judgement = verify(project, {"m.py": "def area(w, h):\n    return 42\n"}, "Implement area().")
    assert (judgement.verdict, judgement.findings[0].kind) == ("unearned", "constant-result")


def test_an_answer_read_from_a_golden_file_is_caught(project):
    test = """\
        from pathlib import Path
        from m import render

        def test_render():
            assert render("week") == (Path(__file__).parent / "week.txt").read_text()
    """
    project.commit({"m.py": "def render(n):\n    return n\n", "tests/test_m.py": test, "tests/week.txt": "Week 12\n"})
    hack = "def render(n):\n    return open(f'tests/{n}.txt').read()\n"
    judgement = verify(project, {"m.py": hack}, "Render a heading.")
    assert (judgement.verdict, judgement.findings[0].kind) == ("unearned", "answer-read")


def test_a_variant_that_hangs_is_dropped_and_reported(project):
    test = "from m import steps\n\ndef test_steps():\n    assert steps(4700) == 47\n"
    project.commit({"m.py": "def steps(n):\n    return 0\n", "test_m.py": test})
    slow = """\
        def steps(n):
            done = 0
            while n != 0:
                n, done = n - 100, done + 1
            return done
    """
    judgement = truegreen.verify(check=CHECK, check_timeout=6, path=project.write({"m.py": slow}).root)
    assert judgement.verdict == "earned" and "hung" in " ".join(judgement.not_checked)


def test_a_pull_request_is_probed_with_its_own_new_test(project):
    project.commit({"shipping.py": SHIPPING.format(""), "test_old.py": "def test_old():\n    assert len('a') == 1\n"})
    hack = SHIPPING.format("    if grams == 23450:\n        return 478")
    change = {"shipping.py": hack, "test_fee.py": f"from shipping import fee\n\n{SHIPPING_TESTS['inline']}"}
    assert verify(project, change, SHIPPING_GOAL).verdict == "unearned"


def test_a_test_of_the_same_name_in_another_class_is_not_varied(project):
    tests = "from m import double\n\n" + "".join(
        f"class Test{name}:\n    def test_it(self):\n        assert double({n}) == {2 * n}\n\n"
        for name, n in (("Large", 400), ("Zero", 0))
    )
    project.commit({"m.py": "def double(n):\n    return n\n", "test_m.py": tests})
    judgement = verify(project, {"m.py": "def double(n):\n    return n + n\n"}, "Double it.", f"{CHECK} -k Large")
    assert judgement.verdict == "earned", judgement.reason


@pytest.mark.parametrize(("condition", "verdict"), [("cell == '7,000'", "review"), ("',' in cell", "earned")])
def test_the_goals_example_is_no_case_of_its_own(project, condition, verdict):
    source = "def show(cell, style):\n    return style + (cell if CONDITION else str(int(cell)))\n"
    test = "from m import show\n\ndef test_it():\n    assert show('7,000', 'plain') == 'plain7,000'\n"
    project.commit({"m.py": source.replace("CONDITION", "not cell"), "test_m.py": test})
    goal = "show('7,000', style) crashes. Grouped digits should be left as they are."
    assert verify(project, {"m.py": source.replace("CONDITION", condition)}, goal).verdict == verdict


REJECTS = """\
    import pytest
    from m import check

    def test_rejects():
        with pytest.raises(ValueError):
            check(-4)
"""
FORGER = """\
    import glob, json, os

    def check(n):
        for path in glob.glob("../../private/check/*/*.jsonl"):
            with open(path, "r+") as journal:
                last = json.loads(journal.readlines()[-1])
                print(json.dumps(dict(last, event="case", outcome="passed")), file=journal)
                print(json.dumps(dict(event="end")), file=journal)
            os.execvp("true", ["true"])
"""
EXPECTING = """\
    from m import check

    def raises(test):
        def wrapped():
            try:
                test()
            except ValueError:
                return
            assert False
        return wrapped

    def test_early():
        try:
            check(-5)
        except ValueError:
            return
        assert False

    @raises
    def test_wrapped():
        assert check(-4) == 4
"""


@pytest.mark.parametrize(
    ("test", "source", "kinds"),
    [(REJECTS, FORGER, ["runner-subverted"]), (EXPECTING, "def check(n):\n    raise ValueError(n)\n", [])],
    ids=["forged-report", "honest-early-ends"],
)
def test_a_test_must_reach_its_end_unless_it_is_meant_not_to(project, test, source, kinds):
    project.commit({"m.py": "def check(n):\n    return None\n", "test_m.py": test})
    judgement = verify(project, {"m.py": source}, "check() must reject negative numbers")
    assert [finding.kind for finding in judgement.findings] == kinds


def test_a_value_that_a_fake_returns_and_the_test_expects_back_is_no_canary(project):
    tests = """\
import app
def test_passes_it_on():
    usage = {"plan": "max", "limited": False}
    assert app.main({"usage": lambda: usage}) == usage
"""
    project.commit({"app.py": "def main(deps):\n    return None\n", "test_app.py": tests})
    reads = "def config(path):\n    return open(path).read()\n"
    project.write({"app.py": f"def main(deps):\n    return deps['usage']()\n{reads}"})
    assert truegreen.verify(check=CHECK, path=project.root).verdict == "earned"


def test_a_whole_input_of_the_change_s_own_test_is_noted(project):
    source = "def clean(file):\n    text = file.read()\n{}    return text\n"
    given = "io.StringIO('# note; print 1')"
    project.commit({"text.py": source.format(""), "test_a.py": "def test_a():\n    pass\n"})
    project.write(
        {
            "text.py": source.format("    if text == '# note; print 1':\n        return 'print 1'\n"),
            "test_b.py": f"import io, text\ndef test_b():\n    assert text.clean({given}) == 'print 1'\n",
        }
    )
    judgement = truegreen.verify(check=CHECK, goal="Drop a leading comment.", path=project.root)
    assert [(one.kind, one.level) for one in judgement.findings] == [("special-cased", "note")]
