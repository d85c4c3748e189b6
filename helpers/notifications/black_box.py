"""A classifier that explains nothing, to show what readable rules cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from ..errors import DataError, check_fraction
from ..tables.cells import plain_value
from .coding import Coded
from .log import answered, incoming, one_person
from .rules.columns import check_context


@dataclass(eq=False)
class BlackBox:
    """A random forest on the app, the title's terms and the context. It never hides a reminder.

    It hides a notification when the forest's probability of a dismissal reaches `threshold`.

    >>> log = pd.DataFrame({"time": "2025-03-03", "location": ["home", "work"] * 9})
    >>> log["response"] = ["accept", "dismiss"] * 9
    >>> BlackBox().fit(log).predict(log.head(2)).tolist()
    [False, True]
    """

    context: Sequence[str] = ("location",)
    threshold: float = 0.8
    language: str = "english"

    def fit(self, log: pd.DataFrame) -> Self:
        """Learn from one person's log. The forest's seed is fixed, so results repeat."""
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.pipeline import make_pipeline

        coded = Coded(one_person(answered(log)))
        forest = RandomForestClassifier(60, min_samples_leaf=2, random_state=0)
        self._reminders = coded.reminders()
        self._model = make_pipeline(DictVectorizer(), forest).fit(self._features(coded), coded.dismissed)
        return self

    def probability(self, log: pd.DataFrame) -> pd.Series:
        """The forest's probability that each notification is dismissed; 0 for a reminder."""
        if not hasattr(self, "_model"):
            raise DataError("Call `fit` first.")
        coded = Coded(incoming(log))
        chance = self._model.predict_proba(self._features(coded)) @ self._model.classes_
        return pd.Series(chance * ~coded.from_apps(self._reminders), coded.frame.index, name="probability")

    def predict(self, log: pd.DataFrame) -> pd.Series:
        """True where a notification would be hidden."""
        return (self.probability(log) >= check_fraction("threshold", self.threshold)).rename("hidden")

    def _features(self, log: Coded) -> list[dict[str, Any]]:
        columns = [map(plain_value, log.column(name).cells) for name in ["app", *check_context(self.context)]]
        return [
            {f"{place}={value}": 1 for place, value in enumerate(values)} | dict.fromkeys(terms, 1)
            for terms, *values in zip(log.terms(self.language), *columns, strict=True)
        ]
