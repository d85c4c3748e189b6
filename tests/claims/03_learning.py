import numpy as np
import pandas as pd

from claims import claim
from helpers import bandits


def stay_rates(crowds):
    return pd.DataFrame({name: bandits.stay_rates(crowd).mean() for name, crowd in crowds.items()})


@claim("The thick line is steady, but it lags far behind the change")
def _(track, rewards):
    slow = np.array(track(rewards, 0.05))
    return np.abs(np.diff(slow)).max() < 0.05 and slow[61:71].mean() > 0.25 + 0.2


@claim("The thin line reacts within a few films, but it also reacts to every piece of luck")
def _(track, rewards):
    fast = np.array(track(rewards, 0.5))
    return fast[61:67].min() < 0.5 and np.abs(np.diff(fast)).mean() > 0.12


@claim("The steady world rewards the slowest learner")
def _(misses):
    return misses["steady"].is_monotonic_increasing


@claim("The flipping one rewards more speed, but only up to a point")
def _(misses):
    return misses["flipping"].idxmin() == "α = 0.2"


@claim("at 0.5, chasing luck costs more than the speed gains")
def _(track, worlds, misses):
    # With each reward replaced by its chance, there is no luck to chase.
    chance = worlds["flipping"]
    middle, fast = (np.abs(track(chance, alpha)[:-1] - chance).mean() for alpha in (0.2, 0.5))
    return fast < middle and misses["flipping"]["α = 0.5"] > misses["flipping"]["α = 0.2"]


@claim('print("same choices:", (maya["choice"] == choices).all())')
def _(maya, choices):
    return (maya["choice"] == choices).all()


@claim("Each genre's value moves only on nights when it is chosen")
def _(rebuilt, values, choices):
    unchosen = np.diff(rebuilt, axis=0)[np.arange(99), 1 - choices[:-1]]
    return np.allclose(rebuilt, values) and not unchosen.any()


@claim("her chance of a thriller follows the gap between the two values")
def _(thriller, values):
    return np.allclose(thriller["probability"], 1 / (1 + np.exp(-8 * (values[:, 1] - values[:, 0]))))


@claim("win-stay-lose-switch stays a little above 0.6. The two models with values climb above 0.8")
def _(curves):
    late = curves.tail(20).mean()
    return 0.6 < late["win-stay"] < 0.65 and late[["values", "both"]].min() > 0.8


@claim("Habit alone stays near one half. The two")
def _(curves):
    return (curves["habit"] - 0.5).abs().max() < 0.035


@claim("keep climbing long after win-stay-lose-switch has stalled")
def _(curves):
    gain = curves.loc[41:60].mean() - curves.loc[11:20].mean()
    return abs(gain["win-stay"]) < 0.015 and gain[["values", "both"]].min() > 0.04


@claim("It looks that way")
def _(curves):
    return (curves["both"] - curves["values"]).tail(20).mean() > 0.04


@claim("it widened the gap between their utilities, so that they choose less at random")
def _(crowds, kinds):
    def certainty(name):
        model, settings = kinds[name]
        latent = bandits.latent_values(model, crowds[name].head(20_000), settings)
        return (latent["probability"] - 0.5).abs().mean()

    return certainty("both") > certainty("values") + 0.05


@claim("So the gain needs no habit")
def _(swapped):
    late = swapped.loc[81:100].mean()
    return abs(late["sharper"] - late["both"]) < 0.015 and late["sharper"] > late["values"] + 0.04


@claim("the viewers with a habit are the slowest to recover, and win-stay-lose-switch is the quickest")
def _(swapped):
    nights = (swapped.loc[101:] < 0.5).sum().sort_values()
    return nights.index[0] == "win-stay" and nights.index[-1] == "both" and nights.is_unique


@claim("The swap tells the two apart")
def _(swapped):
    return (swapped["sharper"] - swapped["both"]).loc[101:130].mean() > 0.15


@claim("Losses wear a value down, but a habit is fed by every repeat")
def _(kinds):
    model, settings = kinds["both"]
    losses = bandits.read_trials(pd.DataFrame({"choice": [1] * 10, "reward": 0}), options=[0, 1])
    latent = bandits.latent_values(model, losses, settings).query("option == 1")
    return (np.diff(latent["Q"]) < 0).all() and (np.diff(latent["C"]) > 0).all()


@claim("for a while the best of all is win-stay-lose-switch")
def _(swapped):
    best = swapped.idxmax(axis=1)
    return (best.loc[101:115] == "win-stay").all() and best.iloc[-1] != "win-stay"


@claim("Viewers with habits spread over the whole range, and pile up at both ends")
def _(shares):
    counts, _ = np.histogram(shares["habit"], 10, (0, 1))
    return counts.min() > 0 and counts[[0, -1]].min() > 2 * counts[3:7].max()


@claim("The viewers with values (top) nearly all favour thrillers")
def _(shares):
    return (shares["values"] > 0.5).mean() > 0.95


@claim("Their first random picks grow into a habit")
def _(crowds):
    choices = crowds["habit"]["choice"].to_numpy().reshape(-1, 100)
    early, later = choices[:, :5].mean(axis=1), choices[:, 5:].mean(axis=1)
    return later[early > 0.5].mean() > later[early < 0.5].mean() + 0.2


@claim("About as many are devoted to thrillers")
def _(shares):
    return abs((shares["habit"] < 0.2).mean() - (shares["habit"] > 0.8).mean()) < 0.05


@claim("a viewer who is hardly typical")
def _(shares):
    return shares["habit"].between(0.4, 0.6).mean() < 0.15


@claim("With values alone, a loss makes staying less likely, though it is still far more likely than")
def _(crowds):
    rates = stay_rates(crowds)
    return (
        rates["win-stay"]["after_loss"] + 0.4
        < rates["values"]["after_loss"]
        < rates["values"]["after_win"] - 0.1
    )


@claim("With habit alone, wins and losses make almost no difference")
def _(crowds):
    return np.ptp(stay_rates(crowds)["habit"]) < 0.02


@claim("thrillers, and they do")
def _(matchers):
    return abs(matchers["choice"].mean() - 0.6) < 0.025


@claim("It does. You wrote the rules once")
def _(Forgetful, task, no_decay, maya):
    return bandits.simulate(Forgetful, task, no_decay, rng=2).equals(maya)
