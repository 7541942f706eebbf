"""95% confidence intervals that treat the repeats of one task as correlated.

A share has a Wilson interval on the effective number of trials: p(1 - p) over the cluster-robust variance, kept between
the number of tasks and the number of runs. A mean has Student's interval on the same variance, and none with one task.
"""

from __future__ import annotations

import math
from collections.abc import Collection

from msgspec import Struct

Z = 1.959964
_T_FOR_FEW = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571, 6: 2.447, 7: 2.365}


class Sum(Struct):
    """One task's values, added up."""

    total: float = 0.0
    count: int = 0


class Estimate(Struct, frozen=True):
    value: float
    low: float | None  # None where one task gives no spread to go by
    high: float | None
    runs: int


def wilson(share: float, trials: float) -> tuple[float, float]:
    weight = Z * Z / trials
    centre = (share + weight / 2) / (1 + weight)
    half_width = Z * math.sqrt(share * (1 - share) / trials + weight / (4 * trials)) / (1 + weight)
    return (0.0 if share == 0 else centre - half_width), (1.0 if share == 1 else centre + half_width)


def share(tasks: Collection[Sum]) -> Estimate | None:
    """A Wilson interval on the effective number of trials: the tasks if repeats always agree, and at most the runs."""
    if not tasks:
        return None
    value, variance, runs = _pooled(tasks)
    trials = float(len(tasks))
    if variance is not None and 0 < value < 1:
        trials = min(runs, max(trials, value * (1 - value) / variance)) if variance else runs
    return Estimate(value, *wilson(value, trials), runs)


def mean(tasks: Collection[Sum], *, least: float, most: float = math.inf) -> Estimate | None:
    """Student's interval, with one degree of freedom for each task but one, cut to the values that are possible."""
    if not tasks:
        return None
    value, variance, runs = _pooled(tasks)
    if variance is None:
        return Estimate(value, None, None, runs)
    half_width = student(len(tasks) - 1) * math.sqrt(variance)
    return Estimate(value, max(least, value - half_width), min(most, value + half_width), runs)


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t: from a table, then from its series in 1/freedom."""
    terms = (Z, (Z**3 + Z) / 4, (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96, (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384)
    return _T_FOR_FEW.get(freedom) or math.fsum(term / freedom**power for power, term in enumerate(terms))


def _pooled(tasks: Collection[Sum]) -> tuple[float, float | None, int]:
    """The mean of all runs, the variance of that mean with tasks as clusters, and the number of runs."""
    runs = sum(task.count for task in tasks)
    value = math.fsum(task.total for task in tasks) / runs
    if len(tasks) < 2:
        return value, None, runs
    squares = math.fsum((task.total - value * task.count) ** 2 for task in tasks)
    return value, len(tasks) / (len(tasks) - 1) * squares / runs**2, runs
