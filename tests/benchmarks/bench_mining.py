"""Mining rules.

There are 40 types and three context columns, and each miner's encoding is included. mlxtend runs `fpgrowth`
and `association_rules`. Extra memory is what Python traces beyond the log itself.

The release is commit 5384f68, on the same input. Its default filter makes one forecast a night, and this
one makes three, since it rehearses. Each is timed in a fresh process, three times, and the best counts;
a million rows are timed once. With few people, reading the log and stemming its words weigh more.

The third table starts from 3 people with 14 days each. `online` and `field_study` learn from all the earlier
days every night, so their time grows faster than the number of days.
"""

from functools import partial

import numpy as np
import pandas as pd
from measure import at_release, extra_megabytes, heading, in_fresh_process, row, timed

from helpers import notifications

SUPPORT, CONFIDENCE = 0.001, 0.8


def typed_log(rows, features, seed):
    rng = np.random.default_rng(seed)
    kind, context = rng.zipf(1.3, rows) % 40, rng.integers(4, size=(features, rows))
    dismissed = rng.random(rows) < rng.beta(0.5, 0.5, (40, 4))[kind, context[0]]
    words = np.array([f"value {n}" for n in range(40)], object)
    columns = {"type": words[kind]} | {f"c{n}": words[values] for n, values in enumerate(context)}
    return pd.DataFrame(columns | {"response": np.array(["accept", "dismiss"], object)[dismissed * 1]})


def ours(log, prune=False):
    return len(notifications.mine_rules(log, list(log)[1:-1], SUPPORT, CONFIDENCE, prune=prune))


def mlxtend(log):
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    sets = fpgrowth(pd.get_dummies(log), SUPPORT * CONFIDENCE, use_colnames=True)
    rules = association_rules(sets, min_threshold=CONFIDENCE - 1e-9)
    return sum(
        len(then) == 1
        and next(iter(then)).startswith("response")
        and any(i.startswith("type") for i in given)
        for given, then in rules[rules["antecedent support"] >= SUPPORT][
            ["antecedents", "consequents"]
        ].to_numpy()
    )


def pyfim(log):
    import fim

    items = np.column_stack([pd.factorize(log[name])[0] + 100 * place for place, name in enumerate(log)])
    sides = {None: "a"} | {100 * (log.shape[1] - 1) + code: "c" for code in (0, 1)}
    rules = fim.arules(items.tolist(), supp=100 * SUPPORT, conf=100 * CONFIDENCE, zmin=2, appear=sides)
    return sum(min(rule[1]) < 100 for rule in rules)


def wide(rows, seed):
    log = typed_log(rows, 20, seed)
    return timed(lambda: ours(log, prune=True))


def field(log, confidence):
    miner = notifications.PrefMiner(confidence=confidence)
    notifications.field_study(log[:100], miner)  # So that no import is timed.
    return timed(lambda: notifications.field_study(log, miner).table["accepted"].sum())


def against_release(name, repeats, work, *arguments):
    runs = [[run(work, *arguments) for run in (in_fresh_process, at_release)] for _ in range(repeats)]
    ((seconds, rules), peak), ((old, _), _) = map(min, zip(*runs, strict=True))
    row(name, rules, f"{seconds:.2f}", f"{old / seconds:.1f}×", f"{peak:.0f}")


def growth(rng):
    heading("Work", "Time; extra memory", "Ten times the people", "Ten times the days")
    sizes = [(3, 14), (30, 14), (3, 140)]
    logs = [notifications.simulate_study(people, days=days, rng=rng).log for people, days in sizes]
    miner = notifications.PrefMiner()
    works = {
        "`evaluate`": lambda log: notifications.evaluate(log, miner),
        "`sweep`": notifications.sweep,
        "`online`": lambda log: notifications.online(log, miner),
        "`field_study`": notifications.field_study,
    }
    notifications.field_study(logs[0][:100])  # So that no import is timed.
    for name, work in works.items():
        costs = [(timed(partial(work, log), 2)[0], extra_megabytes(partial(work, log))) for log in logs]
        (seconds, memory), *larger = costs
        row(
            name,
            f"{seconds:.2f} s; {memory:.1f} MB",
            *(f"{t / seconds:.1f}×; {m / memory:.1f}×" for t, m in larger),
        )


def main(rng):
    heading("Rows", "Miner", "Rules", "Time (s)", "Time against ours", "Extra memory (MB)")
    for work in (ours, mlxtend, pyfim):
        work(typed_log(2000, 3, 0))
    for rows in (100_000, 1_000_000):
        log = typed_log(rows, 3, rng)
        times = {
            work: timed(lambda w=work, t=log: w(t), 1 if work is mlxtend else 3)
            for work in (ours, mlxtend, pyfim)
        }
        for work, (seconds, rules) in times.items():
            memory = "not traced" if work is pyfim else f"{extra_megabytes(partial(work, log)):.0f}"
            row(
                f"{rows:,}",
                work.__name__,
                rules,
                f"{seconds:.3f}",
                f"{seconds / times[ours][0]:.1f}×",
                memory,
            )

    heading("Work", "Rules", "Time (s)", "The release takes", "Peak memory of the process (MB)")
    for rows, repeats in ((100_000, 3), (1_000_000, 1)):
        against_release(f"20 context columns, {rows:,} rows", repeats, wide, rows, rng.integers(2**31))
    for people in (3, 30):
        log = notifications.simulate_study(people, rng=rng).log
        against_release(f"`field_study`, {people} people", 3, field, log, None)
        against_release("The same with the paper's method", 3, field, log, 0.8)

    growth(rng)

    heading("Notifications", "Fit and predict, precision mode (s)", "Paper's method (s)")
    whole = notifications.simulate_study(1, days=12_000, rng=rng).log
    for rows in (1500, 15_000, 150_000):
        log, miners = (
            whole[:rows],
            [notifications.PrefMiner(notifications.RULE_SETS["AR5"], confidence=c) for c in (None, 0.8)],
        )
        row(f"{len(log):,}", *(f"{timed(lambda m=m, t=log: m.fit(t).predict(t), 2)[0]:.3f}" for m in miners))
