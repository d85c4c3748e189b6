"""The audit of claims, which `python make.py benchmark claims` runs on twenty seeds."""

import claims
import numpy as np
import pandas as pd
import pytest

from helpers import datasets
from workbook.site import pages


def test_another_seed_changes_the_draws_and_the_bundled_data():
    def sample():
        truth = pd.read_csv(datasets.path("film_nights", "truth.csv"))
        return np.random.default_rng(1).random(), truth["epsilon"].sum()

    before = sample()
    with claims.reseeded(5):
        during = sample()
        assert sample() == during
    assert before[0] != during[0] and before[1] != during[1]
    assert sample() == before


def test_a_claim_runs_where_its_words_stand_and_must_be_quoted_truly(tmp_path, monkeypatch):
    header = "---\njupytext:\n  text_representation: {extension: .md, format_name: myst}\n---\n"
    cells = "".join(f"\n```{{code-cell}}\nx = {x}\n```\n\nNow it is\n{x}.\n" for x in (1, 2))
    monkeypatch.setattr(claims, "FOLDER", tmp_path)

    def verdicts(name, *quotes):
        (tmp_path / f"{name}.md").write_text(header + cells)
        lines = [f"claim({words!r})(lambda x: x == 1)" for words in quotes]
        (tmp_path / f"{name}.py").write_text("\n".join(["from claims import claim", *lines]))
        return list(claims.verdicts(pages.Page(name, tmp_path)).values())

    assert verdicts("01_true", "it is 1", "it is 2") == [True, False]
    with pytest.raises(LookupError, match="0 cells"):
        verdicts("02_stale", "it is 3")
