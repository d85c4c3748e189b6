import re
from unittest import mock

import numpy as np
import pandas as pd

from claims import claim
from helpers import bandits

WSLS = bandits.WinStayLoseSwitch
TWENTY_NIGHTS = bandits.Bandit([0.5, 0.75], 20)


def width(ends):
    return ends[1] - ends[0]


def flagged(fit):
    return fit.table["flags"].str.contains("beta not identified")


@claim("`helpers` finds the same ends.")
def _(noor, low, high):
    return np.allclose(bandits.fit(WSLS, noor).intervals()[["low", "high"]], [low, high], atol=0.0011)


@claim("It holds the 0.3 that made the data")
def _(interval, grid, ll_curve):
    low, high = interval(grid, ll_curve(64, 500))
    return low < 0.3 < high


@claim("The profile is wider than the slice")
def _(interval, betas, profile, sliced):
    return width(interval(betas, profile)) > width(interval(betas, sliced))


@claim("Notice also that the profile is lopsided")
def _(interval, betas, profile):
    (low, high), peak = interval(betas, profile), betas[profile.argmax()]
    return high - peak > peak - low


@claim("agrees with us as closely as our grid allows")
def _(who, fit, interval, betas, profile):
    ends = fit.intervals().set_index(["participant", "parameter"]).loc[(who, "beta"), ["low", "high"]]
    return np.allclose(ends.astype(float), interval(betas, profile), atol=0.06, rtol=0.03)


@claim("covers more than nine tenths of the bounds, `fit` flags the parameter")
def _(fit, ranges):
    beta = ranges[ranges["parameter"] == "beta"]
    return (flagged(fit) == (beta["high"] - beta["low"] > 18)).all()


@claim("A fit with no flag can still be vague")
def _(fit, ranges):
    beta = ranges[ranges["parameter"] == "beta"]
    return (beta["high"] - beta["low"])[fit.table["flags"] == ""].max() > 10


@claim("A few at the left lie wholly below it, and a few at the right wholly above it.")
def _(ends):
    return 5 <= (ends["high"] < 0.3).sum() <= 50 and 5 <= (ends["low"] > 0.3).sum() <= 50


@claim("so the promise is kept")
def _(holds):
    return abs(holds.mean() - 0.95) < 0.025


@claim("Coverage is near 95% at every length")
def _(right):
    return right.loc["coverage %"].between(90, 99.5).all()


@claim("They hold the truth by ruling out almost nothing.")
def _(right):
    return right[30]["on bound %"] > 65 and right[30]["width"] > 15


@claim("hardly any interval needs a bound")
def _(right):
    return right[360]["on bound %"] < 2 and right[360]["width"] < 3


@claim("Coverage is poor, and more trials make it *worse*.")
def _(wrong):
    return wrong[30]["coverage %"] < 75 and (np.diff(wrong.loc["coverage %"]) < -5).all()


@claim("mistakes habit for a high $\\beta$, and more data only narrows the interval around that mistake")
def _(right, wrong):
    too_high = wrong.loc["estimate"] > right.loc["estimate"] + 3
    return too_high.all() and wrong[360]["width"] < wrong[120]["width"] < wrong[30]["width"]


@claim("The model is right, yet coverage falls short.")
def _(rare):
    return rare["coverage %"] < 92


@claim(
    "About one such viewer in seven never breaks the rule at all, and gets an interval that stops just below"
)
def _(interval, grid, ll_curve):
    return round(1 / 0.99**199) == 7 and 0.018 < interval(grid, ll_curve(0, 200))[1] < 0.02


@claim("they overlap for most of their length")
def _(refits, ranges, who):
    profile, copies = ranges.loc[who].set_index("parameter"), refits.quantile([0.025, 0.975])
    shared = np.minimum(profile["high"], copies.iloc[1]) - np.maximum(profile["low"], copies.iloc[0])
    return (shared > 0.5 * (profile["high"] - profile["low"])).all()


@claim("When $\\alpha$ comes out too low, $\\beta$ tends to come out too high.")
def _(refits):
    return refits.corr(method="spearman").iloc[0, 1] < -0.15


@claim("No copy ever breaks the rule, so the bootstrap claims certainty")
def _(copies):
    return copies["epsilon"].max() < 1e-6


