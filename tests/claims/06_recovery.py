import re
from dataclasses import replace
from unittest import mock

import numpy as np
from scipy import stats

from claims import claim
from helpers import bandits

LEARNER = bandits.RescorlaWagner


def at_bound(study):
    return study.fit.table["beta"] > 19.9


def gap_by_night(study, viewers):
    """How differently a slow and a fast learner would choose on each night, given the same past."""
    slow, fast = (
        bandits.trial_likelihood(LEARNER, study.fit.trials, viewers.assign(alpha=alpha))
        for alpha in (0.3, 0.7)
    )
    return (slow["probability"] - fast["probability"]).abs().groupby(slow["trial"]).mean()


@claim("The estimates lie close to the diagonal along its whole length.")
def _(true, found):
    return np.abs(found - true).max() < 0.18


@claim("The misses are about twice as large at 0.8.")
def _(miss):
    return 1.5 < miss[0.8] / miss[0.1] < 3.2


@claim("The correlation is close to 1 and the bias is close to 0.")
def _(report):
    return report["ours"]["correlation"] > 0.97 and abs(report["ours"]["bias"]) < 0.025


@claim("The correlation has not moved. Only the bias and the RMSE show the slip.")
def _(report):
    change = (report["halved"] - report["ours"]).abs()
    return change["correlation"] < 1e-9 and min(change["bias"], change["rmse"]) > 0.1


@claim("The misses are about as small as before, but the correlation is much lower.")
def _(report):
    change = report["alike"] - report["ours"]
    return abs(change["rmse"]) < 0.022 and change["correlation"] < -0.1


@claim("The differences between these players are about as small as the errors.")
def _(alike, report):
    return 0.5 < alike.std() / report["alike"]["rmse"] < 2


@claim("They close in on the diagonal as nights are added, quickly at first and then slowly.")
def _(draw):
    few, some, many = (float(re.findall(r"\d\.\d+", draw(T, mock.Mock()))[1]) for T in (10, 100, 500))
    return few > 0.13 and (few - some) / 90 > (some - many) / 400 > 0


@claim("It does. `parameter_recovery`")
def _(fit, found):
    return np.allclose(fit.table["epsilon"], found, atol=0.001)


@claim("its numbers are near ours but not the same")
def _(report, rng):
    task = bandits.Bandit([0.5, 0.75], 500)
    again = bandits.parameter_recovery(bandits.WinStayLoseSwitch, task, participants=30, rng=rng)
    return (again.summary.iloc[0] - report["ours"]).abs().max() < 0.035


@claim("The learning rate recovers fairly well")
def _(usual):
    return usual.summary.correlation.alpha > 0.8


@claim("The inverse temperature does worse.")
def _(usual):
    return usual.summary.correlation.beta < usual.summary.correlation.alpha - 0.1


@claim("it runs high by")
def _(usual):
    return usual.summary.bias.beta > 1


@claim("Low values recover well, but high ones fan out, some as far as the bound of 20.")
def _(usual):
    miss, beta = usual.errors["beta"].abs(), usual.true["beta"]
    low, high = miss[beta < 4].median(), miss[beta > 8].median()
    return low < 0.8 and high > 2.5 * low and at_bound(usual).sum() >= 5


@claim("is too low, $\\hat\\beta$ tends to be too high")
def _(copies):
    return copies.tradeoffs.loc["alpha", "beta"] < -0.35


@claim("a larger $\\beta$ blows them up again, so the choices look much the same")
def _(copies):
    def chances(alpha, beta):
        theta = {"alpha": alpha, "beta": beta}
        return bandits.trial_likelihood(LEARNER, copies.fit.trials, theta)["probability"]

    truth = chances(0.1, 4)
    return (chances(0.05, 5) - truth).abs().mean() < (chances(0.05, 4) - truth).abs().mean()


@claim("for true values of beta from about 4 upward")
def _(easy):
    return at_bound(easy).mean() > 0.15 and (easy.true["beta"][at_bound(easy)] > 4).mean() > 0.9


@claim("It is much worse.")
def _(usual, easy):
    return (easy.summary["rmse"] > 1.25 * usual.summary["rmse"]).all()


@claim("On the usual task, only")
def _(count, usual, nights_against):
    return (nights_against(usual) <= 2).mean() < (count <= 2).mean() / 2


@claim("The fewer such nights, the more often the estimate hits the bound.")
def _(at_bound, group):
    shares = at_bound.groupby(group, observed=True).mean()
    return shares.iloc[0] > 0.85 and shares.diff().max() < -0.1


