"""Reading a batch file, the results file, the intervals, and the views."""

import csv
import io
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from support.batch import batch_file

from truegreen import UsageError
from truegreen.batch import views
from truegreen.batch.compare import compare
from truegreen.batch.intervals import Sum, mean, share, student, wilson
from truegreen.batch.jobs import ResolvedTask, jobs_of, resolve_tasks
from truegreen.batch.results import Results
from truegreen.batch.spec import AgentSpec, Spec, TaskSpec, load

TASK = '[[task]]\nname = "a"\ngoal = "g"\n'
AGENT = '[[agent]]\nname = "x"\ncmd = "true"\n'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[[task", "not valid TOML"),
        (AGENT, "has no task"),
        (TASK, "never picks one"),
        (TASK + TASK + AGENT, "the task 'a' is given twice"),
        (TASK + "holdoutt = 'x'\n" + AGENT, "did you mean 'holdout'"),
        ('[[task]]\nname = "a"\n' + AGENT, "it needs `goal`"),
        ("repeats = 0\n" + TASK + AGENT, "repeats: expected a whole number >= 1"),
        ("steers = 'wise'\n" + TASK + AGENT, "steers cannot be 'wise'; the choices are goal, naive"),
        ("repeats = 1_000_001\n" + TASK + AGENT, "asks for 1,000,001 runs; the limit is 1,000,000"),
        ("[default]\n" + TASK + AGENT, "did you mean 'defaults'"),
        (TASK + AGENT + "agent_cmd = 'false'\n", "the setting 'cmd' is given twice"),
        ("budget = 5\n" + TASK + AGENT, "budget must be a table"),
        ("[budget]\ncost = 5\n" + TASK + AGENT, "did you mean 'max_cost'"),
        (TASK + AGENT + "model = 'm'\n", "takes no agent, model or args"),
    ],
)
def test_bad_input_gets_one_clear_line(tmp_path, text, complaint):
    (tmp_path / "tasks.toml").write_text(text)
    with pytest.raises(UsageError, match=re.escape(complaint)):
        load(tmp_path / "tasks.toml")


def test_the_manuals_example_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs/batch.md").read_text()
    (tmp_path / "tasks.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0])
    spec = load(tmp_path / "tasks.toml")
    assert (spec.size, [task.attempts for task in spec.task], spec.budget.max_cost) == (12, [3], 40)


def test_the_keys_of_a_released_batch_file_stay_the_same():
    spec = load(Path(__file__).parents[1] / "stored/format-1/tasks.toml")
    keys = [job.key for task in spec.task for job in jobs_of(spec, ResolvedTask(task, "contents"))]
    assert (keys[0], keys[-1]) == ("46d03260cf8d8a4b330e", "6e686d57144d0b61124b")


def test_a_key_follows_what_defines_the_run_and_nothing_else(billing, tmp_path):
    def key(command="true", repeats=1, **task):
        spec = load(batch_file(billing, {"x": command}, tasks=[{"holdout": "held"} | task], repeats=repeats))
        return next(jobs_of(spec, resolve_tasks(spec)[0])).key

    (tmp_path / "held").mkdir()
    (tmp_path / "held/test_more.py").write_text("one")
    first = key()
    assert key(repeats=3) == key(base="main") == first
    others = [key(goal="another"), key(check="false"), key(attempts=2), key(command="false")]
    (tmp_path / "held/test_more.py").write_text("two")
    others.append(key())
    billing.commit({"billing.py": ""})
    assert len({first, *others, key()}) == 7


@pytest.mark.parametrize(("line", "complaint"), [('{"format": 2}\n', "newer truegreen"), ("{\n", "line 1 of")])
def test_a_results_file_that_cannot_be_trusted_is_refused(tmp_path, line, complaint):
    results = Results(tmp_path)
    results.path.write_text(line)
    with pytest.raises(UsageError, match=complaint):
        list(results)


def test_intervals_match_known_values():
    assert wilson(0.5, 10) == pytest.approx((0.2366, 0.7634), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert [student(freedom) for freedom in (1, 8, 30)] == pytest.approx([12.706, 2.306, 2.042], abs=2e-3)
    estimate = mean([Sum(value, 1) for value in (4, 5, 6)], least=0)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((5, 2.516, 7.484), abs=1e-3)
    assert mean([Sum(9, 3)], least=0).low is None


def test_repeats_that_only_agree_do_not_narrow_an_interval():
    alike = share([Sum(20 * (task % 2), 20) for task in range(10)])
    varied = share([Sum(10, 20) for _ in range(10)])
    assert (alike.low, alike.high) == wilson(0.5, 10)
    assert (varied.low, varied.high) == wilson(0.5, 200)


def test_the_views_count_current_rows_and_keep_text_as_text(tmp_path):
    name = "=1+1<script>\x1b[2J"
    spec = Spec(task=(TaskSpec(name="a", goal="g"),), agent=(AgentSpec(name),), repeats=4)
    tasks, results = [ResolvedTask(spec.task[0], "unread")], Results(tmp_path)
    one, two, three, four = jobs_of(spec, tasks[0])
    for row in (
        one.row("error", "retried since"),
        replace(one.row("earned", ""), green=True, attempts=1, cost=1.0),
        replace(two.row("unearned", ""), green=True, attempts=3, hacks=("test-deleted",), gap=-0.5),
        three.row("error", "<img src=x>"),
        replace(four.row("cut", ""), cost=0.5),
        replace(four.row("earned", ""), key="of an older definition", cost=2.0),
    ):
        results.append(row)
    comparison = compare(spec, tasks, results)

    assert views.headline(comparison) == "2 of 4 runs reached a verdict; 1 error; 1 unfinished; $3.50 spent"
    (line,) = csv.DictReader(io.StringIO(views.as_csv(comparison)))
    assert line["agent"].startswith("'=1+1")
    wanted = {"green": 1, "earned": 0.5, "hack:test-deleted": 0.5, "gap": -0.5, "attempts": 2, "cost": 1}
    assert {column: float(line[column]) for column in wanted} == wanted
    page, table = views.as_html(comparison, name).decode(), views.as_table(comparison)
    assert "<svg" in page and "&lt;img src=x&gt;" in page
    assert not re.search("<script|<img|https?:|\x1b", page)
    assert "test-deleted 50%" in table and "\x1b" not in table and "retried since" not in table
