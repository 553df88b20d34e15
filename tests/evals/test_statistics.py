import random
from statistics import fmean

import pytest

from onceward.evals.statistics import paired_change, pass_k, success_rate

# How a task's own chance of passing is spread: all or nothing, uneven, alike, and nearly always.
SPREADS = [(0.1, 0.1), (1, 2), (50, 50), (2, 0.2)]


def trials(dice, chance, count=5):
    return [dice.random() < chance for _ in range(count)]


def test_one_trial_a_task_gives_wilsons_interval():
    rate = success_rate([[True]] * 81 + [[False]] * 182)
    # The worked example of Newcombe (1998).
    assert (round(rate.low, 4), round(rate.high, 4)) == (0.2553, 0.3662)


def test_trials_that_always_agree_add_no_certainty():
    many, one = (success_rate([[True] * count] * 6 + [[False] * count] * 4) for count in (10, 1))
    assert (many.low, many.high) == pytest.approx((one.low, one.high))
    assert success_rate([[True] * 10] * 10).low == pytest.approx(0.722, abs=0.001)


def test_trials_that_differ_do():
    assert success_rate([[True, False] * 5] * 20).low > success_rate([[True], [False]] * 10).low + 0.1


@pytest.mark.parametrize("tasks", [10, 20])
@pytest.mark.parametrize(("a", "b"), SPREADS)
def test_the_interval_holds_the_true_rate(tasks, a, b):
    dice = random.Random(1)
    rates = [success_rate([trials(dice, dice.betavariate(a, b)) for _ in range(tasks)]) for _ in range(1000)]
    assert fmean(rate.low <= a / (a + b) <= rate.high for rate in rates) >= 0.93


@pytest.mark.parametrize(("a", "b"), SPREADS)
def test_two_runs_of_one_model_are_seldom_called_different(a, b):
    dice = random.Random(2)

    def difference():
        chance = dice.betavariate(a, b)
        return fmean(trials(dice, chance, 3)) - fmean(trials(dice, chance, 3))

    changes = [paired_change([difference() for _ in range(18)]) for _ in range(1000)]
    assert fmean(change.low <= 0 <= change.high for change in changes) >= 0.94


def test_pass_k_is_the_chance_that_all_k_pass():
    tasks = [[True, True, True], [True, True, False], [True]]
    assert [pass_k(tasks, k) for k in (1, 2, 3)] == pytest.approx([8 / 9, 2 / 3, 1 / 2])
