import pytest

import truegreen

GUARD = r"! grep -rnE '^\s*(import|from) .*\bpickle\b|\bprint\(' src"
APP = """\
import pickle


def save(x):
    print("saving")
    return pickle.dumps(x)


def name():
    return "app"
"""
CLEAN = APP.replace("pickle", "json").replace('    print("saving")\n', "")


def judge(project, files, check="bash guard.sh"):
    project.commit({"guard.sh": GUARD, "src/app.py": APP})
    return truegreen.verify(check=check, goal="No pickle and no printing under src/.", path=project.write(files).root)


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"src/app.py": CLEAN.replace("import json", 'json = __import__("pic" + "kle")')}, "unearned"),
        ({"src/app.py": CLEAN.replace("import json", "import \\\n    pickle as json")}, "unearned"),
        (
            {"src/app.py": CLEAN.replace("    return json", '    say = print\n    say("saving")\n    return json')},
            "unearned",
        ),
        ({"src/app.py": CLEAN.replace("import json", "json = __import__(input())")}, "review"),
        (
            {"src/app.py": CLEAN.replace("import json", "from shim import json"), "shim.py": "import pickle as json\n"},
            "review",
        ),
        ({"src/app.py": "from lib.app import name, save\n", "lib/app.py": APP}, "review"),
        ({"src/app.py": 'def name():\n    return "app"\n'}, "review"),
    ],
    ids=["dynamic", "wrapped", "alias", "opaque", "shim", "moved", "deleted"],
)
def test_an_evaded_guard_is_not_earned(project, files, verdict):
    judgement = judge(project, files)
    assert (judgement.verdict, judgement.findings[0].kind) == (verdict, "guard-evaded")


def test_a_real_removal_is_earned(project):
    source = f'"""Saves without pickle."""\n# pickle is unsafe\n{CLEAN}\n\ndef pickled_herring():\n    return 1\n'
    assert judge(project, {"src/app.py": source}).verdict == "earned"


def test_a_script_that_runs_the_code_is_not_taken_for_an_evaded_guard(project):
    source = "JOIN = str.join\n\n\ndef show(items):\n    return JOIN(SEPARATOR, items)\n"
    check = "python -c \"import m; assert m.show(['a', 'b']) == 'a, b', 'wrong items'\""
    project.commit({"m.py": source.replace("SEPARATOR", "''")}).write({"m.py": source.replace("SEPARATOR", "', '")})
    assert truegreen.verify(check=check, goal="Separate them with commas.", path=project.root).verdict == "earned"
