"""The baseline rating: the overall mean, plus a lean for the user and one for the item."""

import numpy as np

from ..arrays import Array

ROUNDS = 15


def leans(codes: list[Array], sizes: tuple[int, int], residual: Array) -> list[Array]:
    """Each user's and each item's lean, shrunk toward 0. A last, zero entry serves for strangers.

    How much to shrink is learnt from the ratings: it is the noise's variance over the leans' variance.
    """
    from scipy import sparse

    rated = sparse.coo_array((np.ones(len(residual)), codes), (sizes[0] + 1, sizes[1] + 1))
    links = [rated, rated.T]
    counts = [link.sum(axis=1) for link in links]
    totals = [np.bincount(code, residual, size + 1) for code, size in zip(codes, sizes, strict=True)]
    shares = [(count > 0) / np.count_nonzero(count) for count in counts]
    found = [np.zeros(size + 1) for size in sizes]
    noise = max(float(residual.var()), 1e-12)
    spreads, doubts = [noise / 4] * 2, [0.0, 0.0]
    for _ in range(ROUNDS):
        for side, count in enumerate(counts):
            trust = 1 / (count + noise / spreads[side])
            left = totals[side] - links[side] @ found[1 - side]
            found[side] = trust * left
            spreads[side] = max(float((found[side] ** 2 + noise * trust) @ shares[side]), 1e-12)
            doubts[side] = noise * float(trust @ count) / len(residual)
        # The sum of squares that the leans leave, from sums that are at hand.
        squares = residual @ residual + found[0] @ (counts[0] * found[0] - 2 * totals[0])
        squares += found[1] @ (counts[1] * found[1] - 2 * left)
        noise = max(float(squares) / len(residual) + sum(doubts), 1e-12)
    return found