@claim('The fit is flagged "beta at bound", and its interval has no upper limit')
def _(easy, count):
    never = count.index[(count == 0) & at_bound(easy)]
    fit = bandits.fit(LEARNER, easy.fit.trials[easy.fit.trials["participant"].isin(never)])
    beta = fit.intervals().query("parameter == 'beta'").set_index("participant")
    flags, wide = fit.table["flags"].str, beta["high"] - beta["low"] > 18
    agree = flags.contains("beta not identified") == wide
    return flags.contains("beta at bound").mean() > 0.9 and (beta["high"] == 20).all() and agree.all()


@claim("Once a viewer has settled on thrillers, a fast learner and a slow one do nearly the same thing")
def _(easy, usual, viewers):
    return gap_by_night(easy, viewers).tail(50).mean() < gap_by_night(usual, viewers).tail(50).mean() / 2


@claim("The estimates at the bound would move up with it, and be more wrong.")
def _(easy):
    stuck = easy.fit.trials[easy.fit.trials["participant"].map(at_bound(easy))]
    return bandits.fit(LEARNER, stuck, bounds={"beta": (0, 100)}).table["beta"].median() > 30


@claim("The search already finds the highest likelihood.")
def _(easy):
    grid = {"alpha": np.linspace(0, 1, 41), "beta": np.linspace(0, 20, 41)}
    trials, fitted = easy.fit.trials, easy.fit.table["log_likelihood"]
    return all(
        bandits.likelihood_grid(LEARNER, trials[trials["participant"] == who], grid)
        .table["log_likelihood"]
        .max()
        < fitted[who] + 0.05
        for who in fitted.index[at_bound(easy)][:5]
    )


@claim("It keeps estimates plausible.")
def _(easy):
    steadied = bandits.fit(LEARNER, easy.fit.trials, prior={"beta": stats.gamma(2, scale=3)})
    return (steadied.table["beta"] - easy.true["beta"]).pow(2).mean() ** 0.5 < easy.summary.rmse.beta / 2


@claim("The easy task has by far the largest error for both parameters.")
def _(studies):
    others = [study.summary["rmse"] for name, study in studies.items() if name != "easy"]
    return (studies["easy"].summary["rmse"] > 1.15 * np.max(others, axis=0)).all()


@claim("Reversals remove most of the excess")
def _(studies):
    usual, _, easy, mended = (study.summary["rmse"] for study in studies.values())
    return (easy - mended > (easy - usual) / 2).all()


@claim("because each one makes the viewer learn again")
def _(studies, viewers):
    """Slow and fast learners part just after a reversal, and agree again before the next."""
    blocks = gap_by_night(studies["easy, reversing"], viewers).to_numpy().reshape(5, 20)[1:]
    return blocks[:, 1:6].mean() > 2 * blocks[:, -5:].mean()


@claim("They do little for the usual task")
def _(studies):
    return (
        (studies["usual, reversing"].summary["rmse"] / studies["usual"].summary["rmse"])
        .between(0.8, 1.25)
        .all()
    )


@claim("close enough to keep the viewer learning anyway")
def _(studies, viewers):
    steady, reversing = (gap_by_night(studies[name], viewers) for name in ("usual", "usual, reversing"))
    return steady.tail(50).mean() > 0.75 * reversing.tail(50).mean()


@claim("The RMSE falls as nights are added, quickly at first.")
def _(curve):
    slopes = np.diff(curve) / np.diff(curve.index)
    return (slopes < 0).all() and slopes[0] < 5 * slopes[-1]


@claim("She needs about 200, which come close to the line, and 400 would leave room to spare.")
def _(curve):
    return curve[100] > 0.115 and abs(curve[200] - 0.1) < 0.02 and curve[400] < 0.08


@claim("halving the error takes four times the trials")
def _(curve):
    return 0.38 < curve[400] / curve[100] < 0.62


@claim("Without the habit, the median estimates are right.")
def _(medians):
    return np.allclose(medians["no habit"], [0.5, 5], rtol=0.06)


@claim("is too low and $\\hat\\beta$ is about twice the truth")
def _(medians):
    return medians["habit"]["alpha"] < 0.4 and 8 < medians["habit"]["beta"] < 12


@claim("More nights would not help")
def _(long, truth, rng):
    task, theta = replace(long, trials=1600), truth | {"beta_c": 2}
    played = bandits.simulate(bandits.RescorlaWagnerKernel, task, theta, participants=40, rng=rng)
    median = bandits.fit(LEARNER, played).parameters.median()
    return median["alpha"] < 0.4 and median["beta"] > 8
