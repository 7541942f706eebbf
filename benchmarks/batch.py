"""Scripted runs one at a time against two Dask workers on loopback, and the client's peak memory as a batch grows."""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from common import TRUEGREEN, as_a_user, commit

TASKS = """\
repeats = {runs}

[[task]]
name = "discount"
repo = "billing"
goal = "charge() must take 10% off"
check = 'python -S -c "from billing import charge; assert charge(10000) == 9000"'

[[agent]]
name = "scripted"
cmd = "echo 'def charge(cents): return cents * 9 // 10' > billing.py"
"""


@contextlib.contextmanager
def cluster(folder: Path) -> Iterator[str]:
    from distributed import Client

    card = ["--scheduler-file", str(folder / "scheduler.json")]
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    programs = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    with contextlib.ExitStack() as stack:
        for program, *args in programs:
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *card, *loopback, *args]
            stack.callback(stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)).kill)
        with Client(scheduler_file=card[1], timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address


def measure(folder: Path, runs: int, *flags: str) -> tuple[float, float]:
    """Seconds, and the client's own peak resident memory in MiB, sampled ten times a second."""
    (folder / "tasks.toml").write_text(TASKS.format(runs=runs))
    command = [TRUEGREEN, "batch", "tasks.toml", "--out", tempfile.mkdtemp(dir=folder), "--json", *flags]
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as client:
        while client.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, client.memory_info().rss)
            time.sleep(0.1)
        output = client.stdout.read()
    if client.returncode or json.loads(output)["groups"][0]["verdicts"]["earned"] != runs:
        sys.exit(f"not every run was earned: {output.decode()}")
    return time.perf_counter() - started, peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", type=int, default=200, metavar="N", help="runs to time (200); 0 skips this")
    parser.add_argument("--memory", type=int, nargs="*", default=[200, 2000], metavar="N", help="sizes (200 2000)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        as_a_user(folder)
        commit(folder / "billing", {"billing.py": "def charge(cents): return cents\n"})
        measure(folder, 1)  # fills the caches
        serial = measure(folder, args.speed, "--jobs", "1")[0] if args.speed else 0
        if serial:
            print(f"{args.speed} runs, one at a time: {serial:.1f} s", flush=True)
        with cluster(folder) as address:
            for runs in sorted({args.speed, *args.memory} - {0}):
                seconds, peak = measure(folder, runs, "--scheduler", address)
                ratio = f" ({seconds / serial:.2f} of serial)" if runs == args.speed else ""
                print(
                    f"{runs} runs, two workers: {seconds:.1f} s{ratio}; the client's peak: {peak:.1f} MiB", flush=True
                )


if __name__ == "__main__":
    main()
