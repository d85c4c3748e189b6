"""PrefMiner: from one person's log to rules that they can read, accept and reject."""

import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import as_list
from ..errors import DataError, check_fraction, check_share, listing
from ..tables.columns import plain_value
from . import storage
from .clustering import TitleTypes
from .decisions import Decision, Rule, about, added, covering, standing
from .log import answered, days_in, incoming, one_person
from .rules.applying import columns_of, deciding
from .rules.counting import Array, Counted, check_context, coded
from .rules.lasting import History
from .rules.mining import as_table, pruned, supported
from .rules.selection import trusted
from .rules.wording import sentence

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
    mined: pd.DataFrame = field(init=False, repr=False)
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
            raise DataError(
                "`min_support` and `support_of` belong to the paper's method. Give a `confidence` too."
            )

    def fit(self, log: pd.DataFrame) -> Self:
        """Learn types and rules from one person's log. Earlier decisions about rules are kept."""
        log = one_person(answered(log))
        types = TitleTypes(self.language, self.n_days, self.radius).learn(log)
        return self.learn(log.assign(type=types.typed(log)), types)

    def learn(self, log: pd.DataFrame, types: TitleTypes) -> Self:
        """`fit`, for a checked log that `types` has typed already.

        :meta private:
        """
        days, mined = days_in(log["time"]), log[~log["app"].isin(types.reminders)]
        codes, values = map(list, zip(*map(coded, columns_of(mined, ["type", *self.context])), strict=True))
        dismissed, total = (mined["response"] == "dismiss").to_numpy(), max(1, len(mined))
        if self.precision is None:
            support = min(1, days / (2 * total)) if self.min_support is None else self.min_support
            settings = support, self.confidence or 0, self.max_context, self.support_of
            rules = pruned(supported(Counted.of(codes, dismissed), total, *settings))
        else:
            app = np.zeros(len(values[0]), int)
            app[codes[0][codes[0] >= 0]] = pd.factorize(mined["app"])[0][codes[0] >= 0]
            day = np.unique(mined["time"].to_numpy().astype("datetime64[D]"), return_inverse=True)[1]
            rules = trusted(
                History.of(np.array(codes), dismissed, day), app, total, self.precision, self.max_context
            )
        self.types, self.mined = types, as_table(rules, values, list(self.context))
        return self._with([one.among(types) for one in self.decisions])

    @property
    def rules(self) -> pd.DataFrame:
        """The rules as from `mine_rules`, each with its `sentence`, and a `decision` if it hides."""
        mined = self._fitted()
        accepted, rejected = standing(self.decisions, about(self.decisions, self._hiding()))
        decision = np.select(
            [mined["response"] != "dismiss", rejected, accepted], ["", "rejected", "accepted"], "proposed"
        )
        return mined.assign(
            decision=decision, sentence=[sentence(r, self._conditions(r)) for r in mined.to_dict("records")]
        )

    def accept(self, *rules: Any) -> Self:
        """Let these rules, numbered as in `rules`, filter in the field."""
        return self._decide(rules, True)

    def reject(self, *rules: Any) -> Self:
        """Never hide what these rules match, by any rule or after any refit, until they are accepted."""
        return self._decide(rules, False)

    def predict(self, log: pd.DataFrame, *, accepted_only: bool = False) -> pd.Series:
        """True where a notification would be hidden, by any rule, unless a rejected one matches it."""
        log = self._typed(log)
        return pd.Series(self.hides(log, accepted_only), log.index, name="hidden")

    def filter(self, log: pd.DataFrame) -> pd.DataFrame:
        """The notifications to show in the field, where only accepted rules hide."""
        return log[~self.predict(log, accepted_only=True).to_numpy()]

    def explain(self, log: pd.DataFrame) -> pd.Series:
        """For each notification, a sentence that says why `predict` hides or shows it."""
        log = self._typed(log)
        rule = self._deciding(self.mined, log)
        why = np.array([*self.rules["sentence"], "Show it: no rule covers it"], object)[rule]
        why[log["type"].isna()] = "Show it: it is like nothing seen before"
        why[log["app"].isin(self.types.reminders)] = (
            "Show it: you never open this app's notifications, so they count as reminders"
        )
        rejected = self._said(log)[1]
        why[self._dismisses(rule) & rejected] = "Show it: you rejected the rule that would hide it"
        return pd.Series(why, log.index, name="why", dtype=str)

    def hides(self, typed: pd.DataFrame, accepted_only: bool = False) -> Array:
        """`predict`, for a checked log that has been typed already.

        :meta private:
        """
        accepted, rejected = self._said(typed)
        return np.asarray(
            self._dismisses(self._deciding(self.mined, typed)) & ~rejected & (accepted | (not accepted_only))
        )

    def watch(self, watcher: Callable[[], None]) -> None:
        """Call `watcher` after every fit and decision.

        :meta private:
        """
        WATCHERS.setdefault(self, []).append(watcher)

    def decision(self, number: int, accepted: bool) -> Decision:
        """A decision on a rule, which keeps its meaning when a refit renumbers the rules.

        :meta private:
        """
        rule = self.mined.loc[number].to_dict()
        return Decision.on(self.types, rule["type"], self._conditions(rule), accepted)

    def decide(self, *new: Decision) -> Self:
        """Record these decisions.

        :meta private:
        """
        decisions, rules = self.decisions, self._hiding()
        for one in new:
            decisions = added(decisions, one.among(self.types), rules)
        return self._with(decisions)

    def panel(self) -> Any:
        """Buttons to accept and reject each rule, in a running notebook. They follow the miner."""
        from .panel import panel

        return panel(self)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the settings, types, rules and decisions as JSON. It holds no sender and no whole title."""
        self._fitted()
        storage.save(self, path, overwrite)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """A saved miner, which predicts as it did."""
        return storage.load(cls, path)

    def _fitted(self) -> pd.DataFrame:
        if not hasattr(self, "mined"):
            raise DataError("Call `fit` first.")
        return self.mined

    def _typed(self, log: pd.DataFrame) -> pd.DataFrame:
        self._fitted()
        log = incoming(log)
        return log.assign(type=self.types.typed(log).to_numpy())

    def _conditions(self, rule: dict[str, Any]) -> dict[str, Any]:
        return {name: rule[name] for name in self.context if plain_value(rule[name]) is not None}

    def _dismisses(self, rule: Array) -> Array:
        return np.append(self.mined["response"] == "dismiss", False)[rule]

    def _deciding(self, rules: pd.DataFrame, typed: pd.DataFrame) -> Array:
        names, dismiss = ["type", *self.context], (rules["response"] == "dismiss").to_numpy()
        return deciding(columns_of(rules, names), dismiss, columns_of(typed, names))

    def _said(self, typed: pd.DataFrame) -> tuple[Array, Array]:
        """For each notification, whether a consent covers it, and whether a refusal does."""
        accepted, rejected = standing(self.decisions, covering(self.decisions, typed))
        if self.decisions:
            refused = standing(self.decisions, about(self.decisions, self._hiding()))[1]
            rejected |= self._deciding(self.mined[refused], typed) >= 0
        return accepted, rejected

    def _hiding(self) -> list[Rule | None]:
        return [
            (rule["type"], self._conditions(rule)) if rule["response"] == "dismiss" else None
            for rule in self.mined.to_dict("records")
        ]

    def _with(self, decisions: list[Decision]) -> Self:
        self.decisions = decisions
        for watcher in WATCHERS.get(self, ()):
            watcher()
        return self

    def _decide(self, given: Sequence[Any], accepted: bool) -> Self:
        numbers = [number for some in given for number in as_list(some)]
        mined = self._fitted()
        hiding = mined.index[mined["response"] == "dismiss"].tolist()
        if unknown := [number for number in numbers if number not in hiding]:
            raise DataError(
                f"{listing(unknown)}: not a rule that hides. Those are numbered {listing(hiding) or 'none'}."
            )
        return self.decide(*(self.decision(number, accepted) for number in numbers))
