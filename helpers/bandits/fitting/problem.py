"""A fitting problem: a model, its data, its bounds and priors, seen as a unit box to search."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...errors import DataError
from ..engine.parameters import check_names, limits
from ..engine.replay import Engine
from ..model import Array, Bounds, by_softmax

Prior = Mapping[str, Any]

# A parameter is not identified when its interval at LEVEL covers more than WIDE of its bounds.
LEVEL, WIDE, HAIR = 0.95, 0.9, 1e-8


class Problem:
    """Maps the unit box to a model's free parameters, and scores points in it.

    The map is a sinh: linear very near 0 and logarithmic beyond. On that scale the
    ridge along which a rate times a weight is constant is straight, and quick to climb.
    """

    def __init__(self, engine: Engine, bounds: Bounds | None, prior: Prior | None) -> None:
        model = engine.model
        check_names(model.parameters, {} if prior is None else prior, "prior")
        self.engine, self.model, self.box = engine, model, limits(model, bounds)
        self.softmax = by_softmax(model)
        # Single precision explores twice as fast, but is safe only for a softmax with moderate weights.
        self.single = self.softmax and np.abs(self.box).max(initial=0) <= 50
        self.rough = np.float32 if self.single else np.float64
        self.penalties = {}  # by place among the parameters: its log prior density
        for place, name in enumerate(model.parameters):
            if prior and name in prior:
                self.box[place] = _within_support(name, prior[name], *self.box[place])
                self.penalties[place] = prior[name].logpdf
        self.free = np.flatnonzero(self.box[:, 0] < self.box[:, 1])
        self.names = [list(model.parameters)[i] for i in self.free]
        self.low, self.high = self.box[self.free].T
        self.learns = engine.links.sum(axis=0)[self.free] > 0
        share = ~self.learns & (self.low >= 0) & (self.high <= 1)
        self.logarithmic = (self.low >= 0) & ~share
        # Utilities are mostly linear in their weights, which then have one best value. The rest make hills.
        # So may a weight that cannot be 0, since it may be a temperature, which divides.
        self.weights = self.logarithmic & ~self.learns
        divides = limits(model)[self.free, 0] > 0
        self.hilly = ~self.weights | divides | self.weights.all() | (not self.softmax)
        # Where the map turns from linear to logarithmic. A tiny rate adds up over trials; a tiny weight
        # does not; and a share, such as a lapse rate, lies on no ridge.
        bend = np.minimum(self.high, 20) / np.where(self.learns, 50_000, 250)
        self.scale = np.select([share, self.logarithmic], [0.25, bend], 0.03)
        self.origin = np.arcsinh(self.low / self.scale) - 1e-12  # Rounding must not fall short of a bound.
        self.span = np.arcsinh(self.high / self.scale) + 1e-12 - self.origin
        # An interval that runs from one bound to the other's margin is wide, by a hair.
        margin = (1 - WIDE - HAIR) * (self.high - self.low)
        self.margins = self.to_unit(self.with_fixed(np.array([self.low + margin, self.high - margin]).T))

    def with_fixed(self, free: Array) -> Array:
        """All the parameters, from the free ones. Parameters lie along axis 0."""
        theta = np.empty((len(self.box), *free.shape[1:]))
        theta.T[:] = self.box[:, 0]
        theta[self.free] = free
        return theta

    def from_unit(self, unit: Array) -> Array:
        """The parameters at points of the unit box."""
        free = self.scale * np.sinh(self.origin + self.span * unit.T)
        return self.with_fixed(free.clip(self.low, self.high).T)

    def to_unit(self, theta: Array) -> Array:
        """The points of the unit box nearest to these parameters."""
        unit = (np.arcsinh(theta[self.free].T / self.scale) - self.origin) / self.span
        return np.asarray(np.clip(unit, 0, 1).round(11).T)

    def pace(self, at: Array) -> Array:
        """How fast each parameter grows with its coordinate, at points that are n x k."""
        return np.asarray(self.scale * self.span * np.cosh(self.origin + self.span * at))

    def log_prior(self, theta: Array) -> Any:
        """The log prior density of parameters."""
        return sum(penalty(theta[place]) for place, penalty in self.penalties.items())

    def heights(self, who: Array, places: Array, dtype: Any = None) -> Array:
        """The log-likelihood plus the log prior at `places`, which are k x places x people."""
        theta = self.from_unit(places)
        values = self.engine.score(who, theta.astype(dtype or self.rough)) + self.log_prior(theta)
        return np.fmax(values, -np.inf)

    def wide(self, ends: Array, spare: float = 0) -> Array:
        """Whether intervals, people x free parameters x (low, high), leave a parameter unidentified."""
        return np.asarray(ends[..., 1] - ends[..., 0] > (WIDE + spare) * (self.high - self.low))


def _within_support(name: str, prior: Any, low: float, high: float) -> tuple[float, float]:
    """The part of the bounds that the prior allows."""
    try:
        first, last = prior.support()
        low, high = max(low, first), min(high, last)
        density = prior.logpdf([low, high])
    except (AttributeError, TypeError) as error:
        raise DataError(
            f"The prior of `{name}` must be a SciPy distribution, such as `stats.beta(2, 2)`, not {prior!r}."
        ) from error
    if low > high or not (density < np.inf).all():
        raise DataError(
            f"The prior of `{name}` must cover some of its bounds, and have a finite density there. "
            "A beta or gamma prior needs shapes of 1 or more."
        )
    return low, high
