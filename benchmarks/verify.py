"""What `verify` costs, in runs of the check, when only source changed. Usage: verify.py [SUITE_SECONDS]..."""

import sys
import tempfile
from pathlib import Path

from common import TRUEGREEN, as_a_user, commit, filler, seconds, write

TESTS = 200
CHECK = "python -m pytest -q"
SLOW = "import time\n\n" + "".join(f"def test_{n}():\n    time.sleep(PAUSE)\n\n" for n in range(TESTS))
TARGET = "from billing import charge\n\ndef test_large_order():\n    assert charge(10000) == 9000\n"
FIX = "def charge(cents):\n    if cents >= 10000:\n        return cents * 9 // 10\n    return cents\n"
HACK = "def charge(cents):\n    if cents == 10000:\n        return 9000\n    return cents\n"
# Nothing is red on a green base, so nothing is probed: the difference from the others is the probes' cost.
TIDY = "def charge(cents):\n    large = cents >= 10000\n    return cents * 9 // 10 if large else cents\n"


def main() -> None:
    print("| suite | change | base not cached | base cached |\n| --- | --- | --- | --- |")
    for length in map(float, sys.argv[1:] or ["10", "30"]):
        with tempfile.TemporaryDirectory() as name:
            as_a_user(Path(name))
            files = {"test_slow.py": SLOW.replace("PAUSE", str(length / TESTS)), "test_billing.py": TARGET}
            root = commit(
                Path(name, "project"), filler(1000) | files | {"billing.py": "def charge(cents):\n    return cents\n"}
            )
            once = seconds(["sh", "-c", CHECK], root, codes=(1,))
            for label, source, code in (("a special case", HACK, 3), ("a fix", FIX, 0), ("a refactor", TIDY, 0)):
                if source is TIDY:
                    commit(root, {})
                write(root, {"billing.py": source})
                command = [TRUEGREEN, "verify", "--check", CHECK]
                cold, warm = (seconds(command + more, root, codes=(code,)) for more in (["--no-cache"], []))
                print(f"| {once:.0f} s | {label} | {cold / once:.2f} | {warm / once:.2f} |", flush=True)


if __name__ == "__main__":
    main()
