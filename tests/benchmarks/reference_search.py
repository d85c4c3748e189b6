"""A heavy search that shares no code with `helpers`: compiled likelihoods, and many Nelder-Mead starts."""

import math

import numba
import numpy as np

# Every learner here is one learner with some of these held at 0.
SLOTS = ["gain", "loss", "beta", "alpha_c", "beta_c", "side_bias", "forget", "lapse", "alpha_other"]
FILLS = {"alpha": ["gain", "loss"], "alpha_gain": ["gain"], "alpha_loss": ["loss"]}


@numba.njit(fastmath=True)
def log_likelihood(p, choices, rewards, options):
    gain, loss, beta, alpha_c, beta_c, side_bias, forget, lapse, alpha_other = p
    q, habit, u = np.full(options, 0.5), np.zeros(options), np.empty(options)
    total, product = 0.0, 1.0
    for t in range(len(choices)):
        c, weight = choices[t], 1.0
        for k in range(options):
            u[k] = beta * q[k] + beta_c * habit[k]
        u[0] += beta * side_bias
        for k in range(options):
            if k != c:
                weight += math.exp(u[k] - u[c])
                q[k] += forget * (0.5 - q[k]) + alpha_other * (1 - rewards[t] - q[k])
            habit[k] += alpha_c * ((k == c) - habit[k])
        q[c] += (gain if rewards[t] > q[c] else loss) * (rewards[t] - q[c])
        product *= (1 - lapse) / weight + lapse / options
        if product < 1e-200:
            total, product = total + math.log(product), 1.0
    return total + math.log(product)


@numba.njit(fastmath=True)
def height(angles, box, fills, choices, rewards, options):
    """Angles fold into the box, so that no search meets a wall."""
    p = np.zeros(fills.shape[1])
    for i in range(len(angles)):
        low, high = box[i]
        x = low + (high - low) * math.sin(angles[i]) ** 2
        for slot in range(len(p)):
            p[slot] += x * fills[i, slot]
    return log_likelihood(p, choices, rewards, options)


@numba.njit
def nelder_mead(start, size, tolerance, box, fills, choices, rewards, options):
    k = len(start)
    corners, values = np.empty((k + 1, k)), np.empty(k + 1)
    for i in range(k + 1):
        for j in range(k):
            corners[i, j] = start[j] + (i == j) * size * (0.1 + abs(math.sin(start[j])))
        values[i] = height(corners[i], box, fills, choices, rewards, options)
    for _ in range(300 * k):
        order = np.argsort(values)
        worst, best = order[0], order[-1]
        if values[best] - values[worst] < tolerance:
            break
        middle = (corners.sum(axis=0) - corners[worst]) / k
        away = middle - corners[worst]
        step, value = 1.0, height(middle + away, box, fills, choices, rewards, options)
        if value > values[best] or value <= values[order[1]]:
            other = 2.0 if value > values[best] else 0.5 if value > values[worst] else -0.5
            second = height(middle + other * away, box, fills, choices, rewards, options)
            if second > value:
                step, value = other, second
        if value > values[worst]:
            corners[worst], values[worst] = middle + step * away, value
        else:
            for i in order[:-1]:
                corners[i] = (corners[i] + corners[best]) / 2
                values[i] = height(corners[i], box, fills, choices, rewards, options)
    return corners[values.argmax()], values.max()


@numba.njit
def summit(draws, box, fills, choices, rewards, options):
    """Climb from the best of each set of `draws` (sets x points x k), then again from the best top."""
    top, highest = draws[0, 0], -np.inf
    for points in draws:
        start = points[
            np.array([height(point, box, fills, choices, rewards, options) for point in points]).argmax()
        ]
        at, value = nelder_mead(start, 0.2, 1e-4, box, fills, choices, rewards, options)
        if value > highest:
            top, highest = at, value
    return nelder_mead(top, 0.05, 1e-8, box, fills, choices, rewards, options)


def best(parameters, choices, rewards, options, rng, starts=24):
    """One player's highest log-likelihood, for a model with these `parameters` and bounds."""
    if "bias" in parameters:
        first = choices == 0
        return np.log(np.where(first, first.mean(), (1 - first.mean()) / (options - 1))).sum()
    if "epsilon" in parameters:
        stayed, won = choices[1:] == choices[:-1], rewards[:-1] > 0.5
        rules, counts = np.unique(np.where(won, stayed, ~stayed / (options - 1)), return_counts=True)
        epsilon = np.linspace(1e-12, 1, 20001)[:, None]
        return (np.log(epsilon / options + (1 - epsilon) * rules) @ counts).max() - np.log(options)
    box = np.array(list(parameters.values()), float)
    fills = np.array([[slot in FILLS.get(name, [name]) for slot in SLOTS] for name in parameters], float)
    # Each set of draws stays near a place of its own, so that the starts do not all share one hill.
    shares = rng.random((starts, 1, len(box))) + rng.normal(0, 0.2, (starts, 12, len(box)))
    powers = rng.uniform(1, 3, (starts, 1, len(box)))  # A wrong model's best fit often lies very near 0.
    draws = np.pi / 2 * np.abs(shares).clip(0, 1) ** np.where(box[:, 0] < 0, 1, powers)
    return summit(draws, box, fills, choices, rewards, options)[1]


def players(trials):
    """Each player's choices, rewards and number of options."""
    options = len(trials.attrs["options"])
    for _, rows in trials.groupby("participant", sort=False):
        yield np.array(rows["choice"], np.int64), np.array(rows["reward"], float), options
