import numpy as np
import pandas as pd

from claims import claim


@claim("Otherwise distance would swamp deep sleep")
def _(file, prefs):
    means = prefs.read_daily(file("daily")).groupby("user")[["distance", "deep_sleep"]].mean()
    return means["distance"].std() > 3 * means["deep_sleep"].std()


@claim("Each row has one filled cell, so the groups are the same")
def _(life, labels):
    return ((pd.crosstab(life.groups, labels) > 0).sum(axis=1) == 1).all()


@claim("Those who walk furthest sleep about seven hours")
def _(life):
    walkers = life.centres["distance"].idxmax()
    sleep = life.centres["sleep"]
    return abs(sleep[walkers] - 7) < 0.6 and sleep.min() < sleep[walkers] < sleep.max()


@claim("the silhouette finds that number in about 19 studies of 20", share=0.95)
def _(silhouettes):
    return silhouettes.idxmax() == 3


@claim("The active walkers are morning types more often than the rest")
def _(life, types):
    walks, early = life.groups == life.centres["distance"].idxmax(), types["type"] == "morning"
    return early[walks].mean() > early[~walks].mean()


@claim("no shuffle matches it")
def _(links):
    return links["linked"]["p"] == 1 / 200


@claim("the patterns explain about as little as shuffled ones do")
def _(links):
    return abs(links["no link"]["share"] - links["no link"]["shuffled"]) < 0.025


@claim("The clusters are equally clear in both studies")
def _(prefs, study):
    linked = prefs.simulate_study(200, rng=10)
    return (
        abs(prefs.life_patterns(linked.daily).silhouette - prefs.life_patterns(study.daily).silhouette) < 0.02
    )


@claim("Maya is hardly like herself. Halve her profile, and it even changes sign")
def _(pearson, maya):
    return pearson(maya, maya / 2, as_printed=True) < 0 < pearson(maya, maya, as_printed=True) < 0.1


@claim("Her closest match has a similar shape. The third person's profile runs the opposite way")
def _(r):
    return r.iloc[0] > 0.5 and r.iloc[-1] < -0.4


@claim("With four categories the histogram is flat. One stranger in ten scores above 0.8")
def _(rng):
    luck = np.corrcoef(rng.normal(size=(300, 4)))[np.triu_indices(300, 1)]
    return np.allclose(np.histogram(luck, 10, (-1, 1))[0] / len(luck), 0.1, atol=0.01)


@claim("They agree. And since the prediction is a sum")
def _(by_hand, by_model):
    return np.isclose(by_hand, by_model)


@claim("Neighbours found by ratings are no help here")
def _(mean):
    return abs(mean["by ratings"]) < 0.04


@claim("Profiles help, by")
def _(mean):
    return mean["by profiles"] > max(0.06, mean["by ratings"] + 0.05)


@claim("The own line gains most")
def _(mean, many):
    return mean.idxmax() == "own line" and (many["own line"] > many["by profiles"]).sum() >= 12


@claim("So tracking pays here, and neighbours are a poor way to use it")
def _(prefs, studies, tracked, many):
    """The line also wins when neighbours are not held back by shrinkage."""
    bold, gains = prefs.Recommender(shrinkage=0), []
    for s in studies[:8]:
        found = prefs.evaluate(
            s.ratings, prefs.fuse(*tracked(s)), device="tv", recommender=bold, folds=4, rng=1
        )
        gains.append(found.table["rmse"]["item mean"] - found.table["rmse"]["neighbours"])
    return many["own line"][:8].mean() > np.mean(gains) + 0.03 and many["own line"].mean() > 0.15


@claim("Life patterns add nothing")
def _(mean):
    return mean["within patterns"] < mean["by profiles"] + 0.01


@claim("Merely splitting 20 people into three groups leaves each with few neighbours, and cuts the gain")
def _(mean):
    return mean["within shuffled"] < mean["by profiles"] - 0.025


@claim("True patterns only win back some or all of that loss")
def _(mean):
    return mean["within shuffled"] < mean["within patterns"] < mean["by profiles"] + 0.01


@claim("The own line and neighbours by profiles gain from the start, and stay about level")
def _(gain):
    both = gain[["own line", "by profiles"]]
    return (both.min() > 0.04).all() and (both.max() - both.min() < 0.045).all()


@claim("Neighbours by ratings start at zero, and are above both by 20 films")
def _(gain):
    later = gain.loc[20:, ["own line", "by profiles", "by ratings"]]
    return np.isclose(gain.loc[0, "by ratings"], 0) and (later.idxmax(axis=1) == "by ratings").all()


@claim("The line with ratings starts with the own line and rises too")
def _(gain):
    both = gain["line + ratings"]
    return np.isclose(both[0], gain.loc[0, "own line"], atol=0.005) and both[40] > both[0] + 0.1


@claim("This is called a *cold start*, and only tracking can help")
def _(shops, film_gains, rng):
    """The gain is the profiles' own: it goes when they are dealt to the wrong people."""
    mixed = [film_gains(table, p.set_axis(rng.permutation(p.index)), 0) for table, p in shops]
    return (pd.DataFrame(mixed).mean() < 0.015).all()


@claim("So tracking pays most for newcomers")
def _(worth):
    return worth[0] > worth[40] + 0.03


@claim("and for the things that it measures directly")
def _(mean, gain):
    return mean["own line"] > gain["own line"].max() + 0.05


@claim("The last score is nearly perfect")
def _(table):
    return (table.loc["averages agree"] > 0.95).all()


@claim("The choice of score matters far more than the choice of method")
def _(table):
    return np.ptp(table["neighbours"]) > 3 * (table["neighbours"] - table["item mean"]).abs().mean()
