"""A simulated study in the shape of Song, Lee and Moon's, with known true preferences.

Its numbers were chosen to be plausible. None was tuned to give a result of the paper.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import expit
from ..errors import check_count

CATEGORIES = ["electronics", "health", "houseware", "trip"]
ADVERTS = {"game": 3, "fashion": 3, "travel": 3, "medicine": 1, "kitchen": 2, "appliance": 0}
TOPICS = {
    "gadgets": 0,
    "fitness": 1,
    "home": 2,
    "games": 3,
    "style": 3,
    "tourism": 3,
    "music": -1,
    "sports": -1,
}
DEVICES = ["tv", "phone"]
SCREEN = (1280, 720)
# By life pattern: mean sleep (h), deep sleep (h), distance (km), and the middle of the day's activity.
PATTERNS = {
    "walker": (7.0, 1.9, 9.0, 12.5),
    "night owl": (5.6, 1.1, 5.5, 17.0),
    "homebody": (8.3, 1.5, 3.2, 14.5),
}
PATTERN_TASTE = np.array([[-0.4, 0.8, -0.6, 0.2], [0.8, -0.6, -0.4, 0.2], [-0.4, -0.2, 1.0, -0.4]])
PHONE_TASTE = np.array([0.2, -0.3, -0.4, 0.5])


@dataclass(frozen=True, eq=False)
class Study:
    """Simulated tables, each as its reader returns it.

    `pages` maps pages to topics, and `shared` maps topics and adverts to the four shared categories.
    `truth` has each user's `pattern`, and their true `taste` for each item on each device.
    """

    gaze: pd.DataFrame
    aois: pd.DataFrame
    likes: pd.DataFrame
    pages: pd.Series
    shared: pd.Series
    daily: pd.DataFrame
    hourly: pd.DataFrame
    ratings: pd.DataFrame
    truth: pd.DataFrame


def simulate_study(
    users: int = 20,
    *,
    days: int = 28,
    device_effect: bool = True,
    life_effect: bool = True,
    rng: int | np.random.Generator | None = None,
) -> Study:
    """Simulate people who watch six 15-second adverts on two devices, like pages, wear a watch and rate.

    Gaze, likes and ratings are separate noisy signs of the same tastes. One person in ten has no likes.
    Without `device_effect`, both devices have the same tastes and attention. Without `life_effect`,
    life patterns still exist, but say nothing about taste. It takes up to 10,000 users.

    Examples
    --------
    >>> simulate_study(5, rng=0).ratings.shape
    (40, 4)
    """
    check_count("users", users, least=2, most=10_000)
    check_count("days", days, most=20_000_000 // 24 // users)
    rng = np.random.default_rng(rng)
    names = pd.Index([f"user{n:0{max(2, len(str(users)))}}" for n in range(1, users + 1)], name="user")
    pattern = rng.integers(len(PATTERNS), size=users)
    liking = rng.normal(0, 0.8, (users, 4)) + life_effect * PATTERN_TASTE[pattern]
    by_device = rng.normal(0, 0.4, (users, 2, 4)) + np.outer([0, 1], PHONE_TASTE)
    taste = liking[:, None] + device_effect * by_device
    stated = 4 + 1.1 * taste + rng.normal(0, 0.3, (users, 1, 1)) + rng.normal(0, 0.6, taste.shape)
    cells = _grid(user=names, device=DEVICES, item=CATEGORIES)[["user", "item", "device"]]
    shared = {name: CATEGORIES[place] for name, place in (ADVERTS | TOPICS).items() if place >= 0}
    aois = _aois()
    return Study(
        _gaze(names, taste, aois, device_effect, rng),
        aois,
        *_likes(names, liking, rng),
        pd.Series(shared, name="category").rename_axis("name"),
        *_watch(names, np.array(list(PATTERNS.values()))[pattern], days, rng),
        cells.assign(rating=stated.round().clip(1, 7).ravel()),
        cells.assign(taste=taste.round(2).ravel(), pattern=np.array(list(PATTERNS))[pattern].repeat(8)),
    )


def _grid(**levels: Any) -> pd.DataFrame:
    return pd.MultiIndex.from_product(list(levels.values()), names=list(levels)).to_frame(index=False)


def _aois() -> pd.DataFrame:
    """Each advert shows its product throughout, and its brand for the last five seconds."""
    rows = []
    for n, advert in enumerate(ADVERTS):
        left = 160 + 110 * n
        rows.append([advert, left, 140, left + 380, 480, np.nan, np.nan, "product"])
        rows.append([advert, 900 - 150 * n, 560, 1200 - 150 * n, 670, 10, 15, "brand"])
    return pd.DataFrame(rows, columns=["stimulus", "left", "top", "right", "bottom", "start", "end", "area"])


def _gaze(names: pd.Index, taste: Any, aois: pd.DataFrame, device_effect: bool, rng: Any) -> pd.DataFrame:
    """Fixations of 0.3 s, each on an area, elsewhere or lost, sampled every 0.1 s."""
    shape = (len(names), 2, len(ADVERTS), 50)
    phone = device_effect * np.array([0, 1])[:, None, None]
    pull = 0.7 * taste[:, :, list(ADVERTS.values()), None] - 0.4 - 0.3 * phone
    pull = pull + rng.normal(0, 0.3, (len(names), 1, 1, 1)) + rng.normal(0, 0.5, (*shape[:3], 1))
    drawn = rng.random(shape) < expit(pull)
    brand = (np.arange(50) > 33) & (rng.random(shape) < 0.4)
    boxes = aois[["left", "top", "right", "bottom"]].to_numpy(float).reshape(-1, 2, 4)
    box = boxes[np.arange(len(ADVERTS))[:, None], brand.astype(int)]
    spot = rng.beta(3, 3, (*shape, 2))
    on_area = box[..., :2] + spot * (box[..., 2:] - box[..., :2])
    place = np.where(drawn[..., None], on_area, rng.random(spot.shape) * SCREEN)
    place[rng.random(shape) < rng.uniform(0.02, 0.15, (len(names), 1, 1, 1)) + 0.08 * phone] = np.nan
    place = place.repeat(3, axis=3)
    place = (place + rng.normal(0, 12, place.shape)).clip(1, SCREEN).round().reshape(-1, 2)
    samples = _grid(user=names, device=DEVICES, stimulus=list(ADVERTS), time=np.arange(150) / 10)
    return samples[["user", "stimulus", "device", "time"]].assign(x=place[:, 0], y=place[:, 1])


def _likes(names: pd.Index, liking: Any, rng: Any) -> tuple[pd.DataFrame, pd.Series]:
    """Likes of 30 pages on each topic, and of 30 that the map does not know."""
    topics = np.repeat([*TOPICS, "other"], 30)
    pages = np.array([f"{topic} page {n % 30 + 1}" for n, topic in enumerate(topics)])
    place = np.array([TOPICS.get(topic, -1) for topic in topics])
    keen = rng.normal(-2.2, 0.45, (len(names), 1))  # Some people like many pages of every kind.
    liked = rng.random((len(names), len(pages))) < expit(keen + 0.6 * liking[:, place] * (place >= 0))
    liked[rng.permutation(len(names))[: len(names) // 10]] = False
    who, what = np.nonzero(liked)
    known = pd.Series(topics, pd.Index(pages, name="name"), name="category")
    return pd.DataFrame({"user": names[who], "page": pages[what]}), known[known != "other"]


def _watch(names: pd.Index, typical: Any, days: int, rng: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    own = typical + rng.normal(0, [0.45, 0.2, 1.0, 0.9], typical.shape)
    wobble = rng.normal(0, [[[0.8]], [[0.3]], [[1.5]], [[0.8]]], (4, len(names), days))
    sleep, deep, distance, middle = own.T[:, :, None] + wobble
    sleep, distance = sleep.clip(3, 12), distance.clip(0.3)
    measures = {"sleep": sleep, "deep_sleep": deep.clip(0.2, sleep / 2), "distance": distance}
    worn = np.where(rng.random(sleep.shape) < 0.05, np.nan, 1)
    daily = _grid(user=names, date=pd.date_range("2025-03-03", periods=days))
    daily = daily.assign(**{name: (worn * values).round(2).ravel() for name, values in measures.items()})
    from_middle = (np.arange(24) + 0.5 - middle[..., None] + 12) % 24 - 12
    busy = np.exp(-((from_middle / 4) ** 2) / 2) * rng.gamma(2, size=from_middle.shape)
    steps = np.nan_to_num(1300 * (worn * distance)[..., None] * busy / busy.sum(axis=2, keepdims=True))
    hourly = _grid(user=names, time=pd.date_range("2025-03-03", periods=24 * days, freq="h"))
    return daily, hourly.assign(steps=steps.round().ravel())
