"""Every public function.

Each is timed on the book's usual input, and on ten times as many people. Extra memory is what Python
traces beyond the input. The last table is the cost of importing each part, in a fresh process: the least of
nine, so with bytecode cached for pandas and for us.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from measure import extra_megabytes, heading, row, timed
from scipy import stats

from helpers import bandits as b
from helpers import notifications as n
from helpers import preferences as p


def saved(table, folder, name):
    table.to_csv(folder / f"{name}.csv", index=False)
    return folder / f"{name}.csv"


def choices(scale, folder, rng):
    model, task, people = b.RescorlaWagner, b.Bandit([0.2, 0.8], 200, reverse_every=40), 30 * scale
    drawn, one = {"alpha": stats.beta(3, 4), "beta": stats.gamma(5)}, {"alpha": 0.3, "beta": 4}
    trials, models = (
        b.simulate(model, task, drawn, participants=people, rng=rng),
        [model, b.WinStayLoseSwitch],
    )
    path, fit = saved(trials, folder, "trials"), b.fit(model, trials)
    grid = {"alpha": [n / 20 for n in range(20)], "beta": range(20)}
    return {
        "read_trials": lambda: b.read_trials(path),
        "simulate": lambda: b.simulate(model, task, drawn, participants=people),
        "stay_rates, learning_curve": lambda: (b.stay_rates(trials), b.learning_curve(trials)),
        "log_likelihood, by trial, latent": lambda: [
            f(model, trials, one) for f in (b.log_likelihood, b.trial_likelihood, b.latent_values)
        ],
        "likelihood_grid": lambda: b.likelihood_grid(model, trials, grid),
        "fit, with flags": lambda: b.fit(model, trials).table,
        "fit, partial pooling": lambda: b.fit(model, trials, pooling="partial"),
        "fit, complete pooling": lambda: b.fit(model, trials, pooling="complete"),
        "fit, with intervals": lambda: b.fit(model, trials).intervals(),
        "compare": lambda: b.compare(models, trials),
        "compare, partial pooling": lambda: b.compare(models, trials, pooling="partial"),
        "compare_groups": lambda: b.compare_groups(model, trials, {who: who % 2 for who in range(people)}),
        "simulate on a table": lambda: b.simulate(model, trials, drawn),
        "parameter_recovery": lambda: b.parameter_recovery(model, task, drawn, participants=people),
        "recovery_by_trials": lambda: b.recovery_by_trials(
            model, task, [50, 200], drawn, participants=people
        ),
        "model_recovery": lambda: b.model_recovery(models, task, drawn, participants=people),
        "predictive_check": lambda: b.predictive_check(fit, task),
    }


def preferences(scale, folder, rng):
    study = p.simulate_study(20 * scale, rng=rng)
    paths = {
        name: saved(getattr(study, name), folder, name)
        for name in ("gaze", "aois", "likes", "daily", "hourly", "ratings")
    }
    seen, counts = (
        p.gaze_concentration(study.gaze, study.aois),
        p.count_likes(study.likes, study.pages, study.shared),
    )
    gaze, social = p.gaze_preference(seen, study.shared, device="tv"), p.social_preference(counts)
    fused, ratings = p.fuse(gaze, social), study.ratings[8:].query("device == 'tv'")
    return {
        "preferences.simulate_study": lambda: p.simulate_study(20 * scale),
        "its six readers": lambda: [getattr(p, f"read_{name}")(path) for name, path in paths.items()],
        "gaze_concentration": lambda: p.gaze_concentration(study.gaze, study.aois),
        "count_likes to fuse": lambda: p.fuse(
            p.gaze_preference(seen, study.shared, device="tv"),
            p.social_preference(p.count_likes(study.likes, study.pages, study.shared)),
        ),
        "choose_weight": lambda: p.choose_weight(gaze, social, ratings),
        "life_patterns, chronotypes": lambda: (p.life_patterns(study.daily), p.chronotypes(study.hourly)),
        "similarity, recommend": lambda: (
            p.similarity(fused),
            p.Recommender().fit(ratings, fused).recommend(fused.index[0]),
        ),
        "preferences.evaluate": lambda: p.evaluate(ratings, fused),
    }


def notifications(scale, folder, rng):
    log = n.simulate_study(3 * scale, rng=rng).log
    path, people = saved(log, folder, "log"), [own for _, own in log.groupby("user")]
    (folder / "each").mkdir()
    for number, own in enumerate(people):
        saved(own.drop(columns="user"), folder / "each", number)
    typed = pd.concat(own.assign(type=n.TitleTypes().fit(own).assign(own)) for own in people)
    return {
        "notifications.simulate_study": lambda: n.simulate_study(3 * scale),
        "read_log": lambda: n.read_log(path),
        "read_log, a file for each person": lambda: n.read_log(folder / "each"),
        "reminder_apps, clean_titles": lambda: [
            (n.reminder_apps(own), n.clean_titles(own)) for own in people
        ],
        "mine_rules, apply_rules": lambda: n.apply_rules(n.mine_rules(typed), typed),
        "PrefMiner: fit, explain": lambda: [n.PrefMiner().fit(own).explain(own) for own in people],
        "evaluate a BlackBox": lambda: n.evaluate(log, n.BlackBox()),
        "sweep": lambda: n.sweep(log),
        "online": lambda: n.online(log, n.PrefMiner()),
        "field_study": lambda: n.field_study(log),
    }


def import_seconds(module, cache):
    code = f"import time, {module}; print(time.process_time())"
    compiled = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    return float(subprocess.check_output([sys.executable, "-c", code], env=compiled))


def main(rng):
    heading("Function", "Usual (s)", "Ten times (s)", "Extra memory (MB)", "Ten times (MB)")
    for part in (choices, preferences, notifications):
        costs = {}
        for scale, repeats in ((1, 2), (10, 1)):
            with tempfile.TemporaryDirectory() as folder:
                for name, work in part(scale, Path(folder), rng).items():
                    costs.setdefault(name, []).append((timed(work, repeats)[0], extra_megabytes(work)))
        for name, ((usual, small), (long, large)) in costs.items():
            row(name, f"{usual:.3f}", f"{long:.2f}", f"{small:.1f}", f"{large:.1f}")

    heading("Import", "Time against pandas")
    modules = ["pandas", "helpers.bandits", "helpers.preferences", "helpers.notifications"]
    with tempfile.TemporaryDirectory() as cache:
        least = pd.DataFrame(
            [{name: import_seconds(name, cache) for name in modules} for _ in range(9)]
        ).min()
    for name in modules[1:]:
        row(name, f"{least[name] / least['pandas']:.2f}×")
