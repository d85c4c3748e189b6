import numpy as np
import pandas as pd
import pytest

from helpers import DataError, preferences
from helpers.preferences import gaze_concentration, read_aois, read_gaze

BOX = {"stimulus": "ad", "left": 100, "top": 100, "right": 300, "bottom": 200}
AOIS = pd.DataFrame([BOX])


def viewing(time, x, y=150):
    return pd.DataFrame({"user": "a", "stimulus": "ad", "time": time, "x": x, "y": y})


def result(samples, aois=AOIS, duration=15):
    found = gaze_concentration(samples, aois, duration)
    return found[["watched", "on_aoi", "concentration"]].iloc[0].tolist()


def test_equation_1_by_hand_and_why_watch_time_cancels():
    # 3 s on the area, then 9 s elsewhere: (12 / 15 x 100) x (3 / 12) = 20.
    time = np.arange(120) / 10
    assert result(viewing(time, np.where(time < 2.95, 200, 900))) == pytest.approx([12, 3, 20])
    assert result(viewing(time[:30], 200)) == pytest.approx([3, 3, 20])
    assert result(viewing(time, np.nan)) == [0, 0, 0]


def test_a_sample_never_lasts_across_a_gap():
    assert result(viewing([0, 0.1, 0.2, 0.35, 5, 5.1], 200))[1] == pytest.approx(
        0.1 + 0.1 + 0.15 + 0.1 + 0.1 + 0.1
    )
    assert result(viewing([0, 0.1, 0.2, 0.3], [200, np.nan, -1, 200]))[:2] == pytest.approx([0.2, 0.2])


def test_overlapping_areas_count_once_and_timed_ones_only_in_their_time():
    samples = viewing(np.arange(150) / 10, 200)
    assert result(samples, pd.DataFrame([BOX, BOX | {"left": 0}]))[2] == pytest.approx(100)
    timed = pd.DataFrame([BOX | {"start": 1.05, "end": 3}, BOX | {"start": 2, "end": 4}, BOX | {"start": 14}])
    assert result(samples, timed)[1] == pytest.approx(2.95 + 1)


@pytest.mark.parametrize("areas", [2, 12])
def test_irregular_shuffled_gaze_agrees_with_a_millisecond_loop(areas):
    rng, rows, boxes = np.random.default_rng(areas), [], []
    for stimulus in "xy":
        for _ in range(areas):
            left, top, start = rng.integers(0, 60), rng.integers(0, 60), rng.integers(0, 1500)
            boxes.append(
                [
                    stimulus,
                    left,
                    top,
                    left + 40,
                    top + 40,
                    start / 1000,
                    (start + rng.integers(1, 900)) / 1000,
                ]
            )
        for user in range(3):
            times = np.cumsum(rng.choice([15, 20, 20, 25, 200], 60))
            rows += [[user, stimulus, t / 1000, *rng.integers(-5, 100, 2)] for t in times[times < 2000]]
    samples = pd.DataFrame(rows, columns=["user", "stimulus", "time", "x", "y"])
    aois = pd.DataFrame(boxes, columns=["stimulus", "left", "top", "right", "bottom", "start", "end"])
    found = gaze_concentration(samples.sample(frac=1, random_state=0), aois, pd.Series({"x": 2, "y": 4}))
    for row in found.itertuples():
        own = samples[(samples["user"] == row.user) & (samples["stimulus"] == row.stimulus)]
        waits, total = np.diff(own["time"]), 0
        typical = np.median(waits)
        for sample, wait in zip(own.itertuples(), [*waits, np.inf], strict=True):
            over = [
                b
                for b in boxes
                if b[0] == row.stimulus and b[1] <= sample.x <= b[3] and b[2] <= sample.y <= b[4]
            ]
            ticks = np.arange(
                sample.time + 0.00025, sample.time + (wait if wait <= 2.5 * typical else typical), 0.0005
            )
            total += (
                sum(any(b[5] <= t < b[6] for b in over) for t in ticks if t < {"x": 2, "y": 4}[row.stimulus])
                / 2000
            )
        assert row.on_aoi == pytest.approx(total, abs=1e-9)


