import re
from unittest import mock

import numpy as np
from scipy import stats

from claims import claim
from helpers import bandits


def habits_found(draw, beta_c):
    """The counts for AIC and BIC that the slider shows."""
    return [int(n) for n in re.findall(r"\d+", draw(beta_c, mock.Mock()))]


@claim("For none of them.")
def _(gain):
    return gain.min() > -0.01


@claim("Most are close to zero, and a thin tail reaches a few points.")
def _(gain):
    return (gain < 1).mean() > 0.65 and 2 < gain.max() < 12


@claim("The gains are mostly small")
def _(gain):
    return 0.1 < gain.mean() < 1


@claim("So AIC is fooled here, and BIC is not.")
def _(scores):
    return scores["AIC"].idxmin() == "Both" and scores["BIC"].idxmin() == "Learner"


@claim("With no habit, both criteria seldom find one.")
def _(draw):
    return max(habits_found(draw, 0)) <= 9


@claim("As the habit grows, AIC finds it in more viewers than BIC does.")
def _(draw):
    aic, bic = habits_found(draw, 0.8)
    return aic > bic + 3 and bic < 25


@claim("It raised more false alarms among our 200 viewers with no habit")
def _(pair):
    return pair.wins("aic").iloc[:, 1].sum() > pair.wins("bic").iloc[:, 1].sum()


@claim("more of them far to the left than far to the right")
def _(later_gain):
    return (later_gain < -1).sum() > (later_gain > 1).sum()


@claim("in favour of the true model")
def _(later_gain):
    return later_gain.mean() < 0


@claim("A few viewers lie far to the left, where `Both` was sure of a habit that was never there.")
def _(later_gain, trials, Both):
    far = later_gain.index[later_gain < -2]
    theirs = trials[trials["participant"].isin(far)]
    theta = bandits.fit(Both, theirs[theirs["trial"] <= 150]).parameters
    return 2 <= len(far) <= 30 and theta["beta_c"].median() > 1


@claim("But the points lie on both sides of zero")
def _(later_gain):
    return min((later_gain > 0.01).mean(), (later_gain < -0.01).mean()) > 0.15


@claim("Its scores match ours for the viewer who fooled AIC.")
def _(trials, who, scores, later_small, later_large, Learner, Both):
    table = bandits.compare([Learner, Both], trials[trials["participant"] == who]).table
    ours = scores[["AIC", "BIC"]].assign(held_out=[later_small[who], later_large[who]])
    return np.allclose(table[["aic", "bic", "held_out"]], ours, atol=0.05)


@claim("np.allclose(result.confusion, rows)")
def _(result, rows):
    return np.allclose(result.confusion, rows)


@claim("many players from the three larger models are given to simpler ones")
def _(A):
    shares = A.confusion.to_numpy()
    return min(shares[2, :2].sum(), shares[3, :2].sum(), shares[4, :4].sum()) >= 0.1


@claim("In study B the diagonal is much stronger in both.")
def _(A, B):
    return np.diag(B.confusion - A.confusion)[2:].mean() > 0.15


@claim("were recognised, even after 1,000 trials")
def _(A):
    return A.confusion.iloc[4, 4] < 0.6


@claim("No criterion could find them all.")
def _(Both, Habit, rng):
    """With beta near 0, values add no more to the likelihood than luck does."""
    theta = {"alpha": stats.uniform(), "beta": 0.05, "alpha_c": stats.uniform(), "beta_c": 1}
    played = bandits.simulate(Both, bandits.Bandit([0.2, 0.8], 1000), theta, participants=12, rng=rng)
    totals = bandits.compare([Habit, Both], played, held_out=None).summary["log_likelihood"]
    return totals.diff().iloc[1] / 12 < 2


@claim("near 0, and that share rises to")
def _(A, B):
    return B.confusion.iloc[4, 4] > A.confusion.iloc[4, 4] + 0.1


@claim("The published matrices show the same pattern.")
def _(A, B, published_A, published_B):
    ours = np.ravel([A.confusion, B.confusion])
    return np.corrcoef(ours, np.ravel([published_A, published_B]))[0, 1] > 0.95


@claim("The column for Random is spread over several simulated models.")
def _(inversion):
    return (inversion.iloc[:, 0] > 0.05).sum() >= 3


@claim("`Both` seldom wins, but")
def _(A, inversion):
    return A.confusion.iloc[:, 4].mean() < 0.15 and inversion.iloc[4, 4] > 0.85


@claim("`Random` wins for most of its own players, yet only")
def _(A, inversion):
    return A.confusion.iloc[0, 0] > 0.8 and inversion.iloc[0, 0] < 0.75


@claim("It is also the usual winner for other players who are too noisy to read.")
def _(A):
    return A.confusion.iloc[2:, 0].sum() > A.confusion.iloc[2:, 1].sum()


@claim("`Habit` wins by a landslide.")
def _(totals):
    return totals["wins"].iloc[2] >= 45 and totals["bic"].argmin() == 2


@claim("The viewers mostly pick the better genre, and the winning model does no better than a coin.")
def _(viewers, replay):
    return viewers["chose_best"].mean() > 0.75 and abs(replay["chose_best"].mean() - 0.5) < 0.07


@claim("The viewers dip after each reversal and then recover.")
def _(checks):
    blocks = checks["Habit"].table["observed"].to_numpy().reshape(4, 5)
    return (blocks[1:, 0] < np.minimum(blocks[:-1, -1], blocks[1:, -1]) - 0.15).all()


@claim("The band for `Habit` stays flat around one half")
def _(checks):
    return (checks["Habit"].table["predicted"] - 0.5).abs().max() < 0.05


@claim("the band for `Learner` follows them closely")
def _(checks):
    table = checks["Learner"].table
    return (table["predicted"] - table["observed"]).abs().mean() < 0.04


@claim("Now it favours the better genre, though it never looks at a reward.")
def _(p_better, checks):
    return p_better.mean() > checks["Habit"].table["predicted"].mean() + 0.15
