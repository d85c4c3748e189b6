"""Fitting, against compiled code.

100 simulated players of 500 trials go through `bandits.fit` as a DataFrame. The peer is a warm numba
likelihood with five random L-BFGS-B starts. Each row is the mean of five studies, timed in turn. The peer
gives no flags; the first ratio is for that work. The second adds the searches behind our flags, which run
when `table` is first read. "numba as good" is the share of players for whom the peer comes within 0.001 of
our fit. The speed comes from fitting many people at once, so it is least on one record. Those rows are means
of ten, with flags.
"""

import numpy as np
from measure import heading, in_fresh_process, row, timed
from scipy import stats

from helpers import bandits
from helpers.bandits import RescorlaWagner, RescorlaWagnerKernel

RATE, TEMPERATURE = stats.uniform(), stats.expon(loc=1)
DRAWS = dict.fromkeys(["alpha", "alpha_c", "bias", "epsilon"], RATE) | dict.fromkeys(
    ["beta", "beta_c"], TEMPERATURE
)
SOURCES = [
    RescorlaWagner,
    RescorlaWagnerKernel,
    bandits.WinStayLoseSwitch,
    bandits.ChoiceKernel,
    bandits.RandomChoice,
]


def players(model, rng, participants=100, trials=500):
    values = {name: DRAWS[name] for name in model.parameters}
    return bandits.simulate(
        model, bandits.Bandit([0.2, 0.8], trials), values, participants=participants, rng=rng
    )


def crowd(model, seed, *size):
    trials = players(model, seed, *size)
    return timed(lambda: bandits.fit(model, trials).table)[0]


def contest(model, trials, rng):
    import numba_peer

    ours, result = timed(lambda: bandits.fit(model, trials))
    flags, table = timed(lambda: result.table)
    theirs, peer = timed(lambda: numba_peer.fit(model, trials, rng))
    return ours, flags, theirs, np.mean(peer > table["log_likelihood"] - 1e-3)


def main(rng):
    import numba_peer

    heading("Fitted", "Data from", "Ours (s)", "Ratio", "With flags", "numba as good")
    for model in SOURCES[:2]:
        bandits.fit(model, warm := players(model, rng, 2))
        numba_peer.fit(model, warm, rng)
        for source in SOURCES:
            runs = [contest(model, players(source, rng), rng) for _ in range(5)]
            ours, flags, theirs, share = np.mean(runs, axis=0)
            times = f"{ours:.3f}", f"{theirs / ours:.1f}×", f"{theirs / (ours + flags):.1f}×"
            row(model.__name__, source.__name__, *times, f"{share:.0%}")

    heading("Fitted", "Players × trials", "Ours (s)", "numba (s)", "Ratio")
    for model in SOURCES[:2]:
        for size in [(1, 100), (1, 5000), (10, 500), (200, 50), (30, 5000)]:
            # One player's time depends on who it is, so take the mean of ten.
            studies = [players(model, rng, *size) for _ in range(10 if size[0] == 1 else 1)]
            ours = np.mean([timed(lambda m=model, t=t: bandits.fit(m, t).table)[0] for t in studies])
            theirs = np.mean([timed(lambda m=model, t=t: numba_peer.fit(m, t, rng))[0] for t in studies])
            row(
                model.__name__,
                "{} × {}".format(*size),
                f"{ours:.3f}",
                f"{theirs:.3f}",
                f"{theirs / ours:.2f}×",
            )

    heading("RescorlaWagner: players × trials", "Time (s)", "Peak memory of the process (MB)")
    for size in [(1000, 500), (10_000, 500), (1000, 5000)]:
        seconds, megabytes = in_fresh_process(crowd, RescorlaWagner, rng.integers(2**31), *size)
        row("{:,} × {:,}".format(*size), f"{seconds:.1f}", f"{megabytes:.0f}")