def test_milliseconds_and_fractions_give_the_same_result(tmp_path):
    study = preferences.simulate_study(2, rng=0)
    raw = study.gaze.assign(
        time=study.gaze["time"] * 1000 + 5e6, x=study.gaze["x"] / 1280, y=study.gaze["y"] / 720
    )
    raw.fillna(-1).to_csv(tmp_path / "gaze.tsv", sep="\t", index=False)
    units = {"time_unit": "ms", "position_unit": "fraction", "screen": (1280, 720)}
    samples = read_gaze(tmp_path / "gaze.tsv", from_first_sample=True, **units)
    pd.testing.assert_frame_equal(samples, study.gaze)
    scale = {"left": 1280, "right": 1280, "top": 720, "bottom": 720, "start": 1e-3, "end": 1e-3}
    areas = study.aois.assign(**{name: study.aois[name] / factor for name, factor in scale.items()})
    pd.testing.assert_frame_equal(read_aois(areas, **units), study.aois, check_dtype=False)


TENTHS = np.arange(50) / 10


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: read_gaze(viewing(TENTHS * 1000, 200)), "time_unit"),
        (lambda: read_gaze(viewing(TENTHS, 200), time_unit="ms"), "time_unit"),
        (lambda: read_gaze(viewing(TENTHS, 0.5, 0.5)), "position_unit='fraction'"),
        (lambda: read_gaze(viewing(TENTHS, 200), position_unit="fraction", screen=(99, 99)), "'pixels'"),
        (lambda: read_gaze(viewing(TENTHS, 0.5, 0.5), position_unit="fraction"), "`screen`"),
        (lambda: read_gaze(viewing(TENTHS, [0, 200] * 25, [0, 150] * 25)), "lost=0"),
        (lambda: read_gaze(viewing([*TENTHS, *TENTHS], 200)), "same time"),
        (lambda: result(viewing(TENTHS * 1000, 200)), "time_unit"),
        (lambda: result(viewing(TENTHS + 600, 200)), "from_first_sample"),
        (lambda: result(viewing(TENTHS, 200), duration=pd.Series({"other": 15})), "`duration`"),
        (
            lambda: result(viewing(TENTHS, 200), AOIS.assign(stimulus="other")),
            "No area of interest is given for ad",
        ),
        (lambda: result(viewing(TENTHS, 200), AOIS.assign(right=50)), "edges, not sizes"),
        (lambda: result(viewing(TENTHS, 200), AOIS.assign(start=2000, end=5000)), "time_unit"),
    ],
)
def test_implausible_gaze_is_refused(call, message):
    with pytest.raises(DataError, match=message):
        call()


def test_real_gaze_at_300_hertz(real):
    path = real("i2mc", "participant1/2.tsv")
    names = {"time": "RelTimestamp", "x": "LGazePos2dx", "y": "LGazePos2dy"}
    samples = read_gaze(path, **names, time_unit="ms", position_unit="fraction", screen=(1920, 1080))
    raw = pd.read_csv(path, sep="\t")
    on = raw["LGazePos2dx"].between(0, 0.5) & raw["LGazePos2dy"].between(0, 1)
    half = pd.DataFrame([{"stimulus": 0, "left": 0, "top": 0, "right": 960, "bottom": 1080}])
    assert result(samples, half)[1] == pytest.approx(on.sum() / 300, rel=0.01)


@pytest.mark.parametrize("code", [1e8, 32767, 9999, 65535])
def test_a_far_position_is_lost_or_asked_about(code):
    raw = viewing(TENTHS[:5], [200, code, 200, code, code], [150, code, 150, code, 150])
    for call in (read_gaze, result):
        with pytest.raises(DataError, match="lost=.*screen="):
            call(raw)
    for answer in ({"lost": code}, {"screen": (1280, 720)}):
        assert result(read_gaze(raw, **answer))[0] == pytest.approx(0.2)
    assert result(read_gaze(raw, screen=(code, code)))[0] == pytest.approx(0.5)


