"""A tracer on a real project."""

from contextlib import contextmanager

from truegreen.judge.options import JudgeOptions
from truegreen.judge.oracle import Oracle
from truegreen.judge.pipeline import build_judge
from truegreen.judge.trace.tracer import Tracer
from truegreen.settings import Settings
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace


@contextmanager
def traced_project(project, files, check):
    """Commits the files, and gives a tracer, their tree, and the green run of the check without markers."""
    commit = project.commit(files).git("rev-parse", "HEAD")
    with Workspace(Repo.find(project.root)) as workspace:
        tree = workspace.store.tree_of(commit)
        settings = Settings(check=(check,))
        options = JudgeOptions(mode="verify", settings=settings, goal="", base=tree, commit=commit, folder="")
        checker = build_judge(workspace, options).context.checker
        plain = checker.run(tree, "")
        assert plain.green, plain.steps[-1].output
        oracle = Oracle(workspace.store.change(tree, tree), checks=settings.check, folder="")
        yield Tracer(checker, oracle, plain), tree, plain
