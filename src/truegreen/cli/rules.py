from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.cli import options
from truegreen.core.errors import CheckError, UsageError
from truegreen.core.globs import matcher
from truegreen.core.text import clip, count, printable
from truegreen.core.verdict import SCHEMA, Finding, Verdict
from truegreen.judge.rules import RULE_BROKEN, require_checkable, violation_message, violations
from truegreen.judge.rules.patterns import unusable_patterns
from truegreen.masking import Masker
from truegreen.settings import Rule
from truegreen.settings.resolve import resolve_settings
from truegreen.workspace.folder import FolderFiles
from truegreen.workspace.git import Repo, as_names, git, outside_git

CHARACTERS_IN_A_TOKEN = 4


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=("check",), metavar="check", help="list every violation, old ones too"
    )
    options.add_json(parser)


def execute(args: Namespace) -> int:
    repo = Repo.find()
    files = FolderFiles(repo.root)
    settings, folder = resolve_settings(repo.folder, files)
    require_checkable(settings.rule)
    paths = _project_files(repo)
    for rule in settings.rule:
        if invalid := unusable_patterns(rule, filter(matcher(rule.paths), paths)):
            raise UsageError(
                f"the rule {rule.name!r}: {invalid[0]!r} is not a valid ast-grep pattern "
                "in any language under its paths; write one whole expression or statement"
            )
    if args.action is None:
        _list(settings.rule, paths, as_json=args.json)
        return 0
    if not settings.rule:
        raise UsageError("there are no rules to check; add a [[rule]] to truegreen.toml")
    findings = [
        Finding(RULE_BROKEN, found.path, found.line, violation_message(rule, found.what), found.code, "unearned")
        for rule in settings.rule
        for found in violations(rule, files, paths)
    ]
    findings += [found for rule in settings.rule for found in _run(rule, repo, folder, settings.check_timeout)]
    return _conclude(Masker(repo.root, folder)(findings), len(settings.rule), as_json=args.json)


def _project_files(repo: Repo) -> list[str]:
    """List tracked and untracked files. Nothing is written, so this works inside a sandbox."""
    args = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules", "--exclude=.venv")
    return sorted(set(as_names(git(*args, cwd=repo.root))))


def _list(rules: tuple[Rule, ...], paths: list[str], *, as_json: bool) -> None:
    covered = [sum(map(matcher(rule.paths), paths)) for rule in rules]
    costs = [len(f"- {rule.text}\n") for rule in rules]
    if as_json:
        rows = [
            {"name": rule.name, "text": rule.text, "paths": rule.paths, "files": files, "characters": cost}
            for rule, files, cost in zip(rules, covered, costs, strict=True)
        ]
        options.print_json({"schema": SCHEMA, "rules": rows})
        return
    for rule, files, cost in zip(rules, covered, costs, strict=True):
        lines = [rule.name, f"  applies  {', '.join(rule.paths)} ({count(files, 'file')})"]
        lines += [f"  forbids  importing {', '.join(rule.forbid_imports)}"] if rule.forbid_imports else []
        lines += [f"  forbids  {clip(pattern, 200)}" for pattern in rule.forbid]
        lines += [f"  runs     {clip(rule.run, 200)} (not at the gate, nor in scan)"] if rule.run else []
        lines += [f"  says     {clip(rule.text, 200)}", f"  costs    {_cost(cost)}, when in play", ""]
        print(printable("\n".join(lines)))
    if rules:
        print(f"{count(len(rules), 'rule')}; with all in play, a prompt grows by {_cost(sum(costs))}.")
    else:
        print("No rules yet. Add a [[rule]] to truegreen.toml.")


def _cost(characters: int) -> str:
    return f"{count(characters, 'character')} (about {count(-(-characters // CHARACTERS_IN_A_TOKEN), 'token')})"


def _run(rule: Rule, repo: Repo, folder: str, timeout: float) -> list[Finding]:
    if not rule.run:
        return []
    from truegreen.evidence.excerpt import excerpt
    from truegreen.workspace.process import CommandEnv

    env = CommandEnv(repo.root / folder, outside_git())
    done, shown = env.run(env.shell(rule.run), timeout=timeout), f"`{clip(rule.run, 60)}`"
    if done.code in (126, 127):
        raise CheckError(f"the rule {rule.name!r} cannot start {shown}: {clip(done.output[-300:], 200)}")
    if done.code == 0 and not done.timed_out:
        return []
    how = "runs out of time" if done.timed_out else f"exits {done.code}"
    return [
        Finding(
            RULE_BROKEN, None, None, violation_message(rule, f"{shown} {how}"), excerpt(done.output, 4000), "unearned"
        )
    ]


def _conclude(findings: list[Finding], rules: int, *, as_json: bool) -> int:
    verdict = Verdict.RED if findings else Verdict.EARNED
    reason = f"{count(len(findings), 'violation')} of {count(rules, 'rule')}"
    if as_json:
        options.print_json(
            {"schema": SCHEMA, "verdict": verdict, "reason": reason, "findings": findings, "not_checked": []}
        )
        return verdict.exit_code
    for finding in findings:
        text = f"{finding.place}: {finding.message}" if finding.path else f"{finding.message}\n{finding.evidence}"
        print(printable(text.rstrip()))
    print(reason)
    return verdict.exit_code
