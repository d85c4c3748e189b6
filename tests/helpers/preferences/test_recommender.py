import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import DataError
from helpers.preferences import Recommender, evaluate, read_ratings, recommender


def world(rng, users=40, items=15, taste=1.0):
    profiles = pd.DataFrame(rng.normal(size=(users, 4)))
    full = 5 + taste * profiles.to_numpy() @ rng.normal(size=(4, items)) + rng.normal(size=(users, items))
    pairs = (
        pd.DataFrame(full + rng.normal(size=items))
        .stack()
        .rename_axis(["user", "item"])
        .reset_index(name="rating")
    )
    return pairs.sample(frac=0.6, random_state=rng), profiles, pairs


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("by_profile", [False, True])
def test_predictions_match_a_plain_loop(by_profile, grouped, monkeypatch):
    monkeypatch.setattr(recommender, "VOTES", 500)
    ratings, profiles, pairs = world(np.random.default_rng(0))
    groups = pd.Series(np.arange(39) % 2) if grouped else None
    fitted = Recommender(neighbours=4, shrinkage=5).fit(ratings, profiles if by_profile else None, groups)
    residual = (ratings["rating"] - fitted.predict(ratings, baseline=True)).set_axis(
        pd.MultiIndex.from_frame(ratings[["user", "item"]])
    )
    wide, asked = residual.unstack(), pairs.sample(80, random_state=0)
    expected = fitted.predict(asked, baseline=True)
    for row, user, item, _ in asked.itertuples():
        votes = []
        for other in wide[item].dropna().index.drop(user, errors="ignore"):
            if grouped and user in groups and groups.get(other) != groups[user]:
                continue
            a, b = wide.loc[[user, other]].dropna(axis=1).to_numpy()
            r, n = (profiles.loc[user].corr(profiles.loc[other]), 4) if by_profile else (0, len(a))
            if not by_profile and n >= 2:
                r = a @ b / np.sqrt((a @ a) * (b @ b))
            votes += [(r * n / (n + 5), wide.loc[other, item])] * int(r > 0)
        near = sorted(votes, reverse=True)[:4]
        expected[row] += sum(w * value for w, value in near) / (sum(w for w, _ in near) + 0.5)
    expected = expected.clip(ratings["rating"].min(), ratings["rating"].max())
    pd.testing.assert_series_equal(fitted.predict(asked), expected, atol=1e-5)


def test_a_tie_between_neighbours_falls_the_same_way_whatever_else_is_asked():
    ratings, _, pairs = world(rng := np.random.default_rng(0), users=200, items=4)
    fitted = Recommender(neighbours=5).fit(ratings, pd.DataFrame(rng.integers(1, 4, (200, 3))))
    asked = pairs[::20]
    pushes = [fitted.explain(user, item)["push"] for user, item in asked[["user", "item"]].to_numpy()]
    assert max(map(len, pushes)) == 5
    expected = fitted.predict(asked, baseline=True) + [push.sum() for push in pushes]
    np.testing.assert_allclose(fitted.predict(pairs)[::20], expected)


def test_the_baseline_shrinks_as_the_random_effects_formula_does():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(0, 1, (2000, 1)) + rng.normal(0, 2, (2000, 8)))
    ratings = table.stack().rename_axis(["user", "item"]).reset_index(name="rating")
    guess = Recommender().fit(ratings).predict(ratings, baseline=True).groupby(ratings["user"]).mean()
    assert np.polyfit(table.mean(axis=1), guess, 1)[0] == pytest.approx(8 / (8 + 4), abs=0.03)


def test_suggestions_are_unrated_ranked_and_explained():
    ratings, _, _ = world(np.random.default_rng(1))
    fitted = Recommender().fit(ratings)
    top = fitted.recommend(3, n=3)
    assert (
        top["prediction"].is_monotonic_decreasing
        and not top["item"].isin(ratings.query("user == 3")["item"]).any()
    )
    item = top["item"][1]
    neighbours, pair = fitted.explain(3, item), pd.DataFrame({"user": [3], "item": item})
    assert fitted.predict(pair, baseline=True)[0] + neighbours["push"].sum() == pytest.approx(
        top["prediction"][1]
    )
    given = ratings[ratings["item"] == item].set_index("user")["rating"]
    assert neighbours["rating"].tolist() == given[neighbours.index].tolist()
    assert f"{neighbours.index[0]} gave it" in top["why"][1]


def test_strangers_get_the_mean_and_ids_match_as_text():
    ratings = pd.DataFrame({"user": [1, 1, 2], "item": ["007", "12", "12"], "rating": [1, 5, 5]})
    fitted = Recommender().fit(ratings)
    assert fitted.predict(pd.DataFrame({"user": [9], "item": "x"})).item() == pytest.approx(11 / 3)
    assert fitted.predict(ratings[1:]).tolist() == fitted.predict(ratings).tolist()[1:]
    assert fitted.recommend(1).empty
    with pytest.raises(DataError, match="no ratings and no profile"):
        fitted.recommend(9)


@pytest.mark.parametrize(("taste", "helps"), [(1, True), (0, False)])
def test_neighbours_help_only_when_tastes_differ(taste, helps):
    ratings, _, _ = world(np.random.default_rng(0), 200, 30, taste)
    found = evaluate(ratings, rng=0).predictions
    errors = [(found[method] - found["rating"]) ** 2 for method in ("neighbours", "baseline")]
    assert (stats.ttest_rel(*errors, alternative="less").pvalue < 1e-6) == helps


def test_a_hidden_rating_cannot_move_its_own_prediction():
    ratings = world(np.random.default_rng(0))[0].reset_index(drop=True)
    first = evaluate(ratings, rng=0).predictions
    changed = ratings.assign(rating=ratings["rating"].mask(first["fold"] == 0, 50))
    second = evaluate(read_ratings(changed, missing=[]), rng=0).predictions
    columns = ["user mean", "item mean", "baseline", "neighbours"]
    pd.testing.assert_frame_equal(first.query("fold == 0")[columns], second.query("fold == 0")[columns])


def test_precision_at_n_by_a_plain_loop():
    result, hits = evaluate(world(np.random.default_rng(0))[0], n=1, folds=2, rng=0), []
    for _, hidden in result.predictions.groupby(["user", "fold"]):
        best = hidden.loc[hidden["neighbours"].idxmax()]
        hits += [best["rating"] > best["user mean"]] * int(best["neighbours"] > best["user mean"])
    assert result.table.loc["neighbours", ["precision", "recommended"]].tolist() == pytest.approx(
        [np.mean(hits), len(hits)]
    )
