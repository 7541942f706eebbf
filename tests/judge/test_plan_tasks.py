"""What the judge asks of a plan's tasks, and of the whole."""

from support.challenge import NONE, handing_in
from support.scripted import Script

import truegreen

CHECK = "python -m unittest"


def case(name, call, expected, module="calc"):
    return (
        f"import unittest\n\nfrom {module} import {call.partition('(')[0]}\n\n\nclass Test(unittest.TestCase):\n"
        f"    def test_{name}(self):\n        self.assertEqual({call}, {expected})\n"
    )


def calc(**bodies):
    return {"calc.py": "\n\n".join(f"def {name}(x):\n    return {body}\n" for name, body in bodies.items())}


def work(project, tasks, *steps, **options):
    project.commit({"PLAN.md": "".join(f"- [ ] {task}\n" for task in tasks), ".gitignore": "__pycache__/\n"})
    agent, options = Script(*steps), {"check": CHECK, "sandbox": "off"} | options
    return truegreen.run_plan("PLAN.md", agent=agent, path=project.root, **options), agent.prompts


def test_later_tests_may_stay_red_but_not_be_weakened_and_a_tasks_own_may_not(project):
    later = {"test_triple.py": case("triple", "triple(2)", 6)}
    project.write(calc(double="x") | later | {"test_double.py": case("double", "double(2)", 4)})
    weakened = {"test_triple.py": later["test_triple.py"].replace("Equal(triple(2), 6)", "True(triple(2))")}
    result, prompts = work(
        project,
        ["Fix double()", "Add triple()"],
        calc(double="x * 2") | weakened,
        calc(double="x * 2"),
        "UNCHANGED: it is there already",
    )
    assert [task.state for task in result.tasks] == ["earned", "red"]
    assert "edits to `test_triple.py` broke the terms" in prompts[1]
    assert project.read("PLAN.md") == "- [x] Fix double()\n- [ ] Add triple()\n"


def test_a_new_project_gets_failing_tests_then_code(project):
    result, prompts = work(
        project,
        ["Write tests for triple()", "Add triple()", "Add half()"],
        {"test_triple.py": case("triple", "triple(2)", 6)},
        calc(triple="x * 3"),
        calc(triple="x * 3", half="x // 2"),
        "No test can show it.",
    )
    assert [task.state for task in result.tasks] == ["unproven", "earned", "unproven"]
    assert (result.exit_code, "add such a test" in prompts[3]) == (0, True)


def test_the_whole_is_challenged_and_its_counterexample_becomes_one_more_commit(project):
    project.git("config", "user.name", "dev")
    project.git("config", "user.email", "dev@example.com")
    project.write(calc(double="x") | {"test_double.py": case("double", "double(2)", 4)})
    found = handing_in({"test_negative.py": case("negative", "double(-2)", -4)}, '"Fix double()"')
    challenger = Script(NONE, NONE, found)
    steps = calc(double="abs(x) * 2"), {"README.md": "Doubles.\n"}, calc(double="x * 2")
    options = {"challenger": challenger, "challenge_rounds": 1, "branch": "night"}
    result, _ = work(project, ["Fix double()", "Write a README"], *steps, **options)
    assert (result.exit_code, result.whole.state) == (0, "earned")
    assert "Not yet due:\n- Write a README" in challenger.prompts[0]
    assert "+    return abs(x) * 2" in challenger.prompts[2]
    assert project.git("show", "--format=", "--name-only", "night").split() == ["calc.py", "test_negative.py"]
