"""Model recovery: simulate from each model, and see which one fits best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...errors import check_one_of
from ...plotting import Axes, axes
from ...progress import progress
from ..engine.parameters import only_for
from ..fitting.problem import Prior
from ..model import Bounds, Model
from ..plots import wrapped
from ..simulation import Task, checked_task, simulate
from ..tasks import Seed
from .comparison import check_models, compare
from .recovery import true_parameters


@dataclass(frozen=True, eq=False)
class ModelRecovery:
    """How often each model wins on each model's simulated players.

    In both matrices, rows are the simulated model and columns are the one that fitted best.
    """

    confusion: pd.DataFrame
    """P(best fit | simulated). Each row sums to 1."""

    @property
    def inversion(self) -> pd.DataFrame:
        """P(simulated | best fit), if all are equally common. A model that never won has NaN."""
        return self.confusion / self.confusion.sum()

    def plot(self, ax: "Axes | None" = None, *, matrix: str = "confusion") -> "Axes":
        """Draw the "confusion" or the "inversion" matrix. Columns carry the numbers of the rows."""
        import seaborn as sns

        check_one_of("matrix", matrix, ["confusion", "inversion"])
        table, ax = getattr(self, matrix), axes(ax)
        sns.heatmap(
            table, vmin=0, vmax=1, cmap="Blues", annot=True, fmt=".2f", cbar=False, linewidths=1, ax=ax
        )
        ax.set_xticklabels([f"({n + 1})" for n in range(len(table))], rotation=0)
        ax.set_yticklabels([f"{wrapped(name)} ({n + 1})" for n, name in enumerate(table.index)], rotation=0)
        ax.set(xlabel="Model that fitted best", ylabel="Simulated model")
        ax.grid(False)
        return ax

    def __repr__(self) -> str:
        return repr(self.confusion.round(2))


def model_recovery(
    models: Sequence[type[Model]],
    task: Task,
    parameters: Mapping[str, Any] | None = None,
    *,
    participants: int = 100,
    by: str = "bic",
    bounds: Bounds | None = None,
    prior: Prior | None = None,
    rng: Seed = None,
) -> ModelRecovery:
    """Simulate `participants` players from each model, and see which model fits each best.

    `by` is "bic", "aic" or "held_out". The rest is as in `parameter_recovery`; each
    model takes the entries of `parameters`, `bounds` and `prior` that name its own.

    Examples
    --------
    >>> from helpers.bandits import Bandit, RandomChoice, WinStayLoseSwitch
    >>> models, task = [RandomChoice, WinStayLoseSwitch], Bandit([0.2, 0.8], 200)
    >>> model_recovery(models, task, {"bias": 0.9, "epsilon": 0.1}, rng=0).confusion.to_numpy()
    array([[1., 0.],
           [0., 1.]])
    """
    check_models(models, parameters=parameters, bounds=bounds, prior=prior)
    check_one_of("by", by, ["aic", "bic", "held_out"])
    task, rng = checked_task(task, *models), np.random.default_rng(rng)
    rows = {}
    for model in progress(models, "Recovering models"):
        true = true_parameters(
            model, task, only_for(model, parameters), participants, only_for(model, bounds), rng
        )
        trials = simulate(model, task, true, rng=rng)
        result = compare(
            models, trials, held_out=0.25 if by == "held_out" else None, bounds=bounds, prior=prior
        )
        rows[model.__name__] = result.wins(by).mean()
    return ModelRecovery(pd.DataFrame(rows).T.rename_axis(index="simulated", columns="best fit"))