@claim("Short records give wild estimates.")
def _(with_trials):
    return with_trials(30)["beta"].max() > 8


@claim("Our grid and `helpers` agree closely: the prior has brought the estimate down.")
def _(fit, wild, by_hand, by_fit):
    return abs(by_hand - by_fit) < 0.15 and by_fit < fit.table["beta"][wild]


@claim("The prior brings their estimates nearer the truth.")
def _(alone, helped):
    return helped < alone


@claim("The learner with 30 trials follows the prior, and the one with 600 moves far less.")
def _(draw):
    low, high = (np.array(re.findall(r"\d+\.\d", draw(centre, mock.Mock())), float) for centre in (2, 16))
    short, long = high - low
    return short > 7 and long < short / 2


@claim("The prior has supplied what the choices could not.")
def _(fit, steadied):
    return (flagged(fit) & ~flagged(steadied)).any()


@claim("its partial estimates are all within")
def _(pooled, ours):
    return (pooled["partial"] - ours).abs().max() < 0.1


@claim("Some end nearer the truth, and some further from it.")
def _(error):
    return 3 <= (error["partial"] < error["none"])[:30].sum() <= 27


@claim("The estimates move toward the middle, and the most extreme move furthest.")
def _(pooled):
    return (pooled["partial"] - pooled["none"]).corr(pooled["none"] - pooled["complete"]) < -0.95


@claim("It works because an extreme estimate is usually part truth and part luck.")
def _(pooled, true):
    high = pooled["none"] > 0.7
    return true[high].between(true.mean(), pooled["none"][high]).mean() > 0.55


@claim("the average error falls from")
def _(error):
    return error["partial"].mean() < 0.9 * error["none"].mean()


@claim("Without pooling, the error is very large at 30 trials and falls steeply.")
def _(rmse):
    return rmse["none"][30] > 6 and rmse["none"].is_monotonic_decreasing


@claim("Complete pooling does not improve with trials.")
def _(rmse):
    return rmse["complete"][240] > 0.88 * rmse["complete"][30]


@claim("That is far worse than giving everyone the same value")
def _(rmse):
    return rmse["none"][30] > 2 * rmse["complete"][30]


@claim("By 240 trials the two have changed places")
def _(rmse):
    return rmse["none"][240] < rmse["complete"][240]


@claim("Partial pooling beats both at every length")
def _(rmse):
    return (rmse.idxmin(axis=1) == "partial").all()


@claim("Its lead over fitting alone shrinks")
def _(rmse):
    lead = rmse["none"] - rmse["partial"]
    return lead[30] > lead[60] > lead[240]


@claim("Pooling *raises* their average error")
def _(error, true):
    theirs = error.loc[true.nlargest(20).index].mean()
    return theirs["partial"] > theirs["none"]


@claim("Separate fits overstate the spread, because they add noise to it. Pooled estimates understate it.")
def _(pooled, true):
    return pooled["none"].std() > 1.1 * true.std() and pooled["partial"].std() < 0.9 * true.std()


@claim("read a partially pooled fit's `population` table, not the spread of its estimates")
def _(early, pooled, true):
    learnt = bandits.fit(WSLS, early, pooling="partial").population.iloc[0][["low", "high"]]
    real, shrunk = (values.quantile([0.025, 0.975]).to_numpy() for values in (true, pooled["partial"]))
    return np.abs(learnt - real).sum() < np.abs(shrunk - real).sum()


@claim("so they run narrow when the group is small")
def _(early, true):
    groups = early[early["participant"] < 600].groupby(early["participant"] // 4)
    ends = pd.concat(bandits.fit(WSLS, group, pooling="partial").intervals() for _, group in groups)
    ends = ends.set_index("participant")
    return true[:600].between(ends["low"], ends["high"]).mean() < 0.94


@claim("A true difference will look smaller than it is.")
def _(rng):
    played = bandits.simulate(WSLS, TWENTY_NIGHTS, {"epsilon": np.repeat([0.5, 0.2], 200)}, rng=rng)
    found = bandits.fit(WSLS, played, pooling="partial").table["epsilon"].to_numpy()
    return 0 < found[:200].mean() - found[200:].mean() < 0.25
