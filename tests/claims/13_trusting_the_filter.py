import numpy as np

from claims import claim
from helpers.notifications import evaluate


@claim("The leaky filter looks the more precise.")
def _(runs):
    return runs["dismissed"][runs["leaky"]].mean() > runs["dismissed"][runs["honest"]].mean()


@claim("In every panel precision falls as recall rises.")
def _(swept):
    gain = swept.xs(0.65, level=1) - swept.xs(0.95, level=1)
    return (gain["recall"] > 0).all() and (gain["precision"] < 0).all()


@claim("AR2 and AR3 stay near AR1, while AR4 and AR5 reach further to the right.")
def _(swept):
    reach = swept["recall"].groupby("rule_set").max()
    return reach[["AR4", "AR5"]].min() > reach[["AR1", "AR2", "AR3"]].max() < reach["AR1"] + 0.06


@claim("location adds the most recall")
def _(swept):
    return swept["recall"].groupby("rule_set").mean().drop("AR5").idxmax() == "AR4"


@claim("AR5 reaches further still but errs more")
def _(swept):
    gain = (swept.loc["AR5"] - swept.loc["AR4"]).mean()
    return gain["recall"] > 0 > gain["precision"]


@claim("the best single context is the one that matters")
def _(worlds):
    best = worlds["recall"].unstack(0).drop("AR5").idxmax()
    return best[["activity", "time_of_day", "location"]].tolist() == ["AR2", "AR3", "AR4"]


@claim("finds about as much or more")
def _(worlds):
    recall = worlds["recall"].unstack(0)
    return (recall.loc["AR5"] > recall.max() - 0.01).all()


@claim("The highest confidence ends with the most precision and the least recall.")
def _(online):
    late = online.table.query("day > 7").groupby("filter").mean()
    return late["precision"].idxmax() == late["recall"].idxmin() == "0.95"


@claim("Recall climbs over the first few days")
def _(daily):
    return daily["recall"][2] < daily["recall"].loc[4:7].mean()


@claim("In about nine studies of ten, the filter errs more just when", share=0.9)
def _(daily):
    return daily["precision"][2] < daily["precision"].tail(7).mean()


@claim("together they deliver about the base rate")
def _(coin, PrefMiner):
    return abs(evaluate(coin, PrefMiner(confidence=0.9), learn=7).table["precision"].item() - 0.6) < 0.1


@claim("have the highest confidence and fall furthest short of it")
def _(fates, pooled, delivered):
    promised = pooled(fates["confidence"])
    return promised.argmax() == (promised - delivered).argmax() == 0


@claim("their promise comes nearer the truth")
def _(fates, pooled, delivered, expected):
    n = fates["matches"]
    gap = {m: pooled(expected(fates["confidence"] * n, n, fates["base"], m)) - delivered for m in (0, 2)}
    return abs(gap[2].iloc[0]) < abs(gap[0].iloc[0])


@claim("good rules are undersold")
def _(fates, pooled, delivered, expected):
    n = fates["matches"]
    return (pooled(expected(fates["confidence"] * n, n, fates["base"], 10)) < delivered).iloc[-1]


@claim("get that precision, and the drifting people do not")
def _(told):
    return told["steady"]["future"] >= 0.8 > told["drifting"]["future"]


@claim("The rehearsal tells the two apart")
def _(told):
    return told["steady"]["rehearsal"] >= 0.8 > told["drifting"]["rehearsal"]


@claim("both methods meet the target with a similar recall")
def _(duel):
    return duel.loc["steady", "precision"].min() >= 0.8 and np.ptp(duel.loc["steady", "recall"]) < 0.1


@claim("hides far less than the paper's method")
def _(duel):
    return duel.loc[("drifting", "ours"), "hidden"] < 0.6 * duel.loc[("drifting", "paper"), "hidden"]


@claim("In about five studies of six, it is also right more often", share=5 / 6)
def _(duel):
    return duel.loc[("drifting", "ours"), "precision"] > duel.loc[("drifting", "paper"), "precision"]


@claim("It hides next to nothing")
def _(tossed):
    return tossed.counts["hidden"].sum() < 0.01 * tossed.counts["notifications"].sum()


@claim("transparency costs little or nothing")
def _(readable, forest):
    rules = readable.sort_values("recall")
    both = forest[forest["recall"].between(*rules["recall"].iloc[[0, -1]])]
    return (both["precision"] - np.interp(both["recall"], rules["recall"], rules["precision"])).mean() < 0.01


@claim("Those further to the right get more quiet, and tend to lose more.")
def _(field):
    t = field.table
    return (t["automatic"] / (t["automatic"] + t["manual"])).corr(t["lost"] / t["wanted"]) > 0
