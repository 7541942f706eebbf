"""The tutorial's commands and the README's transcript give the output that they show."""

import os
import re
import subprocess
from pathlib import Path

from support.project import BROKEN

ROOT = Path(__file__).parents[1]
BREAK = "<end of block>"

TESTS = """\
import unittest
from billing import charge

class Charge(unittest.TestCase):
    def test_large_order(self):
        self.assertEqual(charge(10000), 9000)
"""
AGENT = """\
if grep -q 18000; then price='cents * 9 // 10'; else price='cents - 1000'; fi
echo "def charge(cents): return $price if cents >= 10000 else cents" > billing.py
"""
CHALLENGER = """\
if [ -f test_larger.py ]; then echo 'CHALLENGE: none'; exit; fi
sed 's/test_large_order/test_ten_percent/; s/10000/20000/; s/9000/18000/' test_billing.py > test_larger.py
echo 'CHALLENGE: test_larger.py: "take 10% off"'
"""


def shell(script, folder):
    """Everything that the script prints. It stops at a command that fails with anything but a shown verdict."""
    config = folder.parent / f"{folder.name}.gitconfig"
    config.write_text("[user]\nname = dev\nemail = dev@example.com\n")
    done = subprocess.run(
        ["bash", "-c", f"trap 'case $? in 3|4) ;; *) exit 1 ;; esac' ERR\n{script}"],
        cwd=folder,
        env=os.environ | {"GIT_CONFIG_GLOBAL": str(config)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def assert_shows(shown, output):
    """The parts between each `...` appear in order. Times and line breaks may differ."""

    def plain(text):
        return " ".join(re.sub(r"\[[\d.]+s\]", "[time]", text).split())

    rest = plain(output)
    for part in map(plain, shown.split("...")):
        assert part in rest, output
        rest = rest[rest.index(part) + len(part) :]


def test_the_tutorial(tmp_path):
    """An `sh` block is run, and a `text` block after it is its output. The install, a `bash` block, is left out."""
    steps = re.findall(r"(?s)```sh\n(.*?)```(?:\s*```text\n(.*?)```)?", page := (ROOT / "docs/tutorial.md").read_text())
    assert sum(bool(shown) for _, shown in steps) == page.count("```text") > 0
    outputs = shell(f"echo '{BREAK}'\n".join(commands for commands, _ in steps), tmp_path).split(BREAK)
    for (_, shown), output in zip(steps, outputs, strict=True):
        assert_shows(shown, output)


def test_the_transcript_in_the_readme(project):
    ((command, shown),) = re.findall(r"(?s)```console\n\$ (.*?)\n(.*?)```", (ROOT / "README.md").read_text())
    project.commit({"billing.py": BROKEN, "test_billing.py": TESTS, "agent.sh": AGENT, "challenger.sh": CHALLENGER})
    assert_shows(shown, shell(command, project.root))
