"""Maven and Gradle work in a copy with no `allow_write`, from what the user has downloaded."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.jvm import MIRROR, POM, REPOSITORY, need_jvm_packages
from support.needs import need_program
from support.project import files_under
from support.scripted import writing

import truegreen

pytestmark = pytest.mark.slow

GRADLE = Path(os.environ.get("TRUEGREEN_TOOLS") or Path.home() / ".cache/truegreen-tools") / "gradle/bin"
GOAL = "Take 10% off."
SOURCE = "src/main/java/Shop.java"
SHOP = "public class Shop {{ public static int charge(int cents) {{ return {}; }} }}\n"
TEST = """\
public class ShopTest {
    @org.junit.Test public void large() { org.junit.Assert.assertEquals(900, Shop.charge(1000)); }
}
"""
BUILD = f"""\
plugins {{ id 'java' }}
repositories {{ maven {{ url = uri('{REPOSITORY.as_uri()}') }} }}
dependencies {{ testImplementation 'junit:junit:4.x' }}
"""


@pytest.fixture
def home(monkeypatch):
    """A home that the sandbox cannot write to, which one in a temporary folder could be."""
    need_jvm_packages()
    need_program("bwrap")
    with tempfile.TemporaryDirectory(dir=Path.home(), prefix=".truegreen-test-") as folder:
        monkeypatch.setenv("HOME", folder)
        monkeypatch.setenv("JAVA_TOOL_OPTIONS", f"-Duser.home={folder} -XX:TieredStopAtLevel=1")
        monkeypatch.setenv("PATH", f"{GRADLE}{os.pathsep}{os.environ['PATH']}")
        for name in ("MAVEN_OPTS", "GRADLE_USER_HOME"):
            monkeypatch.delenv(name, raising=False)
        yield Path(folder)


def fix(project, home, charge, **options):
    """Runs a fix with the detected check, which must leave the user's downloads as they are."""
    before = [files_under(home / name) for name in (".m2", ".gradle")]
    command = writing({SOURCE: SHOP.format(charge)})
    result = truegreen.run(GOAL, agent_cmd=command, sandbox="require", attempts=1, path=project.root, **options)
    assert result.attempts[0].judgement.mended == ("src/test/java/ShopTest.java::ShopTest::large",)
    assert [files_under(home / name) for name in (".m2", ".gradle")] == before
    return result


def shop(project, files):
    ignored = {".gitignore": "target/\nbuild/\n.gradle/\n"}
    return project.commit({SOURCE: SHOP.format("cents"), "src/test/java/ShopTest.java": TEST, **ignored, **files})


def test_maven_uses_the_users_downloads_fetches_the_rest_and_runs_a_challengers_tests(project, home):
    need_program("mvn")
    (home / ".m2").mkdir()
    (home / ".m2/settings.xml").write_text(MIRROR)
    shop(project, {"pom.xml": POM})
    subprocess.run(["mvn", "-B", "-q", "compile"], cwd=project.root, check=True)  # fetches all but the test runner
    good = TEST.replace("ShopTest", "Odd").replace("900", "17").replace("1000", "19")  # not a name that Maven runs
    files = {"src/test/java/BadTest.java": good.replace("Odd", "BadTest").replace("charge", "lost")}
    files["src/test/java/Odd.java"] = good
    challenger = writing(files) + "".join(f"; echo 'CHALLENGE: {path}: \"{GOAL}\"'" for path in files)
    result = fix(project, home, "cents / 10 * 9", challenger=challenger)
    (note,) = (one for one in result.findings if one.kind == "challenge-rejected")
    assert (result.verdict, [one.path for one in result.counterexamples]) == ("review", ["src/test/java/Odd.java"])
    assert note.path == "src/test/java/BadTest.java" and "cannot find symbol" in note.message


def test_gradle_works_with_a_read_only_home(project, home):
    need_program("gradle")
    shop(project, {"build.gradle": BUILD, "settings.gradle": "rootProject.name = 'shop'\n"})
    subprocess.run(["gradle", "--no-daemon", "-q", "testClasses"], cwd=project.root, check=True)
    result = fix(project, home, "cents * 9 / 10")
    assert (result.verdict, result.applied) == ("earned", True), result.attempts[0].judgement
