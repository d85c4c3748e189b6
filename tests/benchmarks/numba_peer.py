"""The compiled peer: a numba likelihood, fitted with five SciPy L-BFGS-B starts."""

import math

import numba
import numpy as np
from scipy.optimize import minimize


@numba.njit(fastmath=True)
def minus_log_likelihood(x, choices, rewards, options):
    """Rescorla-Wagner; with four parameters, the choice kernel too."""
    kernel = len(x) == 4
    q, habit, u = np.full(options, 0.5), np.zeros(options), np.empty(options)
    total = 0.0
    for t in range(len(choices)):
        c = choices[t]
        top = -1e300
        for k in range(options):
            u[k] = x[1] * q[k] + (x[3] * habit[k] if kernel else 0.0)
            top = max(top, u[k])
        weight = 0.0
        for k in range(options):
            weight += math.exp(u[k] - top)
        total += math.log(weight) + top - u[c]
        q[c] += x[0] * (rewards[t] - q[c])
        if kernel:
            for k in range(options):
                habit[k] += x[2] * ((k == c) - habit[k])
    return total


def fit(model, trials, rng, starts=5):
    """Each player's best log-likelihood, from random starts."""
    box = np.array(list(model.parameters.values()), float)
    options = len(trials.attrs["options"])
    best = []
    for _, rows in trials.groupby("participant", sort=False):
        data = rows["choice"].to_numpy(np.int64), rows["reward"].to_numpy(float), options
        runs = [
            minimize(minus_log_likelihood, x, data, method="L-BFGS-B", bounds=box)
            for x in box[:, 1] * rng.random((starts, len(box)))
        ]
        best.append(-min(run.fun for run in runs))
    return np.array(best)
