"""Lab 9's nested cross-validation is little work, and its solutions keep to their wording."""

import numpy as np
from lab_answers import judged

from workbook.labs import master


def test_a_plain_nested_loop_fits_few_lines(monkeypatch):
    solution, polyfit, fits = master.find("9").solutions()["nested_rmse"], np.polyfit, []
    assert judged("9", "nested_rmse", solution).points == 4
    monkeypatch.setattr(np, "polyfit", lambda *arguments: fits.append(1) or polyfit(*arguments))
    judged("9", "nested_rmse", solution)
    assert 0 < len(fits) < 1000


def test_equal_scores_have_no_scale_even_when_their_mean_is_rounded():
    scores, train = np.array([[0.1], [0.1], [0.1], [0.7]]), np.arange(4) < 3
    assert scores[train].std() > 0
    assert not master.find("9").solutions()["standardise"](scores, train).any()
