import numpy as np
import pandas as pd

from claims import claim
from helpers import bandits, datasets


def share_made_up(curve, night):
    """How much of the way back to its level a curve goes on the night after `night`."""
    level = curve.loc[12:20].mean()
    return (curve[night + 1] - curve[night]) / (level - curve[night])


@claim("On most nights the viewer stays with a genre after a like")
def _(month):
    kept = (np.diff(month["choice"]) == 0) == (month["reward"].to_numpy()[:-1] == 1)
    return kept.mean() > 2 / 3


@claim("The choice rule says 0.9 and 0.1, and one year comes close")
def _(stayed, won):
    return np.allclose([stayed[won].mean(), stayed[~won].mean()], [0.9, 0.1], atol=0.08)


@claim("had no memory, and could not make so wide a gap")
def _(stayed, won, chances, rng):
    bias = {"bias": np.linspace(0.1, 0.9, 50)}
    coins = bandits.stay_rates(
        bandits.simulate(bandits.RandomChoice, bandits.Bandit(chances, 365), bias, rng=rng)
    )
    return (coins["after_win"] - coins["after_loss"]).abs().max() < (
        stayed[won].mean() - stayed[~won].mean()
    ) / 2


@claim("The choices and the stay rates agree with ours")
def _(again, choice, stayed, won):
    ours = [stayed[won].mean(), stayed[~won].mean()]
    return (again["choice"] == choice).all() and np.allclose(bandits.stay_rates(again), ours)


@claim('average.round(2).to_frame("stay rate")')
def _(average):
    return abs(average["after_loss"] - 0.05) < 0.005


@claim("It is just a mean for each trial")
def _(by_hand, curve):
    return np.allclose(by_hand, curve["mean"])


@claim("The curve rises above the dotted line of guessing at once, and then stalls")
def _(mean, margin):
    return (mean - margin).loc[2:].min() > 0.5 and abs(mean.loc[3:12].mean() - mean.loc[51:].mean()) < 0.02


@claim("Night 60 is no better than night 5")
def _(mean, margin):
    return mean[60] - mean[5] < 2 * margin[60]


@claim("The thriller's share matches the simulation")
def _(run, mean):
    return abs(run[1] / run.sum() - mean.loc[6:].mean()) < 0.007


@claim("As epsilon goes from 0 to 1, staying after a win falls from 1 to one half")
def _(table, epsilons):
    slope, start = np.polyfit(epsilons, table[["after_win", "after_loss", "best"]], 1)
    return np.allclose([start, start + slope], [[1, 0, 2 / 3], [0.5, 0.5, 0.5]], atol=0.035)


@claim("Either would give you a fair guess")
def _(table, epsilons):
    guesses = [2 * (1 - table["after_win"]), 2 * table["after_loss"]]
    return all((guess - epsilons).abs().mean() < 0.08 for guess in guesses)


@claim("The share of best choices moves much less, so luck hides more of its trend")
def _(table, epsilons):
    unexplained = 1 - table.corrwith(pd.Series(epsilons)) ** 2
    return unexplained["best"] > 2 * unexplained[["after_win", "after_loss"]].max()


@claim("Apart from luck, no viewer stays after a loss more than half the time")
def _(table, sweep):
    losses = (sweep["reward"] == 0).groupby(sweep["participant"]).sum()
    return (table["after_loss"] < 0.5 + 4 * 0.5 / np.sqrt(losses)).all()


@claim("A higher epsilon flattens both toward one half")
def _(swap_curve, catalogues):
    swings = [
        [(swap_curve(pair, e) - 0.5).abs().max() for e in (0, 0.4, 0.8)] for pair in catalogues.values()
    ]
    return (np.diff(swings) < 0).all()


@claim("In the mixed catalogue Maya is back one night later")
def _(swap_curve, catalogues):
    curve = swap_curve(catalogues["mixed"], 0.2)
    return curve[21] < 0.42 and abs(share_made_up(curve, 21) - 1) < 0.1


@claim("In the good one she needs several nights")
def _(swap_curve, catalogues):
    curve = swap_curve(catalogues["good"], 0.2)
    short = curve.loc[12:20].mean() - curve
    return short[21] > 0.4 and short[23] > 0.07 and abs(short[28]) < 0.025


@claim("that share is the sum of the two genres' chances of being left")
def _(swap_curve, leave):
    cases = [([0.65, 0.95], 0), ([0.65, 0.95], 0.4), ([0.5, 0.9], 0.2), ([0.05, 0.55], 0.1)]
    return all(abs(share_made_up(swap_curve(*case), 21) - leave(*case).sum()) < 0.07 for case in cases)


@claim("The sum is 1 whenever the genres' chances of paying add up to 1")
def _(leave, swap_curve):
    sums = [leave([q, 1 - q], epsilon).sum() for q in (0.2, 0.35) for epsilon in (0, 0.2, 0.8)]
    return np.allclose(sums, 1) and abs(share_made_up(swap_curve([0.2, 0.8], 0.2), 21) - 1) < 0.05


@claim("Some are near the corner of perfect rule-following, and others are nearer to chance")
def _(rates):
    gap = rates["after_win"] - rates["after_loss"]
    return gap.max() > 0.8 and gap.min() < 0.5


@claim("They scatter around the model's line")
def _(rates):
    off = rates.sum(axis=1) - 1
    return abs(off.mean()) < 0.04 and off.std() < 0.1


@claim("Each viewer's place along the line hints at their")
def _(rates):
    truth = pd.read_csv(datasets.path("film_nights", "truth.csv"), index_col="viewer")["epsilon"]
    return truth.corr(rates["after_loss"] - rates["after_win"]) > 0.85
