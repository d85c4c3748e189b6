import numpy as np

from claims import claim

FILMS = [1, 2, 5, 10, 20, 50, 100, 200]


def by_films(errors, spread, model):
    return np.array([errors(spread, films)[model] for films in FILMS])


@claim("The belief about thrillers keeps moving")
def _(maya):
    moved = maya[["comedy", "thriller"]].diff().abs().gt(0).sum()
    return moved["thriller"] > 90 and moved["comedy"] <= 5


@claim("The belief about thrillers ends near the truth")
def _(maya):
    return abs(maya["thriller"].iloc[-1] - 0.75) < 0.125


@claim("because the service offered a comedy on only")
def _(maya):
    moved = maya["comedy"].diff().abs() > 0
    return (maya["offered"] == 0).sum() <= 5 and (maya["offered"].shift()[moved] == 0).all()


@claim("Most viewers are offered a thriller almost every night")
def _(offered):
    most, never = (offered >= 0.9).mean(), (offered < 0.1).mean()
    return most > 0.5 and never > 0.12 and 1 - most - never < 0.15


@claim("A viewer who likes their first thriller is seldom trapped")
def _(first, offered):
    return (offered[first == "liked"] < 0.1).mean() < 0.1


@claim("One who dislikes it is trapped about half the time")
def _(first, offered):
    return abs((offered[first == "disliked"] < 0.1).mean() - 0.5) < 0.17


@claim("A few viewers start so well with comedies that they never see a thriller at all")
def _(runs):
    never = [run for run in runs if not run["offered"].any()]
    return 0 < len(never) < 0.1 * len(runs) and all(run["comedy"].min() >= 0.5 for run in never)


@claim("The remedy is to try the other option now and then")
def _(belief, taste, rng):
    def share_wrong(explore):
        likes, seen = np.zeros((2, 2000, 2))
        for _ in range(100):
            best = (belief(likes, seen) + 1e-9 * rng.random(seen.shape)).argmax(axis=1)
            shown = np.eye(2)[best ^ (rng.random(2000) < explore)]
            likes, seen = likes + shown * (rng.random(seen.shape) < taste), seen + shown
        return (best == 0).mean()

    return share_wrong(0.1) < share_wrong(0) / 2


@claim("The viewer's share of thrillers lies in the middle of the coin's runs")
def _(coins, observed):
    low, high = coins["picks a thriller"].quantile([0.25, 0.75])
    return low <= observed["picks a thriller"] <= high


@claim("Not one of its runs comes close")
def _(coins, observed):
    return observed["repeats after a like"] > coins["repeats after a like"].max() + 0.05


@claim("With five films each, you would do better to ignore who is who")
def _(few):
    return few["aggregate"] < few["individual"]


@claim("The more viewers differ, the higher that level, and the sooner the individual model wins")
def _(errors, spreads):
    levels = [errors(spread, 20)["aggregate"] for spread in spreads]
    losses = [(by_films(errors, s, "individual") > by_films(errors, s, "aggregate")).sum() for s in spreads]
    return (np.diff(levels) > 0).all() and (np.diff(losses) <= 0).all() and losses[-1] < losses[0]


@claim("The individual model improves as the films add up")
def _(errors):
    own = by_films(errors, 0.1, "individual")
    return (np.diff(own[1:]) < 0).all() and own[-1] < own[0] / 3


@claim("because its error comes from real differences between people")
def _(errors):
    alike, unlike = (by_films(errors, spread, "aggregate") for spread in (0, 0.1))
    return np.ptp(unlike) < 0.01 and alike.mean() < unlike.mean() / 10


@claim("When people are alike, it is hard to beat")
def _(errors):
    return (by_films(errors, 0.025, "aggregate") < by_films(errors, 0.025, "individual")).all()


@claim("a few films of your own are worth more than thousands of other people's")
def _(errors):
    return errors(0.3, 5)["individual"] < errors(0.3, 200)["aggregate"]
