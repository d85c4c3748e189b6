"""PrefMiner: from one person's log to rules that they can read, accept and reject."""

import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import Array, as_list
from ..errors import DataError, check_fraction, check_share, listing
from . import storage
from .clustering import TitleTypes, learnt, typed
from .coding import Coded
from .decisions import Decision, added, standing
from .log import answered, incoming, one_person
from .rules.applying import deciding, hiding, within
from .rules.columns import Column, Typed, check_context
from .rules.mining import pruned, supported
from .rules.rule import Rule, as_table, in_order
from .rules.selection import trusted

STATES = {None: "proposed", True: "accepted", False: "rejected"}
# What to call when a miner changes. It is kept apart, so that a copy of a miner has no panel.
WATCHERS: WeakKeyDictionary["PrefMiner", list[Callable[[], None]]] = WeakKeyDictionary()


@dataclass(eq=False)
class PrefMiner:
    """Learns which notifications one person does not want, and where and when.

    Parameters
    ----------
    context
        The columns that rules may use as conditions.
    precision
        The share of hidden notifications that should be unwanted, on later days; by default 0.9.
        Nothing is hidden until forecasts from the person's earlier days have held up on their later
        ones, which takes three days or more. The latest 90 days count, and the less steady the habits,
        the less is hidden. The promise is for all the rules together, on average, so refit nightly.
    confidence
        Give this instead, for the paper's method: every rule with this confidence is kept.
    min_support, support_of, max_context
        As in `mine_rules`. The first two belong to the paper's method.
    language, n_days, radius
        As in `TitleTypes`.

    Examples
    --------
    >>> log = pd.DataFrame({"app": "Shop", "title": "Big sale", "location": ["home", "work"] * 20})
    >>> log["time"] = pd.date_range("2025-03-03", periods=40, freq="6h")
    >>> log["response"] = log["location"].map({"home": "accept", "work": "dismiss"})
    >>> PrefMiner(context=["location"]).fit(log).rules["sentence"].tolist()
    ['Hide “Shop: big, sale” at work: you dismissed 20 of 20']
    """

    context: Sequence[str] = ("location",)
    _: KW_ONLY
    precision: float | None = None
    confidence: float | None = None
    min_support: float | None = None
    support_of: str = "antecedent"
    max_context: int = 3
    language: str = "english"
    n_days: float = 2
    radius: float = 0.45
    types: TitleTypes = field(init=False, repr=False)
    mined: list[Rule] = field(init=False, repr=False)
    decisions: list[Decision] = field(default_factory=list, init=False, repr=False)

    def __post_init__(self) -> None:
        self.context = check_context(self.context)
        if self.confidence is None:
            self.precision = check_share("precision", 0.9 if self.precision is None else self.precision)
        elif self.precision is None:
            self.confidence = check_fraction("confidence", self.confidence)
        else:
            raise DataError("Give a `precision`, or a `confidence` for the paper's method, not both.")
        if self.confidence is None and (self.min_support is not None or self.support_of != "antecedent"):
            remedy = "Give a `confidence` too."
            raise DataError(f"`min_support` and `support_of` belong to the paper's method. {remedy}")

    def fit(self, log: pd.DataFrame) -> Self:
        """Learn types and rules from one person's log. Earlier decisions about rules are kept."""
        learn([(self, Coded(one_person(answered(log))))])
        return self

    @property
    def rules(self) -> pd.DataFrame:
        """The rules as from `mine_rules`, each with its `sentence`, and a `decision` if it hides."""
        table = as_table(self._fitted(), self.context, expected=bool(self.precision))
        return table.assign(decision=np.array(self._states, str), sentence=[r.sentence for r in self.mined])

    def accept(self, *rules: Any) -> Self:
        """Let these rules, numbered as in `rules`, filter in the field."""
        return self._decide(rules, True)

    def reject(self, *rules: Any) -> Self:
        """Never hide what these rules match, by any rule or after any refit, until they are accepted."""
        return self._decide(rules, False)

    def predict(self, log: pd.DataFrame, *, accepted_only: bool = False) -> pd.Series:
        """True where a notification would be hidden, by any rule, unless a rejected one matches it."""
        return pd.Series(self.hides(Coded(log := incoming(log)), accepted_only), log.index, name="hidden")

    def filter(self, log: pd.DataFrame) -> pd.DataFrame:
        """The notifications to show in the field, where only accepted rules hide."""
        return log[~self.predict(log, accepted_only=True).to_numpy()]

    def explain(self, log: pd.DataFrame) -> pd.Series:
        """For each notification, a sentence that says why `predict` hides or shows it."""
        types = self._typed(coded := Coded(incoming(log)))
        reasons = np.array([*(rule.sentence for rule in self.mined), "Show it: no rule covers it"], object)
        why = reasons[deciding(self.mined, types, coded.column)]
        why[types.codes < 0] = "Show it: it is like nothing seen before"
        reminder = coded.from_apps(self.types.reminders)
        why[reminder] = "Show it: you never open this app's notifications, so they count as reminders"
        rejected = hiding(self.mined, types, coded.column) & ~self.hides(coded)
        why[rejected] = "Show it: you rejected the rule that would hide it"
        return pd.Series(why, coded.frame.index, name="why", dtype=str)

    def hides(self, log: Coded, accepted_only: bool = False) -> Array:
        """`predict`, for a log that has been checked.

        :meta private:
        """
        if not (hidden := hiding(self._fitted(), types := self._typed(log), log.column)).any():
            return hidden
        said = standing(self.decisions, [one.covers(log, types) for one in self.decisions])
        allowed = np.full(len(hidden), not accepted_only)
        allowed[list(said)] = list(said.values())
        for number in self.numbers("rejected"):
            allowed &= ~self.matched(log, number)
        return hidden & allowed

    def matched(self, log: Coded, number: int) -> Array:
        """For each notification, whether this rule matches it.

        :meta private:
        """
        rule = self.mined[number]
        return within(self._typed(log).has(rule.type), rule.context, log.column)

    def numbers(self, state: str) -> list[int]:
        """The rules that have this `decision`.

        :meta private:
        """
        return [number for number, own in enumerate(self._states) if own == state]

    def panel(self) -> Any:
        """Buttons to accept and reject each rule, in a running notebook. They follow the miner."""
        from .panel import Panel

        def press(rule: Rule, accepted: bool) -> Callable[[], object]:
            # A press may arrive after a refit, so each button holds its decision, and not a number.
            return partial(self._record, Decision.on(self.types, rule, accepted))

        box = Panel(lambda: zip(self._fitted(), self._states, strict=True), press)
        WATCHERS.setdefault(self, []).append(box.draw)
        return box

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the settings, types, rules and decisions as JSON. It holds no sender and no whole title."""
        settings = {one.name: getattr(self, one.name) for one in fields(self) if one.init}
        rules, file = self.rules.drop(columns=["decision", "sentence"]), Path(path)
        storage.save(file, overwrite, rules, settings=settings, types=self.types, decisions=self.decisions)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """A saved miner, which predicts as it did."""
        with storage.opened(Path(path)) as (settings, mined, types, decisions):
            miner = cls(**settings)
            miner.mined, miner.types = mined, types
            context = [*miner.context, *(name for one in decisions for name in one.context)]
            miner._with(decisions).explain(pd.DataFrame({"title": ["A trial run"], **dict.fromkeys(context)}))
        return miner

    def _fitted(self) -> list[Rule]:
        if not hasattr(self, "mined"):
            raise DataError("Call `fit` first.")
        return self.mined

    def _typed(self, log: Coded) -> Column:
        self._fitted()
        for name in self.context:  # A column that is missing is named, whether or not a rule needs it.
            log.column(name)
        return log.once(typed, self.types)

    def _record(self, *new: Decision) -> Self:
        decisions = self.decisions
        for one in new:
            decisions = added(decisions, one.among(self.types), self.mined)
        return self._with(decisions)

    def _with(self, decisions: list[Decision]) -> Self:
        said = standing(decisions, [one.about(self.mined) for one in decisions])
        self._states = [STATES[said.get(n)] if rule.hides else "" for n, rule in enumerate(self.mined)]
        self.decisions = decisions
        for watcher in WATCHERS.get(self, ()):
            watcher()
        return self

    def _decide(self, given: Sequence[Any], accepted: bool) -> Self:
        numbers = [number for some in given for number in as_list(some)]
        known = [number for number, rule in enumerate(self._fitted()) if rule.hides]
        if unknown := [number for number in numbers if number not in known]:
            those = listing(known) or "none"
            raise DataError(f"{listing(unknown)}: not a rule that hides. Those are numbered {those}.")
        return self._record(*(Decision.on(self.types, self.mined[int(n)], accepted) for n in numbers))


Job = tuple[PrefMiner, Coded]


def learn(jobs: Sequence[Job]) -> None:
    """Fit miners that have the same settings, each to its own checked log. Together they take less time."""
    like = jobs[0][0]
    types = [log.once(learnt, like.language, like.n_days, like.radius) for _, log in jobs]
    logs = [_to_mine(log, own, like.context) for (_, log), own in zip(jobs, types, strict=True)]
    if like.precision:
        found = trusted(logs, like.precision, like.max_context)
    else:
        settings = like.min_support, like.confidence or 0, like.max_context, like.support_of
        found = [list(pruned(supported(log, *settings))) for log in logs]
    for (miner, _), own, rules in zip(jobs, types, found, strict=True):
        miner.types, miner.mined = own, in_order(rules, like.context)
        miner._with([one.among(own) for one in miner.decisions])


def _to_mine(log: Coded, types: TitleTypes, context: Sequence[str]) -> Typed:
    """The log with its types, less its reminders."""
    mined = log[rows := ~log.from_apps(types.reminders)]
    columns = {"type": log.once(typed, types)[rows]} | {name: mined.column(name) for name in context}
    return Typed(columns, mined.dismissed, log.day.max(initial=0), mined.day, mined.app)
