import numpy as np

from claims import claim
from helpers import bandits


def lead_in_errors(contest, by):
    """The total of `Both` minus that of `Learner`, in standard errors across people."""
    scores = contest.table.pivot(index="participant", columns="model", values=by)
    gap = scores["RescorlaWagnerKernel"] - scores["RescorlaWagner"]
    return gap.mean() / gap.sem()


def misses(table):
    return table["predicted"] - table["observed"]


@claim("Nothing is missing, but")
def _(raw, authors):
    return raw.notna().all(axis=None) and raw["subject"].nunique() - len(authors) == 20


@claim("The share climbs to about two thirds in each block of 15 trials.")
def _(curve):
    return np.allclose(curve.iloc[14::15], 2 / 3, atol=0.1)


@claim("which is well *below* chance")
def _(curve):
    return curve.iloc[15::15].max() < 0.25


@claim("Many are still going to the old one.")
def _(kept):
    old = kept.groupby("subject")["correct"].shift()
    return (kept["choice"] == old)[old.notna() & (old != kept["correct"])].mean() > 0.6


@claim("They do, for all")
def _(same, authors):
    return same.all(axis=None) and len(same) == len(authors)


@claim("It would have caught rows in the wrong order, a wrong reward column or a needless reset.")
def _(trials, kept, authors, rng):
    slips = [
        trials.assign(trial=trials.groupby("participant")["trial"].transform(rng.permutation)),
        trials.assign(reward=trials["chose_best"]),
        bandits.read_trials(kept, participant="subject", reward="outcome", reset="block"),
    ]
    rates = [bandits.stay_rates(slip.sort_values(["participant", "trial"]))["after_win"] for slip in slips]
    return all((rate - authors["ws"]).abs().max() > 0.01 for rate in rates)


@claim("Most people nearly always stay after a fish. They differ far more in what they do after rubbish")
def _(stay):
    spread = stay.quantile(0.75) - stay.quantile(0.25)
    return stay["after_win"].median() > 0.9 and spread["after_loss"] > 1.5 * spread["after_win"]


@claim("all three methods put people in much the same order. Neither of ours is closer on every parameter")
def _(alone, pooled, theirs):
    a, p = (fit.parameters.corrwith(theirs, method="spearman") for fit in (alone, pooled))
    return min(*a, *p) > 0.75 and (a > p).any() and (p > a).any()


@claim("Either kind of prior removes the pile.")
def _(alone, pooled, theirs):
    return (alone.table.beta > 19.9).mean() > 0.15 and max(pooled.table.beta.max(), theirs.beta.max()) < 19.9


@claim("Pooling learns that most people have high learning rates, and pulls uncertain ones up toward them.")
def _(alone, pooled):
    rates = ["alpha_gain", "alpha_loss"]
    rise = (pooled.table[rates] - alone.table[rates])[alone.table[rates] < 0.5].mean()
    return (pooled.population["median"][rates] > 0.7).all() and (rise > 0.05).all()


@claim("Our own estimates flatter the method.")
def _(recovery):
    return recovery.correlation["ours", "alpha_loss"] > recovery.correlation["theirs", "alpha_loss"] + 0.03


@claim("and every RMSE is larger")
def _(recovery):
    return (recovery.rmse["theirs"] > recovery.rmse["ours"]).all()


@claim("90 trials measure each learning rate only to within about 0.2")
def _(recovery):
    return recovery.rmse["theirs"].drop("beta").between(0.13, 0.25).all()


@claim("The two rates of a typical person differ by about as much")
def _(theirs):
    return round((theirs.alpha_loss - theirs.alpha_gain).abs().median(), 1) == 0.2


@claim("Even the head count depends on the method.")
def _(alone, pooled):
    a, p = ((fit.table.alpha_loss > fit.table.alpha_gain).mean() for fit in (alone, pooled))
    return p - a > 0.1


@claim("The three models that learn values are far ahead of the three that do not.")
def _(cost):
    learn = ["Learner", "Asymmetric", "Both"]
    return (cost.drop(learn).min() - cost.loc[learn].max() > 1000).all()


@claim("BIC prefers the plain `Learner`. AIC and the held-out trials prefer `Both`")
def _(cost):
    return cost.idxmin().to_dict() == {"aic": "Both", "bic": "Learner", "held_out": "Both"}


@claim("on held-out trials is more than four standard errors")
def _(contest):
    return lead_in_errors(contest, "held_out") > 4


@claim("by BIC is less than two")
def _(contest):
    return 0 < lead_in_errors(contest, "bic") < 2


@claim("One person kept to win-stay-lose-switch through all the fitted trials, and then broke it.")
def _(contest):
    return contest.table["model"][np.isinf(contest.table["held_out"])].tolist() == ["WinStayLoseSwitch"]


@claim("Learner fits nearly half of the people best. Win-stay-lose-switch comes second and Both third.")
def _(wins):
    shares = wins.mean().sort_values(ascending=False)
    return list(shares.index[:3]) == ["Learner", "WSLS", "Both"] and 0.42 < shares.iloc[0] < 0.5


@claim("and almost none to `Both`")
def _(if_learners):
    return if_learners.Both.mean() < 0.025


@claim("Those two models win far more often among the real people")
def _(wins, if_learners):
    return (wins.mean() > 3 * if_learners.mean())[["WSLS", "Both"]].all()


@claim("Learner is a little below the people on all three behaviours.")
def _(checks):
    return misses(checks["Learner"]).between(-0.035, 0).all()


@claim("but its bars miss the dashed line")
def _(checks):
    return (checks["Learner"]["high"] < checks["Learner"]["observed"]).all()


@claim("`Both` gets staying after a win right, but it stays far too often after a loss, and finds the good")
def _(checks):
    miss = misses(checks["Both"])
    return abs(miss.after_win) < 0.01 and miss.after_loss > 0.06 and miss.chose_best < -0.03


@claim("Staying after a loss falls from")
def _(checks, no_habit):
    both = checks["Both"].loc["after_loss"]
    return abs(no_habit.after_loss - both.observed) < (both.predicted - both.observed) / 2


@claim("its largest miss is much smaller")
def _(checks):
    return misses(checks["Learner"]).abs().max() < misses(checks["Both"]).abs().max() / 2


@claim("Accuracy shows no trend with response time, and many fast people are accurate.")
def _(correct, rt, signs):
    return abs(correct.corr(rt, method="spearman")) < 0.1 and signs["low accuracy"][signs.fast].mean() < 0.25


@claim("The first two signs overlap.")
def _(signs, ignores):
    return signs["low accuracy"][ignores].mean() > 0.5 > 5 * signs["low accuracy"][~ignores].mean()


@claim("far too often to be guessing. `Habit` wins for most of them")
def _(correct, ignores, wins):
    high = ignores & (correct >= 45)
    return high.sum() >= 2 and wins["Habit"][high].mean() > 0.5


@claim("Speed tells us almost nothing.")
def _(correct, signs):
    return abs(correct[signs.fast].mean() - correct[~signs.fast].mean()) < 2


@claim("The accuracy rule marks")
def _(scores, cutoff):
    return (scores <= cutoff).mean() > 0.2


@claim("does not change the winner, and the models that learn values stay far ahead")
def _(sums):
    learn = ["Learner", "Asymmetric", "Both"]
    return (sums.idxmin() == "Learner").all() and (
        sums.drop(learn).min() - sums.loc[learn].max() > 5000
    ).all()
