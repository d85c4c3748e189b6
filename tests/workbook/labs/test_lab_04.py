"""In lab 4, `check` tells a student what the grader will find."""

import math

import pytest
from lab_answers import edited, judged


@pytest.mark.parametrize("seed", [None, *range(3)])
def test_a_loose_optimiser_earns_the_marks(seed):
    answer = edited("4", "fit_rhythm", "bounds=bounds", "bounds=bounds, tol=1e-4")
    assert judged("4", "fit_rhythm", answer, seed).points == 4


def test_an_answer_that_stops_on_a_zero_is_told_so():
    def typical(chances):
        return math.exp(sum(math.log(c) for c in chances) / len(chances))

    verdict = judged("4", "typical_probability", typical)
    assert verdict.groups == {"ordinary": True, "edge": False} and "a chance is 0" in verdict.hint


def test_a_record_that_underflows_is_shown_briefly():
    verdict = judged("4", "typical_probability", lambda chances: chances.prod() ** (1 / len(chances)))
    assert "rounds to 0" in verdict.hint and len(verdict.detail) < 200
