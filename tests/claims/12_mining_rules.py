import pandas as pd

from claims import claim
from helpers.notifications import apply_rules, mine_rules


def as_set(rules):
    return {tuple(row.dropna()) for _, row in rules.loc[:, :"response"].iterrows()}


@claim("Some rows are dark all the way across, and some are pale.")
def _(shares):
    dark, pale = shares.loc[["card payment", "loan", "review"]], shares.loc[["call", "parcel", "sale"]]
    return dark.min(axis=None) > 0.5 and (pale.max(axis=1) < 0.5).sum() >= 2


@claim("The row of live streams is dark only at work.")
def _(shares):
    live = shares.loc["live stream"]
    return live["work"] > 0.7 and live.drop("work").max() < 0.4


@claim('Both rules have enough, but only the one with "work" has the confidence too.')
def _(dismissed, live, work):
    return (live & work).sum() >= 7 and dismissed[live & work].mean() >= 0.8 > dismissed[live].mean()


@claim("These are exactly the four rules on the slide.")
def _(toy):
    accepted = {("N2", place, "accept") for place in ("home", "other")}
    return as_set(mine_rules(toy, min_support=0.1)) == {
        ("N1", "dismiss"),
        ("N2", "work", "dismiss"),
        *accepted,
    }


@claim("Three of them only repeat {N1} → dismiss.")
def _(toy):
    extra = as_set(mine_rules(toy, min_support=0.1, prune=False)) - as_set(mine_rules(toy, min_support=0.1))
    return extra == {("N1", place, "dismiss") for place in ("home", "other", "work")}


@claim("Now N2 has a general rule and an exception.")
def _(toy):
    found = as_set(mine_rules(toy, min_support=0.1, min_confidence=0.65))
    return found == {("N1", "dismiss"), ("N2", "accept"), ("N2", "work", "dismiss")}


@claim("Nearly all the sets of one item are frequent. Of the sets with four or five items, most turn out not")
def _(sizes):
    share = pd.Series(sizes["frequent"]) / pd.Series(sizes["counted"])
    return share[1] > 0.9 and share[[4, 5]].max() < 0.5


@claim("They do. The minimums define the answer")
def _(ours, theirs, mined):
    return len(ours) > 0 and ours == theirs == mined


@claim("That is the same number again")
def _(found, mined):
    return found == len(mined)


@claim('It does when you add "home".')
def _(shares, dismissed, live):
    return shares.loc["live stream", "home"] < dismissed[live].mean() < shares.loc["live stream", "work"]


@claim("every rule has at least seven matches. When it counts the type, far more rules appear")
def _(rules, loose):
    return rules["matches"].min() >= 7 and len(loose) > 2 * len(rules)


@claim("the largest group has only one or two matches")
def _(bars):
    return bars["type"].idxmax() == "1–2"


@claim("On later days the order flips")
def _(lost):
    gap = lost["type"] - lost["antecedent"]
    return gap["first ten"] < 0 < gap["later"]


@claim("the only new rules are narrow ones, and they have memorised accidents")
def _(rules, loose, matches):
    return as_set(loose[loose["matches"] >= matches]) == as_set(rules)


@claim("Both kinds of rule do worse on later days")
def _(lost):
    return (lost.loc["later"] > lost.loc["first ten"]).all()


@claim("Only the morning sale at home gets through, and `apply_rules` agrees.")
def _(three, sales, hides):
    ours = [hides(three, row) for _, row in sales.iterrows()]
    return ours == apply_rules(three, sales).tolist() == [True, True, False, True]


@claim("Many only repeat a more general rule")
def _(rules, tomas, context):
    return len(mine_rules(tomas, context)) < len(rules) / 2


@claim("Without it, the second rule takes over at night, and a decision changes.")
def _(three, sales):
    return apply_rules(three[:2], sales).tolist() == [True, True, False, False]


@claim('print("changed:"')
def _(changed):
    return not changed.any()


@claim("It has the loans, the reviews, and the live streams at work. It also has his card payments")
def _(final):
    general = {(name, "dismiss") for name in ("loan", "review", "card payment")}
    return {*general, ("live stream", "work", "dismiss")} <= as_set(final)


@claim("There is no rule to hide all his messages, though he dismisses most of them.")
def _(final, dismissed, message):
    return ("message", "dismiss") not in as_set(final) and dismissed[message].mean() > 0.5


@claim("Most rules lie near the top or the bottom. The rule for all messages lies between")
def _(pool, star, stops):
    return (~pool["confidence"].between(0.25, 0.8)).mean() > 0.5 and stops[0] <= star.mean() < 0.8


@claim("A lower minimum buys quiet with mistakes.")
def _(tomas, dismissed):
    low, high = (apply_rules(mine_rules(tomas, min_confidence=bar), tomas) for bar in (0.5, 0.8))
    return (low & dismissed).sum() > (high & dismissed).sum() and dismissed[low].mean() < dismissed[
        high
    ].mean()
