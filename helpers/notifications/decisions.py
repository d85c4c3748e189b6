"""What the person said about rules.

Types change at every refit. So a decision keeps the types that its app had when it was made, and goes
on covering the very notifications that its rule matched then.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from ..tables.cells import plain_value
from .clustering import TitleTypes, Type, typed
from .coding import Coded
from .rules.applying import within
from .rules.columns import Column
from .rules.rule import Rule
from .titles import WORDLESS, Terms


@dataclass
class Decision:
    """A rule for the `type` of that name among `known`, accepted or rejected.

    Within what it covers, it `overrules` the earlier decisions in these places: the person changed their
    mind. `heirs` are the names of the miner's present types that stand for its type.
    """

    known: TitleTypes
    type: str
    context: dict[str, Any]
    accepted: bool
    overrules: list[int] = field(default_factory=list)
    heirs: list[str] = field(default_factory=list)

    @classmethod
    def on(cls, types: TitleTypes, rule: Rule, accepted: bool) -> "Decision":
        """A decision on a rule for one of these types."""
        known = replace(types, types=_of_app(types, _named(types, rule.type).app), reminders=[])
        return cls(known, rule.type, dict(rule.context), accepted)

    def among(self, types: TitleTypes) -> "Decision":
        """The same decision, with its heirs among new types.

        Half of an heir's typical titles were of the old type. A refusal needs only one, if the keywords
        are the same. A consent never passes to a type that has taken in another's titles.
        """
        old, heirs = _named(self.known, self.type), []
        for kind in _of_app(types, old.app):
            were = [_was(self.known, old.app, core) for core in kind.cores]
            half = 2 * were.count(self.type) >= len(were)
            if self.accepted:
                inherits = half and set(were) <= {self.type, None}
            else:
                inherits = half or (self.type in were and set(kind.keywords) == set(old.keywords))
            heirs += [kind.name] * inherits
        return self if heirs == self.heirs else replace(self, heirs=heirs)

    def about(self, rules: Sequence[Rule]) -> set[int]:
        """The rules that hide and that it is about: its own alone; or where none is left, narrower ones."""
        context, found = _plain(self.context.items()), set[int]()
        for heir in self.heirs:
            own = {n: _plain(one.context) for n, one in enumerate(rules) if one.type == heir and one.hides}
            found.update([n for n in own if own[n] == context] or [n for n in own if own[n] > context])
        return found

    def covers(self, log: Coded, types: Column) -> set[int]:
        """The notifications that are of its type, then or among the present `types`, and in its context."""
        covered = typed(log, self.known).has(self.type)
        for heir in self.heirs:
            covered |= types.has(heir)
        return set(within(covered, self.context.items(), log.column).nonzero()[0].tolist())


@lru_cache(maxsize=10_000)  # What a decision knew never changes, and each refit asks much the same of it.
def _was(known: TitleTypes, app: str, core: Terms) -> str | None:
    return known.nearest(app, tuple(filter(known.terms.__contains__, core)) if core else WORDLESS)


def _named(types: TitleTypes, name: str) -> Type:
    return next(kind for kind in types.types if kind.name == name)


def _of_app(types: TitleTypes, app: str) -> list[Type]:
    app = app.casefold()
    return [kind for kind in types.types if kind.app.casefold() == app]


def _plain(context: Iterable[tuple[str, Any]]) -> set[tuple[str, Any]]:
    return {(name, plain_value(value)) for name, value in context}


def added(earlier: list[Decision], new: Decision, rules: Sequence[Rule]) -> list[Decision]:
    """The decisions and a new one, which overrules the opposite ones about its rule, and no others."""
    own = new.about(rules)
    opposed = [n for n, one in enumerate(earlier) if one.accepted != new.accepted and one.about(rules) & own]
    return [*earlier, replace(new, overrules=opposed)]


def standing(decisions: Sequence[Decision], covered: list[set[int]]) -> dict[int, bool]:
    """Given the rules or notifications that each covers: True where a consent stands, and False where a
    refusal does. A refusal prevails."""
    for one, places in zip(decisions, covered, strict=True):
        for earlier in one.overrules:
            covered[earlier] -= places
    ranked = sorted(zip(decisions, covered, strict=True), key=lambda pair: not pair[0].accepted)
    return {place: one.accepted for one, places in ranked for place in places}
