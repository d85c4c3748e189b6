import numpy as np
import pandas as pd
from scipy import sparse

from claims import claim


@claim("Gaze gathers at the centre and below it")
def _(found):
    return abs(found["x"].median() - 960) < 100 and 540 < found["y"].median() < 750


@claim("Throwing away 29 samples in 30 hardly changes the average. The box matters far more")
def _(boxes):
    return boxes.diff(axis=1).abs().max(axis=None) < 3 and boxes.diff().min(axis=None) > 10


@claim("A slow tracker loses little because real eyes rest")
def _(slip, gaze, jumpy):
    return slip(gaze) < min(4, jumpy / 1.5)


@claim("The two larger ones differ mainly in distance. The third is four scattered people who sleep little")
def _(life):
    small, *large = (row for _, row in life.centres.sort_values("people").iterrows())
    gap = (large[0] - large[1]).abs()[["sleep", "distance"]] / life.table[["sleep", "distance"]].std()
    return small["people"] == 4 and small["sleep"] < 5 and gap["distance"] > 3 * gap["sleep"]


@claim("rises gently from 0.38 at two clusters to 0.48 at five")
def _(real):
    return np.allclose([real[0], real[3]], [0.38, 0.48], atol=0.005) and (np.diff(real[:4]) > 0).all()


@claim("No $k$ stands out")
def _(real):
    return np.diff(np.sort(real))[-1] < 0.03


@claim("With two or three clusters, the real people score as a shapeless cloud can")
def _(real, luck):
    return (np.max(luck, axis=0) >= real)[:2].all()


@claim("With more they beat most clouds, but by then k-means is giving one or two outliers a cluster")
def _(real, luck, prefs, daily):
    smallest = [prefs.life_patterns(daily, k).centres["people"].min() for k in (4, 5, 6)]
    return (np.median(luck, axis=0) < real)[2:].all() and max(smallest) <= 2


@claim("Most people who change type lie close to a median")
def _(mid, same):
    return ((mid - mid.median()).abs().min(axis=1)[~same] < 0.5).mean() > 0.5


@claim("The midpoint does last")
def _(mid):
    return mid["first"].corr(mid["second"]) > 0.7


@claim("there is no gap between morning and evening people")
def _(mid):
    return ((mid - mid.median()).abs() < 1).mean().min() > 0.3


@claim("Over 63 interests, similarities form a hill around zero and seldom pass 0.5")
def _(full):
    return abs(full.median()) < 0.05 and (full.abs() > 0.5).mean() < 0.03


@claim("Over four, they spread almost evenly from −1 to 1")
def _(four):
    return np.allclose(np.histogram(four.dropna(), 5, (-1, 1))[0] / four.count(), 0.2, atol=0.09)


@claim("A match on four interests says very little about the rest")
def _(full, four):
    return full[four > 0.8].mean() < 0.15


@claim("Both gains grow with the profile's length, and the own line stays above the neighbours")
def _(gain):
    both = gain[["own line", "neighbours"]]
    return (both.diff().dropna() > 0).all(axis=None) and (both["own line"] > both["neighbours"]).all()


@claim("which is next to nothing")
def _(gain):
    return abs(gain["neighbours"][4]) < 0.035


@claim("So people like you do exist, but it takes many questions to find them")
def _(gain):
    return gain["neighbours"][32] > max(0.07, 2.5 * gain["neighbours"][4])


@claim("The overall mean is worst. The user mean and the item mean improve on it")
def _(result):
    fall = result.table["rmse"]["overall mean"] - result.table["rmse"]
    means = fall[["user mean", "item mean"]]
    return means.min() > 0 and fall["baseline"] > 2 * means.max()


@claim("It is a tie")
def _(result):
    return abs(result.table["rmse"]["baseline"] - result.table["rmse"]["neighbours"]) < 0.005


@claim("Errors fall as people rate more, but the baseline's fall just as fast")
def _(by_count):
    level = (by_count["baseline"] - by_count["neighbours"]).abs().max() < 0.01
    return level and by_count["baseline"].is_monotonic_decreasing


@claim("Without shrinkage and damping they are *worse* than the baseline in every row")
def _(by_count):
    return (by_count["unshrunk"] > by_count["baseline"]).all()


@claim("two people seldom share more than a few")
def _(films, count):
    """Not even the keenest raters do, with those whom they meet at all."""
    rated = sparse.csr_array((np.ones(len(films)), [pd.factorize(films[c])[0] for c in ("user", "item")]))
    keen = np.flatnonzero(count[films["user"].unique()] >= 50)
    return ((rated[keen] @ rated.T).data > 5).mean() < 0.1


@claim("tells the same story")
def _(result):
    precision = result.table["precision"]
    rivals = precision[["baseline", "item mean"]]
    return (
        precision["neighbours"] > result.base_rate + 0.1 and (precision["neighbours"] - rivals).max() < 0.025
    )
