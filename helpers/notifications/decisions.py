"""What the person said about rules.

Types change at every refit. So a decision keeps the types that its app had when it was made, and goes
on covering the very notifications that its rule matched then.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..arrays import Array
from ..tables.columns import plain_value
from .clustering import TitleTypes, Type, typed
from .coding import Coded
from .rules.applying import within
from .rules.rule import Rule
from .titles import WORDLESS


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
    def on(cls, types: TitleTypes, name: str, context: dict[str, Any], accepted: bool) -> "Decision":
        """A decision on a rule for one of these types."""
        app = next(kind.app for kind in types.types if kind.name == name)
        return cls(replace(types, types=_of_app(types, app), reminders=[]), name, context, accepted)

    @cached_property
    def kind(self) -> Type:
        """The type that was decided on."""
        return next(kind for kind in self.known.types if kind.name == self.type)

    def among(self, types: TitleTypes) -> "Decision":
        """The same decision, with its heirs among new types.

        Half of an heir's typical titles were of the old type. A refusal needs only one, if the keywords
        are the same. A consent never passes to a type that has taken in another's titles.
        """
        old, keeps, heirs = self.kind, set(self.known.terms).__contains__, []
        for kind in _of_app(types, old.app):
            were = [
                self.known.nearest(old.app, tuple(filter(keeps, core)) if core else WORDLESS)
                for core in kind.cores
            ]
            half = 2 * were.count(self.type) >= len(were)
            if self.accepted:
                inherits = half and set(were) <= {self.type, None}
            else:
                inherits = half or (self.type in were and set(kind.keywords) == set(old.keywords))
            heirs += [kind.name] * inherits
        return self if heirs == self.heirs else replace(self, heirs=heirs)

    def about(self, rules: Sequence[Rule]) -> int:
        """Its rules, as bits: its own alone; or, where a refit has left none, narrower ones."""
        context, found = _plain(self.context.items()), 0
        for heir in self.heirs:
            own = {
                1 << n: _plain(rule.context)
                for n, rule in enumerate(rules)
                if rule.type == heir and rule.hides
            }
            found |= sum(bit for bit in own if own[bit] == context) or sum(
                bit for bit in own if own[bit] > context
            )
        return found

    def covers(self, log: Coded, types: TitleTypes) -> Array:
        """For each notification, whether it is of the decision's type, then or now, and in its context."""
        covered = typed(log, self.known).has(self.type)
        for heir in self.heirs:
            covered |= log.once(typed, types).has(heir)
        return within(covered, tuple(self.context.items()), log.column)


def _of_app(types: TitleTypes, app: str) -> list[Type]:
    return [kind for kind in types.types if kind.app.casefold() == app.casefold()]


def _plain(context: Iterable[tuple[str, Any]]) -> set[tuple[str, Any]]:
    return {(name, plain_value(value)) for name, value in context}


def added(decisions: list[Decision], new: Decision, rules: Sequence[Rule]) -> list[Decision]:
    """The decisions and a new one, which overrules the opposite ones about its rule, and no others."""
    own = new.about(rules)
    opposed = [
        n for n, one in enumerate(decisions) if one.accepted != new.accepted and one.about(rules) & own
    ]
    return [*decisions, replace(new, overrules=opposed)]


def standing(decisions: Sequence[Decision], covered: list[Any]) -> tuple[Any, Any]:
    """Where a consent stands, and where a refusal does, given the rules or notifications that each covers."""
    stands, said = list(covered), [False, False]
    for one, where in zip(decisions, covered, strict=True):
        for earlier in one.overrules:
            stands[earlier] = stands[earlier] & ~where
    for one, where in zip(decisions, stands, strict=True):
        said[not one.accepted] |= where
    return said[0], said[1]
