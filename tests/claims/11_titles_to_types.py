import numpy as np
import pandas as pd

from claims import claim
from helpers import notifications

SUBJECTS = {"sale", "offer", "parcel", "ship", "deliveri", "rate", "review", "order", "purchas"}


@claim("He seldom opens Coinbox, his bank. He never opens Wakewell")
def _(rates):
    others = rates[["Chatter", "Snapwall", "Bazaar"]]
    return rates["Wakewell"] == 0 and rates["Coinbox"] < 0.25 and others.min() > rates["Coinbox"] + 0.15


@claim("That is right for Tomás.")
def _(reminders):
    return reminders == ["Wakewell"]


@claim("The mistakes start high and fall quickly")
def _(wrong):
    return wrong[1] >= 10 and wrong[7] < wrong[1] / 2


@claim("Most have just had too few chances, and are opened later.")
def _(zero, real):
    mistaken = zero[~real & zero[1]]
    return (~mistaken[21]).mean() > 0.5


@claim("One sleepy tap, and his alarm clock is an ordinary app")
def _(slip):
    return "Wakewell" not in notifications.reminder_apps(slip)


@claim("Most come once and never again")
def _(rest):
    return (rest["title"].value_counts() == 1).mean() > 0.5


@claim('Where they differ, ours has kept a word that the longer list drops, such as "get".')
def _(rest, terms, clean):
    ours = [set(clean(row.title, row.app, row.sender).split()) for row in rest.itertuples()]
    theirs = [set(text.split()) for text in terms]
    extra = set().union(*map(set.difference, ours, theirs))
    return all(map(set.issuperset, ours, theirs)) and "get" in extra and not extra & set().union(*theirs)


@claim("A few terms recur all the time, while most come once. Those all flood in")
def _(sizes, seen):
    return sizes[1] < sizes[7] <= sizes[13] < len(seen) / 2 and sizes[14] == len(seen)


@claim("Several terms stay away for longer than two days.")
def _(waits):
    return (waits > 2).sum() >= 3


@claim("These are five of the cleaned titles from Bazaar")
def _(few, terms, rest):
    bazaar = [set(text.split()) for text in terms[rest["app"] == "Bazaar"]]
    return all(any(set(text.split()) <= title for title in bazaar) for text in few)


@claim("The two offers are closest, because they share two terms. The parcel shares nothing")
def _(D):
    sales = np.sort(D[np.triu_indices(4, 1)]).round(2)
    return D[2, 3].round(2) == sales[0] == 0.42 and (*sales[[1, -1]], *D[4, :4]) == (0.5, 0.65, 1, 1, 1, 1)


@claim('print("same clusters:"')
def _(same):
    return same.all()


@claim("he opens most sales and parcels, and few requests for a review")
def _(by_type, shop, theirs, rates):
    review = (shop["true_kind"] == "review").groupby(theirs).mean() > 0.5
    return by_type[review].max() < 0.35 and by_type[~review].min() > max(0.5, rates["Bazaar"])


@claim("It made him look undecided.")
def _(rates):
    return 0.35 < rates["Bazaar"] < 0.65


@claim("Names push titles of one kind apart, such as calls from two friends. And they pull different kinds")
def _(pairs):
    change = pairs["names"] - pairs["no names"]
    return change["same kind, other sender"] > 0.1 and change["same sender, other kind"] < -0.1


@claim("The threshold would not save us, because friends write often")
def _(tomas):
    kept = notifications.TitleTypes().fit(tomas.assign(sender="")).terms
    return len(set(kept) & set(tomas["sender"].str.lower())) >= 2


@claim("The third is bad news, filed with the good news.")
def _(types, new, shop, theirs):
    first, second, third = types.assign(new)
    shipped = theirs[shop["title"].str.endswith("shipped")]
    return pd.isna(second) and first == third == shipped.mode()[0]


@claim("A small radius **splits** a kind into several types.")
def _(kinds_by_cluster):
    holds = kinds_by_cluster(0.1) > 0
    return len(holds) >= 6 and (holds.sum(axis=1) == 1).all()


@claim("A large radius **merges** kinds, and one bar has several colours.")
def _(kinds_by_cluster):
    return (kinds_by_cluster(0.7) > 0).sum(axis=1).max() >= 2


@claim("It follows chains, so one title between two clusters can join them.")
def _(dbscan, D, days):
    label = dbscan(D, 0.7, days / 2)
    return D[(label[:, None] == label) & (label >= 0)].max() == 1


@claim("These titles have different subjects, and share only words that say nothing about either.")
def _(bridge, terms):
    shared = set.intersection(*(set(text.split()) for text in terms[bridge.index]))
    return bool(shared) and not shared & SUBJECTS


@claim("There is none.")
def _(shares):
    change = shares.loc[[0.2, 0.45, 0.7]].diff().dropna()
    return (change["split"] < 0).all() and (change["merged"] > 0).all() and shares.sum(axis=1).min() > 5


@claim("A radius of 0.3 merges fewer, but splits")
def _(shares):
    return shares.merged[0.3] < shares.merged[0.45] and shares.split[0.3] > shares.split[0.45]


@claim("One of 0.6 splits fewer, but merges")
def _(shares):
    return shares.split[0.6] < shares.split[0.45] and shares.merged[0.6] > shares.merged[0.45]


@claim("They have no type of their own")
def _(types, rest):
    own = (rest["true_kind"] == "like").groupby(types.assign(rest)).mean()
    return not {"like", "photo"} & set(types.terms) and own.max() < 0.5
