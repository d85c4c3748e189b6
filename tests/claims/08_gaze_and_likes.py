import numpy as np
from scipy import stats

from claims import claim


@claim("Samples come in little clumps")
def _(maya):
    steps = np.hypot(maya["x"].diff(), maya["y"].diff()).dropna()
    return steps.median() < 50 and steps.quantile(0.9) > 100


@claim("all three numbers match ours")
def _(hers, watched, on_aoi):
    return np.allclose(hers[["watched", "on_aoi", "concentration"]], [watched, on_aoi, 100 * on_aoi / 15])


@claim("Concentration falls in a straight line as samples are lost")
def _(on, losses):
    return np.allclose(on.mean(0) / on.mean(0)[0], 1 - losses / 100, atol=0.04)


@claim("Dividing by the tracked time removes the slope")
def _(on, watch):
    return np.ptp((on / watch).mean(0)) < 0.03


@claim("you invent seconds of attention that nobody saw")
def _(naive, safe):
    return naive > 5 and np.isclose(safe["on_aoi"].item(), 0.4)


@claim("The average person scores 100 in every category")
def _(G):
    return np.allclose(G.mean(), 100)


@claim("Some pages are not in the table, and music and sports have no advert")
def _(topic, unpaired):
    return topic.isna().any() and set(topic[unpaired]) == {"music", "sports"}


@claim("One line of a table has changed what the system believes")
def _(moved):
    return moved.mean() > 0.5


@claim("two people shared no likes at all, and they get no row")
def _(G, S):
    return len(G) - len(S) == 2


@claim("Every bar that is not zero grows as she likes more pages")
def _(freer):
    bars = np.array([freer(times) for times in range(1, 9)])
    return (np.diff(bars[:, bars[0] > 0], axis=0) > 0).all() and bars[0].any()


@claim("Most of the 20 dots lie below the line")
def _(d):
    return (d > 0).sum() > 10


@claim("the test finds it, with $p < 0.05$, in about 19 studies of 20", share=0.95)
def _(p, d):
    return p < 0.05 and d.mean() > 0


@claim("The p-values spread from 0 to 1, with no pile near zero")
def _(null):
    return stats.kstest(null, "uniform").pvalue > 0.001


@claim("A sound test raises such a false alarm about once in 20 studies")
def _(null):
    return stats.binomtest(int((np.array(null) < 0.05).sum()), len(null), 0.05).pvalue > 0.002


@claim("Part of the difference belongs to the camera")
def _(short):
    return short["concentration"] > short["of tracked time"] + 0.03


@claim("Our choice removes the device's average, category by category")
def _(on_phone):
    return np.allclose(on_phone.mean(), 100)


@claim("One mean over both devices keeps that difference")
def _(one_mean):
    return one_mean.mean() < 97


@claim("These people have exactly the same tastes on both devices, yet their profiles lie")
def _(study, plain, shared, apart):
    """It must not rest on our choice of mean, so one mean over both devices is tried too."""
    tastes = study.truth.pivot(index=["user", "item"], columns="device", values="taste")
    looks = plain.groupby(["device", "user", plain["stimulus"].map(shared)])["concentration"].mean().unstack()
    pooled = 100 * looks / looks.mean()
    gap = (pooled.loc["tv"] - pooled.loc["phone"]).abs().mean(axis=None)
    return tastes["tv"].equals(tastes["phone"]) and min(apart, gap) > 10


@claim("Maya now has two profiles, and they do not agree")
def _(G, S, who):
    return (G.loc[who] - S.loc[who]).abs().max() > 15
