"""A simulated field study: rules are proposed every night, and only accepted ones filter."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, check_fraction
from ..plotting import Axes, axes
from .coding import Coded
from .evaluation import replay
from .miner import Job, PrefMiner


@dataclass(frozen=True, eq=False)
class FieldStudy:
    """Each simulated person's counts.

    `table` has the rules `proposed` and `accepted`; the notifications hidden (`automatic`) and
    dismissed by hand (`manual`); and those `wanted`, of which some were `lost`.
    """

    table: pd.DataFrame

    @property
    def summary(self) -> pd.Series:
        """Over everyone: rule acceptance, filter recall, and the share of wanted notifications lost.

        Filter recall is automatic / (automatic + manual), so it counts the lost ones as a success too.
        """
        total = self.table.sum().astype(float).replace(0, np.nan)
        tops = self.table[["accepted", "automatic", "lost"]].sum()
        bottoms = [total["proposed"], total[["automatic", "manual"]].sum(min_count=1), total["wanted"]]
        return (tops / bottoms).set_axis(["rule acceptance", "filter recall", "wanted lost"])

    def plot(self, ax: "Axes | None" = None) -> Axes:
        """Draw each person's filter recall against the share of wanted notifications that they lost."""
        ax, table = axes(ax), self.table
        recall = table["automatic"] / (table["automatic"] + table["manual"])
        ax.scatter(100 * recall, 100 * table["lost"] / table["wanted"])
        ax.set(xlabel="Filter recall (%)", ylabel="Wanted notifications lost (%)")
        return ax

    def __repr__(self) -> str:
        return self.summary.round(3).to_string()


def field_study(log: pd.DataFrame, miner: PrefMiner | None = None, *, demand: float = 0.8) -> FieldStudy:
    """Replay each person's log with a filter that they control.

    The simulated person knows their own mind: they accept a rule if they dismiss at least `demand`
    of all the notifications in their log that it matches. The miner sees only earlier days, and
    never learns what they would have done with a notification that it hid.

    Examples
    --------
    >>> from helpers.notifications import simulate_study
    >>> field_study(simulate_study(1, days=5, rng=0).log).summary.index.tolist()
    ['rule acceptance', 'filter recall', 'wanted lost']
    """
    if not isinstance(miner := miner or PrefMiner(), PrefMiner):
        raise DataError("A field study needs a PrefMiner, since only rules can be accepted or rejected.")
    check_fraction("demand", demand)

    def story(own: Coded, rows: list[Any]) -> Iterator[Job]:
        mine, answers = copy.deepcopy(miner), []
        day, unwanted, hidden = own.day, own.dismissed, np.zeros(len(own.rows), bool)
        for today in range(2, day.max() + 1):
            seen = (day < today) & ~hidden
            parts = own[seen], own[~seen]  # Each is typed with the names of its own senders.
            yield mine, parts[0]
            for number in mine.numbers("proposed"):
                matched = np.concatenate([part.dismissed[mine.matched(part, number)] for part in parts])
                answers.append(matched.mean() >= demand)
                (mine.accept if answers[-1] else mine.reject)(number)
            hidden[day == today] = mine.hides(own[day == today], accepted_only=True)
        counts = [hidden, unwanted & ~hidden, ~unwanted, hidden & ~unwanted]
        rows.append([len(answers), sum(answers), *np.sum(counts, axis=1)])

    columns = ["user", "proposed", "accepted", "automatic", "manual", "wanted", "lost"]
    return FieldStudy(pd.DataFrame(replay(log, "In the field", story), columns=columns).set_index("user"))
