"""Rates and their intervals. The unit is the task: trials of one task tend to end alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, sqrt
from statistics import NormalDist, fmean, pvariance

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def success_rate(tasks: Sequence[Sequence[bool]]) -> Estimate:
    """The mean of the tasks' rates, with a 95% Wilson interval on the effective number of trials.

    That number is the number of tasks when each always passes or always fails, and grows towards the number of trials
    as the tasks' rates draw together.
    """
    rates = [fmean(trials) for trials in tasks]
    # Two imagined tasks keep a few that happen to agree from passing for certainty.
    padded = [*rates, 0, 1]
    size = min(len(rates) * fmean(padded) * (1 - fmean(padded)) / pvariance(padded), sum(map(len, tasks)))
    rate, weight = fmean(rates), _Z**2 / size
    middle = (rate + weight / 2) / (1 + weight)
    half = sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return Estimate(rate, max(0, middle - half), min(1, middle + half))


def pass_k(tasks: Sequence[Sequence[bool]], k: int) -> float:
    """The chance that all of k trials of a task pass, over the tasks that have as many."""
    return fmean(comb(sum(trials), k) / comb(len(trials), k) for trials in tasks if len(trials) >= k)


def paired_change(differences: Sequence[float]) -> Estimate:
    """The mean change of the same tasks' rates, with a 95% interval.

    One imagined gain and one loss are added, as in Bonett and Price's interval for paired proportions.
    """
    padded = [*differences, -1, 1]
    middle, half = fmean(padded), _Z * sqrt(pvariance(padded) / len(padded))
    return Estimate(fmean(differences), max(-1, middle - half), min(1, middle + half))
