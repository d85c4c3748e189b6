import numpy as np
import pandas as pd

from claims import claim


@claim("Two people shared no likes")
def _(F):
    return F.isna().all(axis=1).sum() == 2


@claim("We use the second rule, and so does `prefs.fuse`")
def _(prefs, G, S):
    private = G.drop(S.index)
    return np.allclose(prefs.fuse(G, S).loc[private.index], private)


@claim("Higher scores go with higher ratings at every weight")
def _(g, s, r, weights):
    return all(np.corrcoef((w * g + (1 - w) * s).ravel(), r.ravel())[0, 1] > 0.2 for w in weights)


@claim("the cloud narrows as $w$ rises")
def _(g, s):
    return s.std() > (g + s).std() / 2 > g.std()


@claim("Either signal alone beats the category mean")
def _(scores):
    return scores["RMSE"][["likes alone", "gaze alone"]].max() < scores["RMSE"]["category mean"]


@claim("That is useful, but most of the error remains")
def _(scores):
    return 0.5 < scores["RMSE"]["both, w = 0.6"] / scores["RMSE"]["category mean"] < 0.97


@claim("Ratings have noise of their own, which no signal can predict")
def _(file, ratings):
    """Even the true tastes leave an error."""
    both = ratings.merge(pd.read_csv(file("truth.csv")))
    line = np.polyfit(both["taste"], both["rating"], 1)
    return (np.polyval(line, both["taste"]) - both["rating"]).std() > 0.5


@claim("Both curves dip well below the category mean")
def _(found, curve, g, s, r):
    return (found.table.min() < 0.95 * found.baseline).all() and np.allclose(curve(g, s, r), found.table.rmse)


@claim("The valley is shallow, so nearby weights do almost as well")
def _(found):
    errors = found.table["rmse"]
    return errors[abs(errors.index - found.best) < 0.15].max() < 1.08 * errors.min()


@claim("Gaze gets the larger weight")
def _(found):
    return found.best > 0.5


@claim("*likes* move the fused score more than gaze does")
def _(g, s):
    return 0.4 * s.std() > 0.6 * g.std()


@claim("The best weight is the highest that was tried")
def _(table4):
    return table4["RMSE"].idxmin() == table4["gaze"].idxmax() and table4["RMSE"].idxmax() == 1


@claim("One study's error is hardly sure in its first decimal")
def _(curves):
    return curves[:, 6].std() > 0.05


@claim("Comparing methods on the *same* people is safer")
def _(curves):
    return (curves[:, 8] - curves[:, 10]).std() < (curves[:, 8] - np.roll(curves[:, 10], 1)).std() / 1.5


@claim("Fusion beats the category mean and likes alone nearly every time")
def _(wins):
    return wins[["category mean", "likes"]].min(axis=None) >= 44


@claim("At a weight of 0.6 the gains spread widely on both sides of zero")
def _(gains):
    return 0.25 < (gains["w = 0.6"] > 0).mean() < 0.8


@claim("At 0.8 most are positive. At 0.9 they huddle just above zero")
def _(gains):
    shares = (gains > 0).mean()
    return shares["w = 0.8"] > 0.6 and shares["w = 0.9"] >= 0.8 and gains.std().idxmin() == "w = 0.9"


@claim("The fault lies with the weight")
def _(wins):
    return wins["gaze"][["w = 0.8", "w = 0.9"]].min() >= wins["gaze"]["w = 0.6"] + 5


@claim("A weight borrowed from one other small study does better")
def _(wins):
    return wins["gaze"]["borrowed"] > wins["gaze"]["w = 0.6"]


@claim("20 people can usually show that likes add something")
def _(wins):
    return wins["gaze"]["borrowed"] >= 30


@claim("What they cannot do is fix the best weight exactly")
def _(best):
    return pd.Series(best).value_counts(normalize=True).max() < 0.75


@claim("Gaze alone is a little worse, and the category mean is much worse")
def _(big):
    errors = big.table["rmse"]
    return 0.01 < errors[1.0] - errors.min() < 0.1 and big.baseline["rmse"] - errors.min() > 0.2


@claim("More people do not rescue a poor weight")
def _(big):
    errors = big.table["rmse"]
    return errors[0.6] - errors.min() > 0.015


@claim("That result was common in our repeats, where likes did add something")
def _(wins, gains):
    return wins["gaze"]["w = 0.6"] <= 40 and gains["borrowed"].mean() > 0
