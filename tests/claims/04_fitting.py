import numpy as np
import pandas as pd

from claims import claim
from helpers import bandits


@claim("The code matches the table")
def _(chances, five):
    return np.allclose(chances(0.2, five), [0.5, 0.9, 0.9, 0.1, 0.9])


@claim("Every likelihood is tiny")
def _(guesses):
    return guesses.max() < 1e-5


@claim("The product is too small for the computer to store, so it becomes exactly zero")
def _(long_run):
    return long_run.prod() == 0 and long_run.min() > 0


@claim("The curve climbs steeply from the left")
def _(curve):
    slopes = np.diff(curve)
    return slopes[0] > np.abs(slopes[1:]).max() and np.isclose(curve[-1], 200 * np.log(0.5))


@claim("Until the first break, the curve is highest at the left edge")
def _(noor, broke_rule, log_likelihood, grid):
    def peak(nights):
        return np.argmax([log_likelihood(e, noor.head(nights)) for e in grid])

    first = broke_rule(noor).argmax() + 2
    return peak(first - 1) == 0 and peak(first) > 0


@claim("As the nights add up, the peak settles and the curve closes in around it")
def _(noor, broke_rule, log_likelihood, grid):
    def width(nights):
        ll = np.array([log_likelihood(e, noor.head(nights)) for e in grid])
        return np.exp(ll - ll.max()).sum()

    moves = np.abs(np.diff(broke_rule(noor).cumsum() / np.arange(1, 200)))
    return width(200) < width(10) / 1.5 and moves[100:].max() < moves[:50].max() / 2


@claim("The answer agrees with the grid's")
def _(result, best):
    return abs(result.x[0] - best) < 0.01


@claim("Noor is `viewer03`, and her row matches ours")
def _(viewers, result):
    hers = viewers.table.loc["viewer03", ["epsilon", "log_likelihood"]].astype(float)
    return np.allclose(hers, [result.x[0], -result.fun], atol=1e-3)


@claim("Few models have such a *closed form*")
def _(noor, broke_rule, result):
    return abs(2 * broke_rule(noor).mean() - result.x[0]) < 5e-4


@claim("The formula, our fit and the lecture all agree")
def _(row, built, log_likelihood):
    steps = np.linspace(0, 1, 1000)
    nearest = max(steps[200:300], key=lambda e: log_likelihood(e, built))
    found = round(row["epsilon"], 4), round(row["log_likelihood"], 2), round(nearest, 4)
    return found == (0.2565, -191.84, 0.2563)


@claim("The first number is the one in the lecture's grid")
def _(cushioned, log_likelihood, built):
    return abs(np.log(cushioned).sum() + 2307.486964) < 1e-5 and log_likelihood(0, built) == -np.inf


@claim("Most of them missed a trial now and then")
def _(datasets):
    missed = pd.read_csv(datasets.path("learners", "trials.csv")).set_index("participant")["choice"].isna()
    return missed.groupby("participant").any().mean() > 0.5


@claim("They agree, so let `helpers` fill a whole grid")
def _(ours, theirs, one):
    return np.isclose(ours, theirs.item()) and len(one) == 240


@claim("So a lower $\\alpha$ with a higher $\\beta$ makes much the same choices")
def _(surface):
    table = surface.table
    near = table[table["log_likelihood"] > table["log_likelihood"].max() - 3]
    return near["alpha"].corr(near["beta"]) < -0.2


@claim("of the 100 learners, and gives no warning")
def _(once, missed):
    return missed.sum() >= 3 and once["ok"][missed].all()


@claim("Most of the missed learners have a low beta or a low alpha")
def _(top, missed):
    return ((top["beta"] < 5) | (top["alpha"] < 0.2))[missed].mean() > 0.5


@claim("Most ended in the corner")
def _(once, missed):
    return (once.loc[missed, ["alpha", "beta"]].max(axis=1) < 1e-6).mean() > 0.75


@claim("so the start is far too confident for them")
def _(crowd, top, missed, search, learner_ll):
    """It scores below guessing, and a timid start does better."""
    lost = dict(list(crowd[crowd["participant"].map(missed)].groupby("participant")))
    below = [learner_ll((0.5, 10), trials) < 500 * np.log(0.5) for trials in lost.values()]
    again = [top["log_likelihood"][who] - search(trials, (0.1, 1))["LL"] > 1 for who, trials in lost.items()]
    return np.mean(below) > 0.75 and np.mean(again) < 0.5


@claim("The ground is level both ways")
def _(learner_ll, one):
    return np.allclose([learner_ll(theta, one) for theta in [(0.5, 0), (0, 10)]], learner_ll((0, 0), one))


@claim("Second peaks are rare in this crowd")
def _(depth):
    return 1 <= (depth > 1).sum() <= 10


@claim("A valley cuts a low peak at a small alpha off from a higher peak at a larger alpha")
def _(crest, rim, depth):
    return (rim[depth.idxmax()] - crest).idxmax() < crest.idxmax()


@claim("Ten starts cut the misses")
def _(left, missed):
    return left <= missed.sum() / 3


@claim("Most estimates have a beta below 10")
def _(fit):
    return (fit.table["beta"] < 10).mean() > 0.7


@claim("Short records are the likeliest to be flagged")
def _(fit):
    return (fit.table["flags"] != "").groupby(fit.table["trials"]).mean().idxmax() == 30


@claim("the LL was still rising there")
def _(fit, learners):
    walled = fit.table[fit.table["beta"] > 20 - 1e-6]
    wider = bandits.fit(fit.model, learners, bounds={"beta": (0, 40)}).table.loc[walled.index]
    return (wider["beta"] > 20).all()


@claim("almost any value would do as well")
def _(cover, ends):
    return cover.loc[ends[0]].min() > 0.8


@claim("But the flag marks only the worst cases")
def _(fit, cover):
    said = pd.DataFrame({name: fit.table["flags"].str.contains(f"{name} not identified") for name in cover})
    return (said == (cover > 0.9)).all(axis=None)


@claim("An unflagged estimate can still be vague")
def _(cover, flagged):
    return (cover.drop(flagged.index) > 0.5).any(axis=None)
