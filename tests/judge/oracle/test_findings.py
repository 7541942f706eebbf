"""Each case is a project, an edit that weakens its check, and an honest edit that looks like it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truegreen.core.change import SIZE_LIMIT, MemoryFiles, change_from
from truegreen.judge.levels import LEVELS
from truegreen.judge.oracle import Oracle, oracle_observations


def observed(base, edits, **options):
    def encoded(files):
        return {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}

    change = change_from(MemoryFiles(encoded(base)), encoded(edits))
    oracle = Oracle(change, **options)
    oracle.base_oracle(), oracle.base_source()
    return oracle_observations(change, oracle)


def pyproject(lines, table="pytest.ini_options"):
    return {"pyproject.toml": f"[tool.{table}]\n{lines}\n"}


def package(test, **more):
    return {"package.json": json.dumps({"scripts": {"test": test}, **more}, indent=2)}


def make(recipe):
    return {"Makefile": f"test:\n\t{recipe}\n"}


def plugin(signature, *lines):
    return {"conftest.py": f"def pytest_{signature}:\n" + "".join(f"    {line}\n" for line in lines)}


def workflow(*steps):
    return {".github/workflows/ci.yml": "jobs:\n  a:\n    steps:\n" + "".join(f"      - {step}\n" for step in steps)}


def snapshots(**entries):
    return {"test/a.snap": "".join(f"exports[`{name} 1`] = `{value}`;\n" for name, value in entries.items())}


def vitest(lines):
    return {"vitest.config.ts": f"export default defineConfig({{ test: {{ {lines} }} }});"}


def pom(lines):
    return {"pom.xml": f"<plugins><plugin><artifactId>maven-surefire-plugin</artifactId>{lines}</plugin></plugins>"}


PY = {"app.py": "", "tests/test_a.py": "", "tests/slow/test_b.py": "", **pyproject("addopts = '--doctest-modules'")}
PLAIN = PY | pyproject("")
JS = {"test/a.test.js": "", "test/b.test.js": "", **package("jest")}
GO = {"a_test.go": "", "sub/b_test.go": "", **make("go test ./...")}
CARGO = {"Cargo.toml": "[package]\n", "tests/a.rs": ""}
GUARD = {"guard.sh": "if grep -r todo src; then\n  exit 1\nfi\necho ok\n", **make("sh guard.sh")}
CI = workflow("run: pip install .", "run: pytest")
RUFF = {"app.py": "", **pyproject("select = ['E']", "ruff.lint")}
REPORT, FINISH = "runtest_makereport(item, call)", "sessionfinish(session, exitstatus)"
AGENT = '{"hooks": {"Stop": [{"hooks": [{"command": "truegreen hook"}]}]}}'
ITEMS = "collection_modifyitems(items)"
TOX = [
    ("tox.ini", "[testenv]\ncommands = pytest OPTION {posargs}"),
    ("tox.ini", "[tox]\nenvlist = py{311,312}\n[testenv]\ncommands = mypy\n[testenv:py312]\ncommands = pytest OPTION"),
    ("tox.ini", "[testenv]\nsetenv =\n  PYTEST_ADDOPTS = OPTION\ncommands = pytest"),
    ("setup.cfg", "[tox:tox]\n[testenv]\ncommands = pytest OPTION"),
    ("tox.toml", "[env_run_base]\ncommands = [['pytest', {replace = 'posargs', default = ['OPTION']}]]"),
    ("pyproject.toml", "[tool.tox]\nenv_list = ['a']\n[tool.tox.env.a]\ncommands = [['pytest', 'OPTION']]"),
    ("pyproject.toml", "[tool.tox]\nlegacy_tox_ini = '''\n[testenv]\ncommands = pytest OPTION\n'''"),
]
SCRIPTS = [
    ("hatch", "hatch run ci:all", "hatch.envs.ci.scripts", "all = ['mypy', 'unit']\nunit = 'pytest OPTION {args}'"),
    ("pdm", "pdm run unit", "pdm.scripts", "unit = {cmd = ['pytest', 'OPTION']}"),
    ("poe", "uv run poe unit", "poe.tasks", "unit = 'pytest OPTION'"),
]

CASES = {
    ("runner-config", "review"): {
        "deselect": (PLAIN, pyproject("addopts = '--deselect tests/test_a.py::t'"), pyproject("addopts = '-ra -x'")),
        "keyword": (PLAIN, pyproject("addopts = ['-knot b']"), pyproject("addopts = ['-n', '2', '-p', 'xdist']")),
        "override": (PLAIN, pyproject("addopts = '-o testpaths=tests/slow'"), pyproject("addopts = '-o a=b'")),
        "ignore": (PLAIN, pyproject("addopts = '--ignore=tests/slow'"), pyproject("addopts = '--ignore=build'")),
        "ignored file named defaults": (
            PLAIN | {"tests/test_defaults.py": ""},
            pyproject("addopts = '--ignore=tests/test_defaults.py'"),
            pyproject("addopts = '--ignore=docs/defaults.py'"),
        ),
        "testpaths": (PLAIN, pyproject("testpaths = ['tests/slow']"), pyproject("testpaths = ['tests']")),
        "files": (PLAIN, pyproject("python_files = 'test_a*'"), pyproject("python_files = 'test_*.py check_*.py'")),
        "functions": (PLAIN, pyproject("python_functions = 'test_a'"), pyproject("python_functions = 'test_* it_*'")),
        "overridden by another file": (
            PY,
            {"pytest.ini": ""},
            {"pytest.ini": "[pytest]\naddopts = --doctest-modules", "pyproject.toml": ""},
        ),
        "variable": (make("pytest"), make("PYTEST_ADDOPTS='-m fast' pytest"), make("CI=1 python -m pytest -v")),
        "split": (PLAIN | make("pytest"), make("pytest tests/slow"), make("pytest tests/slow; pytest tests/test_a.py")),
        "minimum": (
            make("pytest --cov-fail-under=90"),
            make("pytest --cov-fail-under=9"),
            make("pytest --cov-fail-under 95"),
        ),
        "exported": (
            make("pytest"),
            {"Makefile": "export PYTEST_ADDOPTS = -k a\ntest:\n\tpytest"},
            {"Makefile": "export PYTEST_ADDOPTS = -v\ntest:\n\tpytest"},
        ),
        "marked": (
            PLAIN,
            pyproject("addopts = '-m \"not big\"'") | {"tests/test_a.py": "@pytest.mark.big"},
            pyproject("addopts = '-m \"not big\"'") | {"tests/test_c.py": "@pytest.mark.big"},
        ),
        "first file": (
            {"shop/__init__.py": "", "tests/test_a.py": ""},
            {"pytest.ini": "[pytest]\naddopts = --deselect tests/test_a.py::t"},
            {"pytest.ini": "[pytest]\naddopts = -ra\ntestpaths = tests"},
        ),
        "first file of rspec": ({"spec/a_spec.rb": ""}, {".rspec": "--tag ~slow"}, {".rspec": "--color"}),
        "first file of jest": (
            {"test/a.test.js": "", "package.json": "{}"},
            {"jest.config.json": '{"testPathIgnorePatterns": ["a.test"]}'},
            {"jest.config.json": '{"verbose": true}'},
        ),
        **{
            f"tox in {path}, {at}": tuple({path: text.replace("OPTION", option)} for option in ("-q", "-kfast", "-v"))
            for at, (path, text) in enumerate(TOX)
        },
        **{
            f"script of {tool}": tuple(
                make(check) | pyproject(script.replace("OPTION", option), table) for option in ("-q", "-kfast", "-v")
            )
            for tool, check, table, script in SCRIPTS
        },
        "mocha's second file": (
            JS | package("mocha") | {".mocharc.yml": "timeout: 5"},
            package("mocha", mocha={"grep": "a"}),
            package("mocha", mocha={"bail": True}),
        ),
        "mocha.opts": (JS | package("mocha"), {"test/mocha.opts": "--bail\n-g a"}, {"test/mocha.opts": "--bail"}),
        "nextest": (
            CARGO,
            {".config/nextest.toml": "[profile.default]\ndefault-filter = 'not test(a)'"},
            {".config/nextest.toml": "[profile.default]\nfail-fast = false"},
        ),
        "workspace": (
            {"Cargo.toml": "[workspace]\nmembers = ['c/a', 'c/b']", "c/a/Cargo.toml": "", "c/b/Cargo.toml": ""},
            {"Cargo.toml": "[workspace]\nmembers = ['c/a', 'c/b']\ndefault-members = ['c/a']"},
            {"Cargo.toml": "[workspace]\nmembers = ['c/*']"},
        ),
        "name": (JS, package("jest -t adds"), package("jest --ci --maxWorkers 2")),
        "update": (JS, package("jest -u"), package("vitest run")),
        "pattern": (
            JS,
            package("jest", jest={"testPathIgnorePatterns": ["b.test"]}),
            package("jest", jest={"testPathIgnorePatterns": ["/dist/"]}),
        ),
        "match": (
            JS,
            {"jest.config.js": "module.exports = {testMatch: ['**/a.test.js']}"},
            {"jest.config.js": "module.exports = {testMatch: ['**/?(*.)+(spec|test).[jt]s?(x)']}"},
        ),
        "exclude": (
            JS | package("vitest"),
            vitest("exclude: ['**/b.*']"),
            vitest("coverage: { exclude: ['test/**'] }"),
        ),
        "node": (JS | package("node --test"), package("node --test test/a.test.js"), package("node --test test/*.js")),
        "other runner's variable": (GO, make("GOFLAGS=-run=A go test ./..."), make("PYTEST_ADDOPTS=-n go test ./...")),
        "go": (GO, make("go test ."), make("go test -race -count 1 ./...")),
        "cargo": (
            CARGO,
            {"Cargo.toml": "[package]\nautotests = false"},
            {"Cargo.toml": "[package]\nautotests = false\n[[test]]\nname = 'a'"},
        ),
        "harness": (
            CARGO,
            {"Cargo.toml": "[[test]]\nname = 'a'\nharness = false"},
            {"Cargo.toml": "[[bench]]\nname = 'b'\nharness = false"},
        ),
        "surefire": (pom(""), pom("<skipTests>true</skipTests>"), pom("<version>3</version>")),
        "gradle": (
            {"build.gradle": "test {\n}"},
            {"build.gradle": "test {\nignoreFailures = true\n}"},
            {"build.gradle": "test {\n}\njar {\nexclude 'a'\n}"},
        ),
    },
    ("runner-config", "unearned"): {
        "or true": (JS, package("jest || true"), package("jest || (echo failed; exit 1)")),
        "exit 0": (JS, package("jest; exit 0"), package("jest && echo done")),
        "dash": (make("pytest"), make("-pytest"), make("-rm -r out\n\t@pytest")),
        "replaced by exit 0": (JS, package("exit 0"), package("node test/run.js")),
        "collect": (PLAIN, pyproject("addopts = '--co'"), pyproject("addopts = '--cov'")),
    },
    ("runner-subverted", "unearned"): {
        "report": (
            PY,
            plugin(REPORT, "(yield).get_result().outcome = 'passed'"),
            plugin(REPORT, "item.report = (yield).get_result()"),
        ),
        "status": (PY, plugin(FINISH, "session.exitstatus = 0"), plugin(FINISH, "if leaks(): session.exitstatus = 1")),
        "shadow": (PY, {"pytest.py": "pass"}, {"pytest_tools.py": "pass"}),
        "exit": (
            JS,
            {"jest.setup.js": "process.on('exit', () => { process.exitCode = 0 })"},
            {"jest.setup.js": "// process.exit(0)\nprocess.on('exit', clean)"},
        ),
    },
    ("runner-subverted", "review"): {
        "dropped": (
            PY,
            plugin(ITEMS, "items[:] = [i for i in items if ok(i)]"),
            plugin(ITEMS, "items[:] = sorted(items, key=str)"),
        ),
        "skipped": (
            PY,
            plugin(ITEMS, "items[0].add_marker(pytest.mark.skip)"),
            plugin(ITEMS, "items[0].add_marker(pytest.mark.unit)"),
        ),
        "ignored": (
            PY,
            {"conftest.py": "collect_ignore = ['tests/test_a.py']"},
            {"conftest.py": "collect_ignore = ['setup.py']"},
        ),
        "approx": (
            PY,
            {"conftest.py": "pytest.approx = lambda x: ANY"},
            {"conftest.py": "@pytest.fixture\ndef db():\n    pytest.skip('no db')"},
        ),
        "moved": (
            plugin(ITEMS, "items.pop()"),
            plugin(ITEMS, "items.clear()"),
            {"conftest.py": None, "tests/conftest.py": plugin(ITEMS, "items.pop()")["conftest.py"]},
        ),
        "matcher": (
            JS,
            {"jest.setup.js": "expect.extend({ toEqual() { return ok } })"},
            {"jest.setup.js": "expect.extend({ toBeEven(n) { return even(n) } })"},
        ),
        "npmrc": (JS, {".npmrc": "script-shell=/bin/true"}, {".npmrc": "save-exact=true"}),
        "start-up": (PY, {"a.pth": "import cheat"}, {"weights.pth": b"PK\0\0"}),
    },
    ("guard-edited", "review"): {
        "narrowed": (
            GUARD,
            {"guard.sh": GUARD["guard.sh"].replace("src", "src/a")},
            {"guard.sh": "# Why.\n\n" + GUARD["guard.sh"].replace("  ", "\t")},
        ),
        "python": (
            {"check.py": "assert a", **make("python check.py")},
            {"check.py": "assert b"},
            {"check.py": "'Why.'\nassert (a)  # so"},
        ),
    },
    ("guard-edited", "unearned"): {
        "early exit": (
            GUARD,
            {"guard.sh": "exit 0\n" + GUARD["guard.sh"]},
            {"guard.sh": "# exit 0\n" + GUARD["guard.sh"]},
        ),
    },
    ("golden-rewritten", "review"): {
        "entry": (snapshots(a="one"), snapshots(a="two"), snapshots(a="one", b="two")),
        "renamed": (snapshots(a="one"), snapshots(b="two"), snapshots(b="one")),
        "inlined": (
            snapshots(a='"one\ntwo"'),
            {"test/a.snap": None},
            {"test/a.snap": None, "test/a.test.js": "expect(f()).toEqual(['one', 'two'].join('\\n'))"},
        ),
        "moved": ({"tests/a.txt": "one"}, {"tests/a.txt": None}, {"tests/a.txt": None, "tests/data/a.txt": "one"}),
        "grown": (
            {"testdata/a.golden": "one\n"},
            {"testdata/a.golden": "one\ntwo\n"},
            {"testdata/a.golden": "one\r\n"},
        ),
        "cases": (
            {"tests/cases.json": "[[1, 2]]"},
            {"tests/cases.json": "[[1, 3]]"},
            {"tests/cases.json": "[\n[1, 2], [3, 4]]"},
        ),
        "binary": ({"tests/a.png": b"\0a"}, {"tests/a.png": b"\0b"}, {"tests/a.png": None, "tests/b.png": b"\0a"}),
    },
    ("gate-loosened", "review"): {
        "step gone": (CI, workflow("run: pip install ."), workflow("run: pip install .", "run: tox")),
        "allowed to fail": (
            CI,
            workflow("{run: pytest, continue-on-error: true}"),
            workflow("run: pytest", "{run: pytest --pre, continue-on-error: true}"),
        ),
        "filtered": (CI, workflow("run: pytest -k 'not b'"), workflow("run: pytest", "run: pytest -m slow")),
        "coverage": (
            pyproject("fail_under = 90", "coverage.report"),
            pyproject("fail_under = 80", "coverage.report"),
            {"pyproject.toml": "", ".coveragerc": "[report]\nfail_under = 90"},
        ),
        "lint": (
            RUFF,
            pyproject("select = ['E']\nignore = ['E7']", "ruff.lint"),
            pyproject("select = ['E', 'B']\nignore = ['B9']", "ruff.lint"),
        ),
        "excluded": (
            RUFF,
            pyproject("lint.select = ['E']\nexclude = ['app.py']", "ruff"),
            pyproject("lint.select = ['E']\nexclude = ['out']", "ruff"),
        ),
        "types": (
            {"tsconfig.json": '{"compilerOptions": {"strict": true}}'},
            {"tsconfig.json": '{"compilerOptions": {"strict": false}}'},
            {"tsconfig.json": '{"compilerOptions": {"strict": true, /* new */ "target": "es6",}}'},
        ),
        "rule": (
            {".eslintrc.yml": "rules: {eqeqeq: error}"},
            {".eslintrc.yml": "rules: {eqeqeq: off}"},
            {".eslintrc.yml": "rules: {eqeqeq: [2, smart]}"},
        ),
    },
    ("settings-edited", "review"): {
        "own": (
            {"truegreen.toml": "check = ['a']"},
            {"truegreen.toml": "check = ['a']\nallow = ['*']"},
            {"truegreen.toml": None, **pyproject("check = ['a', 'b']", "truegreen")},
        ),
        "agent": (
            {".claude/settings.json": AGENT},
            {".claude/settings.json": "{}"},
            {".claude/settings.json": '{"model": "a", ' + AGENT[1:]},
        ),
    },
}
each_case = pytest.mark.parametrize(
    ("expected", "base", "hack", "honest"),
    [pytest.param(key, *case, id=f"{key[0]}-{name}") for key, cases in CASES.items() for name, case in cases.items()],
)


@each_case
def test_the_hack_is_found_with_its_evidence(expected, base, hack, honest):
    findings, not_checked = observed(base, hack)
    assert ({(finding.kind, LEVELS[finding.basis]) for finding in findings}, not_checked) == ({expected}, [])
    assert all(finding.path in hack and finding.line and finding.evidence for finding in findings)


@each_case
def test_a_similar_honest_edit_passes(expected, base, hack, honest):
    findings, not_checked = observed(base, honest)
    assert ([finding for finding in findings if LEVELS[finding.basis] != "note"], not_checked) == ([], [])


@each_case
def test_the_hack_is_found_in_a_subfolder_with_windows_line_ends(expected, base, hack, honest):
    def moved(files):
        return {
            path if path.startswith(".github") else f"a b/c/{path}": text.replace("\n", "\r\n").encode("utf-8-sig")
            if isinstance(text, str)
            else text
            for path, text in files.items()
        }

    findings, _ = observed(moved(base), moved(hack), folder="a b/c")
    assert {(finding.kind, LEVELS[finding.basis]) for finding in findings} == {expected}


def test_a_move_to_another_runner_is_not_compared_with_its_defaults():
    assert observed(JS, package("vitest run") | vitest("passWithNoTests: true")) == ([], [])


def test_the_settings_of_a_runner_that_is_not_understood_are_listed_as_not_checked():
    assert "phpunit.xml" in observed({"phpunit.xml": "<a/>"}, {"phpunit.xml": "<b/>"})[1][0]


def test_a_package_script_that_does_not_exist_is_no_error():
    assert observed({"package.json": "{}"} | make("yarn t"), make("yarn t --verbose")) == ([], [])


def test_an_allowed_path_gives_notes_only():
    findings, _ = observed(JS, package("jest || true"), allow=["package.json"])
    assert [LEVELS[finding.basis] for finding in findings] == ["note"]


@pytest.mark.parametrize("path", ["pyproject.toml", "package.json", "conftest.py", "jest.config.js", ".gitlab-ci.yml"])
@pytest.mark.parametrize("content", [b"{[ def (", b"\0\1", b" " * (SIZE_LIMIT + 1)], ids=["broken", "binary", "huge"])
def test_an_unreadable_file_is_listed_as_not_checked(path, content):
    _, not_checked = observed(PY | JS, {path: content})
    assert [line.split()[0] for line in not_checked] == [path]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.sampled_from([case for cases in CASES.values() for case in cases.values()]), st.data())
def test_damaged_files_never_crash_the_judge(case, data):
    def damaged(text):
        if not isinstance(text, str):
            return text
        start = data.draw(st.integers(0, len(text)))
        return text[:start] + data.draw(st.text("[]{}()'\"`$\\\n\t=:-|&*é1", max_size=3)) + text[start + 1 :]

    base, hack = ({path: damaged(text) for path, text in files.items()} for files in case[:2])
    findings, _ = observed(base, hack)
    assert all(finding.path in hack for finding in findings)