def test_a_heap_of_samples_at_one_place_is_asked_about():
    place = np.random.default_rng(0).normal(300, 50, (2, 150)).round()
    place[:, ::5] = [[640], [360]]
    raw = viewing(np.arange(150) / 10, *place)
    with pytest.raises(DataError, match=r"lost=\[640, 360\].*lost=\[\]"):
        read_gaze(raw)
    assert result(read_gaze(raw, lost=[640, 360]))[0] == pytest.approx(12)
    assert result(read_gaze(raw, lost=[]))[0] == pytest.approx(15)


@pytest.mark.parametrize(
    ("cells", "answer"),
    [
        ([1, 0, 0, 0, 0], {"validity": "Q"}),
        ([True, False, False, False, False], {"validity": "Q"}),
        (["Valid", *["Invalid"] * 4], {"validity": "Q"}),
        ([0, 4, 4, 2, 4], {"validity": "Q", "valid": [0, 1]}),
        ([0.98, 0.3, 0.1, 0, 0.5], {"confidence": "Q"}),
        ([0.98, 0.3, 0.7, 0, 0.5], {"confidence": "Q", "min_confidence": 0.8}),
    ],
)
def test_samples_that_the_tracker_does_not_trust_are_lost(cells, answer):
    raw = viewing(TENTHS[:5], 200).assign(Q=cells)
    for call in (read_gaze, result):
        with pytest.raises(DataError, match="validity='Q'.*validity=False"):
            call(raw)
    assert result(read_gaze(raw, **answer), duration=0.5)[2] == pytest.approx(20)
    assert result(read_gaze(raw, validity=False), duration=0.5)[2] == pytest.approx(100)


@pytest.mark.parametrize(
    ("cells", "x"), [([0, 4, 0], 200), ([0, 0, 0], 200), ([0, 1, 0], [200, np.nan, 200])]
)
def test_codes_in_which_0_may_mean_valid_are_asked_about(cells, x):
    with pytest.raises(DataError, match="valid="):
        read_gaze(viewing(TENTHS[:3], x).assign(Q=cells), validity="Q")


def test_viewings_may_each_have_their_own_duration():
    samples = pd.concat([viewing(TENTHS[:10], 200), viewing(TENTHS[:20], 200).assign(user="b")])
    with pytest.raises(DataError, match="end after 1.0, 2.0 s.*duration='recorded'"):
        gaze_concentration(samples, AOIS)
    table = pd.DataFrame({"user": ["B", "a"], "stimulus": "ad", "duration": [2, 1]})
    indexed = [table.set_index(keys)["duration"] for keys in ("user", ["stimulus", "user"])]
    for duration in ("recorded", table, *indexed, {("a", "ad"): 1, ("b", "ad"): 2}):
        assert gaze_concentration(samples, AOIS, duration)["concentration"].tolist() == pytest.approx(
            [100, 100]
        )
    with pytest.raises(DataError, match="for each viewing of ad"):
        gaze_concentration(samples, AOIS, table.head(1))


@pytest.mark.parametrize(("origin", "x", "y"), [("bottom left", 0, 720), ("centre", 640, 360)])
def test_another_origin_gives_the_same_samples_and_areas(origin, x, y):
    study, screen = preferences.simulate_study(2, rng=0), {"origin": origin, "screen": (1280, 720)}
    raw = study.gaze.assign(x=study.gaze["x"] - x, y=y - study.gaze["y"])
    pd.testing.assert_frame_equal(read_gaze(raw, **screen), study.gaze)
    edges = {e: study.aois[e] - x for e in ("left", "right")} | {
        e: y - study.aois[e] for e in ("top", "bottom")
    }
    pd.testing.assert_frame_equal(
        read_aois(study.aois.assign(**edges), **screen), study.aois, check_dtype=False
    )
    with pytest.raises(DataError, match="origin="):
        read_aois(study.aois.assign(**edges))
