"""A simulated study in the shape of PrefMiner's, with known true rules.

Its numbers were chosen to be plausible. None was tuned to give a result of the paper.
"""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import expit, logit
from ..errors import check_count, check_fraction, check_one_of
from .log import TIMES_OF_DAY

INVENTED = tomllib.loads(Path(__file__).with_name("inventions.toml").read_text(encoding="utf-8"))
APPS = INVENTED["apps"]
VALUES = {
    "location": ["work", "home", "other"],
    "time_of_day": ["morning", "afternoon", "evening"],
    "activity": ["still", "walking", "travelling"],
}
HABITS = {"unwanted": 0.25, "wanted": 0.3, "mixed": 0.15, "depends": 0.3}
REMINDER = ["reminder", 1.0, None, np.nan]
TRUTH = ["user", "app", "kind", "since", "habit", "dismiss", "when", "dismiss_when"]
EITHER = re.compile(r"\(([^()]*\|[^()]*)\)")
BUSY_HOURS = np.array([1] * 7 + [6] + [10] * 14 + [6, 3]) / 162


@dataclass(frozen=True, eq=False)
class Study:
    """A simulated `log`, as from `read_log` but with each row's `true_kind`; and the `truth`.

    `truth` has a row for each person's habit with each kind: from day `since`, they dismiss it with
    probability `dismiss`, or `dismiss_when` if the context that matters has the value `when`.
    """

    log: pd.DataFrame
    truth: pd.DataFrame


def simulate_study(
    users: int = 18,
    *,
    days: int | None = None,
    matters: str = "location",
    drift: float = 0,
    rng: int | np.random.Generator | None = None,
) -> Study:
    """Simulate people who get about 35 notifications a day from invented apps.

    Each takes part for `days`, by default 14 to 21. Some of their habits depend on the context that
    `matters`: "location", "time_of_day" or "activity". They never open a reminder, their mood varies
    by day, and every other person changes one habit along the way. `drift` is the chance, each night,
    that any one habit gives way to a new one.

    Examples
    --------
    >>> simulate_study(2, days=3, rng=0).log["user"].unique().tolist()
    ['user01', 'user02']
    """
    check_one_of("matters", matters, VALUES)
    check_count("users", users, most=10_000)
    check_fraction("drift", drift)
    if days is not None:
        check_count("days", days, most=min(50_000, 300_000 // users))
    rng, logs, truths = np.random.default_rng(rng), [], []
    rates = rng.gamma(9, size=users)
    rates *= 35 / rates.mean()
    for number in range(users):
        user, length = f"user{number + 1:0{max(2, len(str(users)))}}", days or 14 + 3 * number % 8
        truths.append(_habits(user, matters, length, number % 2 == 1, drift, rng))
        logs.append(_log(user, truths[-1], matters, length, rates[number], rng))
    return Study(pd.concat(logs, ignore_index=True), pd.concat(truths, ignore_index=True))


def _habit(name: str, matters: str, rng: Any) -> list[Any]:
    high, low = rng.beta(18, 1.5), rng.beta(2, 10)
    usual = {"unwanted": high, "mixed": rng.uniform(0.35, 0.8)}.get(name, low)
    if name != "depends":
        return [name, round(usual, 2), None, np.nan]
    return [name, round(usual, 2), rng.choice(VALUES[matters], p=[0.6, 0.25, 0.15]), round(high, 2)]


def _habits(user: str, matters: str, days: int, changes: bool, drift: float, rng: Any) -> pd.DataFrame:
    def draw() -> str:
        return str(rng.choice(list(HABITS), p=list(HABITS.values())))

    rows: list[list[Any]] = []
    for app, kinds in APPS.items():
        attitude = draw()
        for kind in kinds if app == "Chatter" or rng.random() < 0.75 else ():
            habit = _habit(attitude if rng.random() < 0.5 else draw(), matters, rng)
            rows.append([user, app, kind, 1, *(REMINDER if kind == "reminder" else habit)])
    habits = [row for row in rows if row[2] != "reminder"]
    if changes and days > 2:
        _, app, kind, _, old, *_ = habits[rng.integers(len(habits))]
        new = _habit("wanted" if old == "unwanted" else "unwanted", matters, rng)
        rows.append([user, app, kind, int(rng.integers(2, days)), *new])
    for night, which in np.argwhere(rng.random((days - 1, len(habits))) < drift) if drift else ():
        rows.append([*habits[which][:3], int(night) + 2, *_habit(draw(), matters, rng)])
    return pd.DataFrame(sorted(rows, key=lambda row: row[3]), columns=TRUTH)


def _log(user: str, habits: pd.DataFrame, matters: str, days: int, rate: float, rng: Any) -> pd.DataFrame:
    kinds = habits[habits["since"] == 1]
    n, share = max(1, rng.poisson(days * rate)), rng.lognormal(0, 0.8, len(kinds))
    hours = 24 * rng.integers(days, size=n) + rng.choice(24, n, p=BUSY_HOURS)
    minute = np.sort(60 * hours + rng.integers(60, size=n))
    day, hour, row = minute // 1440, minute // 60 % 24, rng.choice(len(kinds), n, p=share / share.sum())
    kind = row.copy()
    names = list(zip(habits["app"], habits["kind"], strict=True))
    for later, since in habits["since"][len(kinds) :].items():
        row[(kind == names.index(names[later])) & (day + 1 >= since)] = later
    office = (day % 7 < 5) & (hour >= 9) & (hour < 17) & (rng.random(n) < 0.8)
    location = np.where(office, "work", np.where(rng.random(n) < 0.7, "home", "other"))
    moving = rng.random(n) < np.where(location == "other", 0.6, 0.3)
    activity = np.where(moving, rng.choice(["walking", "travelling"], n), "still")
    context = {"time_of_day": TIMES_OF_DAY[hour // 6], "location": location, "activity": activity}
    habit = habits.iloc[row].reset_index(drop=True)
    chance = habit["dismiss_when"].where(habit["when"] == context[matters], habit["dismiss"])
    dismissed = rng.random(n) < expit(logit(chance) + rng.normal(0, 0.3, days)[day])
    templates, draws = [APPS[app][name] for app, name in names], rng.integers(2**20, size=(n, 16))
    titles, senders = zip(*map(_title, (templates[k] for k in row), draws), strict=True)
    time = pd.Timestamp("2025-03-03") + pd.to_timedelta(minute, unit="min")
    columns = {"user": user, "time": time, "app": habit["app"], "title": titles, "sender": senders}
    response = np.where(dismissed, "dismiss", "accept")
    return pd.DataFrame({**columns, "response": response, **context, "true_kind": habit["kind"]})


def _title(templates: list[str], numbers: Any) -> tuple[str, str]:
    """A title, and its sender if it names one."""
    draws = iter(numbers.tolist())

    def pick(options: Any) -> str:
        return str(options[next(draws) % len(options)])

    title, who = EITHER.sub(lambda m: pick(m[1].split("|")), pick(templates)), pick(INVENTED["names"])
    while "{x}" in title:
        title = title.replace("{x}", "".join(pick(INVENTED["syllables"]) for _ in range(3)).title(), 1)
    ending = f" · {pick(INVENTED['fillers'])}" if next(draws) % 10 == 0 else ""
    return title.format(who=who, n=pick(range(2, 60))) + ending, who if "{who}" in title else ""
