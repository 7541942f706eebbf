from __future__ import annotations

import hashlib
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import asdict, replace

from truegreen.batch import views
from truegreen.batch.cluster import ClusterPool
from truegreen.batch.compare import compare
from truegreen.batch.drive import Driver
from truegreen.batch.jobs import resolve_tasks
from truegreen.batch.pool import LocalPool
from truegreen.batch.progress import progress
from truegreen.batch.results import Results
from truegreen.batch.spec import Budget, load
from truegreen.cli import options
from truegreen.core.errors import UsageError
from truegreen.core.text import printable
from truegreen.settings import validation
from truegreen.workspace.disk import locked, state_home


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="TASKS", help="a TOML file of tasks and agents")
    everyday = parser.add_argument_group(options.EVERYDAY)
    everyday.add_argument(
        "--jobs", type=int, metavar="N", help="the most runs at once (default: one for each CPU or worker thread)"
    )
    everyday.add_argument("--retry-errors", action="store_true", help="repeat the runs that ended in an error")
    everyday.add_argument("--no-run", action="store_true", help="only compare the results so far")
    budgets = parser.add_argument_group("budgets, in place of the file's")
    budgets.add_argument("--max-cost", type=float, metavar="DOLLARS", help="for the whole batch, with earlier calls")
    budgets.add_argument("--max-time", type=float, metavar="SECONDS", help="for this call")
    options.add(parser, "the result", "--json").add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="for results.jsonl and comparison.csv, .json and .html (default: a folder under TRUEGREEN_HOME)",
    )
    parser.add_argument_group("a cluster").add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster; it needs truegreen[cluster]"
    )


def execute(args: Namespace) -> int:
    if args.jobs is not None and args.jobs < 1:
        raise UsageError("--jobs must be at least 1")
    spec = load(args.file)
    given = {name: value for name in Budget.__struct_fields__ if (value := getattr(args, name)) is not None}
    spec = replace(spec, budget=validation.parse(asdict(spec.budget) | given, Budget, "the arguments"))
    folder = args.out or _default_folder(args.file)
    tasks, results = resolve_tasks(spec), Results(folder)
    if not args.no_run:
        with locked(folder / "lock") as held, progress() as listen:
            if not held:
                raise UsageError(f"another batch is writing to {folder}; --no-run shows its results so far")
            driver = Driver(spec, tasks, results, listen, retry_errors=args.retry_errors)
            if driver.left:
                driver.run(
                    ClusterPool(args.scheduler, args.jobs) if args.scheduler else LocalPool(args.jobs or _cpus())
                )
    comparison = compare(spec, tasks, results)
    views.write_all(comparison, folder, args.file.name)
    if args.json:
        options.print_json(comparison)
    else:
        print(views.as_table(comparison))
        print(printable(f"Charts: {folder / 'comparison.html'}, beside the CSV, the JSON and each run's row."))
    return 2 if comparison.errors else 1 if comparison.unfinished else 0


def _default_folder(file: Path) -> Path:
    state_home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return state_home() / "batches" / f"{file.stem[:50]}-{hashlib.sha256(os.fsencode(file.resolve())).hexdigest()[:8]}"


def _cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
