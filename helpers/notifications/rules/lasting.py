"""Whether what a log shows will last, judged by how it has held up on the same person's later days.

`evidence` takes each notification as a fresh sign of a fixed habit. People are not like that: they
clear several at once, have moods, and change their minds. The constants here were chosen on simulated
people who do all three.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from .columns import Typed, joint_codes
from .evidence import EVEN, RATES, log_likelihoods, scaled

MOST_DAYS, FEWEST_DAYS, FEWEST_TESTED = 90, 3, 8
CUTS = (0.4, 0.7, 1)  # Each forecast learns from this share of the days. A rehearsal is tested on the rest.
# The chance, each night, that a habit is replaced; and how likely each chance is before seeing a log.
HAZARDS = np.array([1e-9, 0.004, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32])
HAZARD_PRIOR = 0.4 ** np.arange(len(HAZARDS))
AHEAD, MOST_AHEAD = 0.7, 14  # Forecasts look ahead by this share of the days seen, up to so many days.
USUAL = 0.6  # Dismissing more than this share of everything may be a passing mood.
# Log-odds taken off for a shortfall in rehearsal, for such a mood, and for days that differ from one
# another; and how much of their sum is put down to chance.
SHORTFALL, MOOD, SWING, CHANCE = 4, 25, 4, 0.65


class History:
    """Some people's typed notifications in their latest `MOST_DAYS` days, end to end. No two share a type.

    Each row has `codes`, a `day` counted from 0, and `who` it came to. Each person has so many `days`. Each
    type has an `app`, and each app an `owner`.
    """

    def __init__(self, logs: Sequence[Typed]) -> None:
        parts, types, apps = [], 0, 0
        for who, log in enumerate(logs):
            day = log.day - max(1, log.day.max(initial=0) + 1 - MOST_DAYS)
            rows = ((log.codes[0] >= 0) & (day >= 0)).nonzero()[0]
            codes, day, app = log.codes.take(rows, 1), day[rows], np.zeros(len(log.labels[0]), int)
            codes[0] += types
            app[log.codes[0]] = joint_codes([log.app])[0]  # Rows with no type fill a spare place, the last.
            owner, days = np.full(app[:-1].max(initial=0) + 1, who), [day.max(initial=-1) + 1]
            parts.append((codes, log.dismissed[rows], day, 0 * day + who, days, app[:-1] + apps, owner))
            types, apps = types + len(app) - 1, apps + len(owner)
        joined = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
        self.codes, self.dismissed, self.day, self.who, self.days, self.app, self.owner = joined

    def each(self, values: Array | None, rows: Array | slice = slice(None)) -> Array:
        """Each person's total of the values, which belong to these `rows`."""
        return np.bincount(self.who[rows], values, len(self.days))


def weights(history: History) -> tuple[Array, Array]:
    """What each row is worth; and each person's swing, or correlation between a type's responses on one day.

    The weight is one over the design effect, so a burst that gets one response counts about once.
    """
    kind, group = history.codes[0], history.codes[0] * MOST_DAYS + history.day
    n, others = np.bincount(kind)[kind], np.bincount(group)[group] - 1
    error = history.dismissed - np.bincount(kind, history.dismissed)[kind] / n
    possible = others * np.bincount(kind, error**2)[kind] / np.maximum(n - 1, 1)
    shared = history.each(error * (np.bincount(group, error)[group] - error) + possible / n)
    swing = (shared / (history.each(possible) + 5)).clip(0, 1)
    return 1 / (1 + others * swing[history.who]), swing


def _tables(row: Array, column: Array, shape: tuple[int, int], weight: Array, dismissed: Array) -> Array:
    """Two tables: the weight in each cell, and the weight that was dismissed."""
    cell, size = row * shape[1] + column, shape[0] * shape[1]
    return np.array([np.bincount(cell, own, size).reshape(shape) for own in (weight, weight * dismissed)])


def doubt(history: History, said: Array, tests: Array, swing: Array, precision: float) -> Array:
    """The log-odds to take off each person's forecasts: infinite, until they have held up on later days.

    They have if the surest of them, `FEWEST_TESTED` or more, came within a standard error of `precision`.
    `said` is what each forecast said of each row, and `tests` is the row's weight as a test of that.
    """
    forecast, rows = np.nonzero((tests > 0) & (said > 0.5))
    said, weight, dismissed = said[forecast, rows], tests[forecast, rows], history.dismissed[rows]
    ranks, rank = np.unique(-said.round(12), return_inverse=True)
    tested, right = _tables(history.who[rows], rank, (len(swing), len(ranks)), weight, dismissed).cumsum(2)
    close = right >= precision * tested - np.sqrt(tested * precision * (1 - precision))
    held = (close & (tested >= FEWEST_TESTED)).any(axis=1) & (history.days >= FEWEST_DAYS)
    bold = weight * (said > 0.7)
    # Twenty more are supposed, which were just as forecast.
    shortfall = history.each(bold * (said - dismissed), rows) / (history.each(bold, rows) + 20)
    share = history.each(history.dismissed) / history.each(None).clip(1)
    mood = np.maximum(0, share - USUAL) / np.sqrt(history.days.clip(1))
    margin = np.maximum(0, SHORTFALL * shortfall + MOOD * mood + SWING * swing - CHANCE)
    return np.where(held, margin, np.inf)


def drift(dismissed: Array, matches: Array) -> tuple[Array, Array]:
    """Follow the habit behind each rule through its counts, days x rules, under each of the `HAZARDS`.

    Returns, as hazards x rules, the log-likelihood and the dismissal rate on the last day.
    """
    changes, lasts = np.outer(HAZARDS * EVEN, np.ones(matches.shape[1])), 1 - HAZARDS[:, None]
    belief, totals = np.array(EVEN), [np.ones_like(changes)]
    for today in scaled(log_likelihoods(dismissed, matches))[0].swapaxes(0, 1)[:, :, None]:
        belief = (belief * (lasts / totals[-1]) + changes) * today  # rates x hazards x rules
        totals.append(belief.sum(axis=0))
    return np.log(totals).sum(axis=0), RATES @ belief.swapaxes(0, 1) / totals[-1]


def ahead(history: History, weight: Array, rule: Array, whose: Array, rate: Array) -> Array:
    """Each rule's `rate` over the whole history, moved to today and then on. A new habit is a toss-up."""
    days = history.days.max()
    day = history.day + (days - history.days)[history.who]  # Everyone ends on the same day.
    matches, dismissed = _tables(day, rule, (days, len(rate)), weight, history.dismissed)
    fit, today = drift(dismissed, matches)
    fit = fit @ np.equal.outer(whose, range(len(history.days))) + np.log(HAZARD_PRIOR)[:, None]
    lasts = (1 - HAZARDS[:, None]) ** np.minimum(AHEAD * history.days, MOST_AHEAD)
    chances = np.exp(fit - np.logaddexp.reduce(fit)) * lasts
    return 0.5 + (chances[:, whose] * ((rate + today - today[0]).clip(0, RATES[-1]) - 0.5)).sum(axis=0)
