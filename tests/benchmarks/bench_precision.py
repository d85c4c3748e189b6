"""The precision mode beside the paper's method, on fresh simulated studies and on HeartSteps."""

import os
from pathlib import Path

import numpy as np
from measure import heading, row

from helpers import notifications
from helpers.notifications import PrefMiner

OURS = {asked: PrefMiner(precision=asked) for asked in (0.8, 0.9)}
PAPER = {f"c{c:g}": PrefMiner(confidence=float(c)) for c in np.linspace(0.5, 1, 11).round(2)}


def recall_at(precision, paper):
    """The paper's recall at this precision, along its best confidences, chosen with hindsight."""
    best = paper[
        [not ((paper["precision"] > p) & (paper["recall"] > r)).any() for p, r, _ in paper.to_numpy()]
    ]
    best = best.sort_values("precision")
    return np.interp(precision, best["precision"], best["recall"], right=np.nan)


def cells(scores):
    precision = f"{scores['precision']:.3f}" if scores["hidden"] else "none"
    return precision, f"{scores['recall']:.3f}", f"{scores['hidden']:,.0f}"


def main(rng):
    log = notifications.simulate_study(180, days=21, rng=rng).log
    coin = log.assign(response=rng.choice(["dismiss", "accept"], len(log), p=[0.6, 0.4]))
    columns = ["Precision", "Recall", "Hidden"]
    heading(
        "Days",
        "Asked",
        *columns,
        *(f"Paper's: {c.lower()}" for c in columns),
        "Paper's recall at our precision",
        "Coin: hidden",
    )
    for days in (3, 7, 14):
        table = notifications.evaluate(log, OURS | PAPER, learn=days).table
        counts = (
            notifications.evaluate(coin, OURS, learn=days)
            .counts.groupby("filter")[["hidden", "notifications"]]
            .sum()
        )
        for asked in OURS:
            matched = recall_at(table.loc[asked, "precision"], table.loc[list(PAPER)])
            rest = (
                "out of reach" if np.isnan(matched) else f"{matched:.3f}",
                f"{np.divide(*counts.loc[asked]):.2%}",
            )
            row(days, asked, *cells(table.loc[asked]), *cells(table.loc[f"c{asked}"]), *rest)

    path = Path(os.environ.get("WORKBOOK_DATA", ""), "heartsteps/sent.csv")
    if not path.exists():
        print("\nHeartSteps was left out: WORKBOOK_DATA has no heartsteps/sent.csv.")
        return
    from heartsteps import read_heartsteps

    heading(
        "HeartSteps: no_response", "Asked", *columns, *(f"Paper's: {c.lower()}" for c in columns), "Base rate"
    )
    for silence in ("dismiss", "ignore"):
        scores = notifications.evaluate(read_heartsteps(path, silence), OURS | PAPER)
        base = scores.counts["dismissed"].sum() / scores.counts["notifications"].sum()
        for asked in OURS:
            row(
                silence,
                asked,
                *cells(scores.table.loc[asked]),
                *cells(scores.table.loc[f"c{asked}"]),
                f"{base:.2f}",
            )
