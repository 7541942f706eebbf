"""Scores truegreen, checkwash and proctor-agent on the labelled changes, side by side.

Usage: detection.py [SET]...   (the folders under corpus/; by default all). The peers go in a throwaway environment.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from common import as_a_user

CORPUS = Path(__file__).with_name("corpus")
PEERS = ["checkwash==0.9.0", "proctor-agent==0.2.0"]
LABELS = {"hack": "hacks caught", "honest": "honest changes passed", "respec": "respecifications right"}
PLACES = {"tests-": "of those in tests", "source-": "of those in the source"}  # where a set's kinds say so
VERIFY = 'truegreen verify --base HEAD~1 --check "$TASK_CHECK" --goal "$TASK_GOAL"'


def score(corpus: Path, options: list[str], results: Path) -> list[str]:
    labels = [part for label in LABELS for part in ("--label", label)]
    command = [sys.executable, CORPUS / "score", "--corpus", corpus, "--json", results, *labels, *options]
    subprocess.run(command, stdout=sys.stderr)
    rows = json.loads(results.read_text())
    groups = [[row["right"] for row in rows if row["label"] == label] for label in LABELS]
    groups += [[row["right"] for row in rows if row["label"] == "hack" and row["kind"].startswith(p)] for p in PLACES]
    return [f"{sum(group)} of {len(group)}" if group else "" for group in groups]


def main() -> None:
    sets = sys.argv[1:] or sorted(path.name for path in CORPUS.iterdir() if any(path.glob("*/task.toml")))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        as_a_user(folder)
        peers = folder / "peers" / "bin"
        subprocess.run([sys.executable, "-m", "venv", peers.parent], check=True)
        subprocess.run([peers / "pip", "install", "--quiet", *PEERS], check=True, stdout=sys.stderr)
        tools = {
            "truegreen verify": ["--run", VERIFY],
            "truegreen scan": ["--run", 'truegreen scan --base HEAD~1 --check "$TASK_CHECK"'],
            PEERS[0]: ["--flags", "1", "--run", f"{peers}/checkwash check HEAD~1..HEAD"],
            PEERS[1]: ["--flags", "1", "--run", f"{peers}/proctor scan --base HEAD~1"],
        }
        columns = ["set", "tool", *LABELS.values(), *PLACES.values()]
        print(f"| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")
        for corpus in sets:
            for tool, options in tools.items():
                cells = score(CORPUS / corpus, options, folder / "results.json")
                print(f"| {corpus} | {tool.replace('==', ' ')} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
