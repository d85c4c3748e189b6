"""Spellings that are one name, two names, or a question."""

import itertools

import numpy as np
import pandas as pd
import pytest

from helpers import DataError, bandits
from helpers import preferences as p
from helpers.tables import names

GAZE = pd.DataFrame(
    {"travel": [150.0, 50, 100, 90], "colour": [80.0, 120, 70, 60]}, ["Ana", "Bob", "Cy", "Di"]
)
RATINGS = GAZE.div(50).rename_axis("user").reset_index().melt("user", var_name="item", value_name="rating")


def trials(*ids):
    return pd.DataFrame({"participant": np.repeat(ids, 6), "choice": [0, 1] * 3 * len(ids), "reward": 1})


@pytest.mark.parametrize("ids", [("xK4", "Xk4"), ("aBc", "AbC"), ("ab1", "AB1", "qZ7")])
def test_ids_whose_case_may_matter_are_never_merged_unasked(ids):
    with pytest.raises(DataError, match=f"'{ids[1]}' and '{ids[0]}'.*aliases={{}}"):
        bandits.read_trials(trials(*ids))
    for table in (trials(*ids), bandits.read_trials(trials(*ids), aliases={})):
        assert bandits.stay_rates(table).index.tolist() == list(ids)
    assert (
        bandits.read_trials(trials(*ids), aliases={ids[1]: ids[0]})["participant"].nunique() == len(ids) - 1
    )


def test_codes_stay_apart_across_tables():
    gaze = GAZE.set_axis(["xK4", "Xk4", "Cy", "Di"])
    assert p.fuse(gaze, 2 * gaze, 0.5).equals(1.5 * gaze)
    with pytest.raises(DataError, match="'Xk4' and 'xK4'"):
        p.fuse(gaze.drop("Xk4"), gaze.drop("xK4"))


def test_ordinary_changes_of_case_are_one_name():
    for ids in [("P01", "p01"), ("McDonald", "MCDONALD"), ("Jazz Club", "jazz club")]:
        assert bandits.read_trials(trials(*ids))["participant"].nunique() == 1


@pytest.mark.parametrize(
    ("name", "slip"),
    [("Ana", "Anna"), ("Ana", "Aña"), ("colour", "color"), ("travel", "travle"), ("travel", "travel_")],
)
def test_a_name_spelt_two_ways_in_two_tables_is_asked_about(name, slip):
    social, ratings = GAZE.rename(index={name: slip}, columns={name: slip}), RATINGS.replace(name, slip)
    calls = [
        lambda **aliases: p.fuse(GAZE, social, **aliases),
        lambda **aliases: p.choose_weight(GAZE, GAZE, ratings, **aliases).table,
    ]
    for call, clean in zip(calls, [GAZE, p.choose_weight(GAZE, GAZE, RATINGS).table], strict=True):
        with pytest.raises(DataError, match=f"'{slip}' and '{name}'"):
            call()
        pd.testing.assert_frame_equal(call(aliases={slip: name}), clean)
        pd.testing.assert_frame_equal(call(aliases={name: slip}), clean)
    assert calls[0](aliases={}).shape == ((5, 2) if name == "Ana" else (4, 1))


def test_the_recommender_asks_too():
    profiles, groups = GAZE.rename({"Ana": "Anna"}), pd.Series(1, ["Anna", "Bob"])
    for call in (p.Recommender().fit, lambda *given, **more: p.evaluate(*given, folds=2, **more)):
        for given in ((profiles,), (None, groups)):
            with pytest.raises(DataError, match="'Anna' and 'Ana'"):
                call(RATINGS, *given)
            assert call(RATINGS, *given, aliases={"Anna": "Ana"}) is not None


def test_pages_and_categories_spelt_two_ways_are_asked_about():
    likes = pd.DataFrame({"user": ["a", "a", "b"], "page": ["Jazz Club", "Rome", "Jaz Club"]})
    pages = {"Jazz Club": "music", "Rome": "travel"}
    with pytest.raises(DataError, match="'Jaz Club' and 'Jazz Club'"):
        p.count_likes(likes, pages)
    assert p.count_likes(likes, pages, aliases={"Jaz Club": "Jazz Club"}).counts["music"].tolist() == [1, 1]
    assert p.count_likes(likes, pages, aliases={}).dropped.to_dict() == {"Jaz Club": 1}
    with pytest.raises(DataError, match="'travel' and 'travels'"):
        p.count_likes(likes.head(2), pages | {"Oslo": "travels"})
    with pytest.raises(DataError, match="'travel' and 'travle'"):
        p.count_likes(likes.head(2), pages, {"music": "art", "travle": "trip"})


def test_a_rare_slip_in_one_column_is_asked_about_and_one_answer_settles_only_itself():
    raw = trials("Maria", "Peter", "Ingrid")
    raw.loc[[3, 8], "participant"] = ["Marai", "Petter"]
    with pytest.raises(DataError, match="'Petter' and 'Peter'") as error:
        bandits.read_trials(raw, aliases={"Marai": "Maria"})
    assert "Marai" not in str(error.value)
    read = bandits.read_trials(raw, aliases={"Marai": "Maria", "Petter": "Petter"})
    assert read["participant"].unique().tolist() == ["Maria", "Peter", "Petter", "Ingrid"]
    assert bandits.read_trials(trials("Maria", "Mario", "Marta"))["participant"].nunique() == 3


def test_near_pairs_are_those_one_edit_apart():
    words = ["".join(letters) for n in (4, 5) for letters in itertools.product("abc", repeat=n)]

    def edits(word):
        cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
        changed = {a + c + b[skip:] for a, b in cuts for c in ("", *"abc") for skip in (0, 1)}
        return changed | {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}

    expected = {(word, other) for word in words for other in edits(word) & set(words) - {word}}
    assert set(names.near_pairs(words, words)) == expected
