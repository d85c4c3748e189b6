"""A small log: someone who dismisses a shop's sales at work."""

import pandas as pd


def shop(sale="Sale offer", work=23, first=()):
    rows = [*((title, "home", "accept") for title in first)]
    rows += [(sale, "work", "dismiss")] * work + [(sale, "work", "accept")] + [(sale, "home", "accept")] * 20
    rows += [("Parcel shipped", place, "accept") for place in ("home", "work")] * 10
    log = pd.DataFrame(rows, columns=["title", "location", "response"])
    return log.assign(app="Shop", time=pd.Timestamp("2025-03-03 12:00") + pd.to_timedelta(log.index % 8, "D"))


NEW = pd.DataFrame(
    {"app": "Shop", "title": ["Sale offer", "Sale offer", "Hello"], "location": ["Work", "home", "work"]},
    [7, 7, 9],
)
