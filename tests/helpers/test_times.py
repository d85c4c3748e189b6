import pandas as pd
import pytest

from helpers import DataError
from helpers.tables.files import read_table
from helpers.tables.times import local_times

WANTED = [pd.Timestamp("2025-03-04 14:05"), pd.Timestamp("2025-03-31 08:00")]


def read(values, offsets=None, **options):
    frame = pd.DataFrame({"time": values} | ({"utc_offset": offsets} if offsets else {}))
    return local_times(read_table(frame, {name: name for name in frame}), "time", **options).tolist()


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (WANTED, {}),
        (["2025-03-04 14:05", " 2025-03-31T08:00:00.000 "], {}),
        (["2025/3/4 14:05", "2025.03.31 8:00"], {}),
        (["04.03.2025 14:05", "31.03.2025 08:00"], {}),
        (["4.3.2025 14.05", "31.03.2025, 08.00.00"], {}),
        (["3/4/25 2:05 PM", "3/31/25 8:00 AM"], {}),
        (["4 Mar 2025 14:05", "March 31, 2025 8:00 am"], {}),
        (["2025-03-04_14h05.00.000", "2025-03-31 08h00"], {}),
        (["Tue Mar 04 14:05:00 2025", "20250331T080000"], {}),
        (["2025-03-04 2:05 p.m.", "31-Mar-25 8 AM"], {}),
        ([45720 + 845 / 1440, 45747 + 1 / 3], {}),
        (["2025-03-04T14:05+02:00", "2025-03-31T08:00+0300"], {}),
        (["2025-03-04T12:05Z", "2025-03-31 05:00 UTC"], {"timezone": "Europe/Helsinki"}),
        (["2025-03-04 12:05", "2025-03-31 05:00"], {"timezone": "Europe/Helsinki", "utc": True}),
        ([1741089900, 1743397200], {"timezone": "Europe/Helsinki"}),
        (["1741097100000", "1743408000000"], {"timezone": "UTC"}),
        (["2025-03-04 19:05", "2025-03-31 12:00"], {"offsets": [-18000, -14400]}),
        (pd.DatetimeIndex(WANTED, tz="Asia/Kolkata"), {}),
    ],
)
def test_every_spelling_gives_the_local_clock(values, options):
    assert read(values, **options) == WANTED


def test_an_ambiguous_date_is_asked_about():
    with pytest.raises(DataError, match="day_first"):
        read(["04/03/2025"])
    assert read(["04/03/2025"], day_first=True) == [pd.Timestamp("2025-03-04")]
    assert read(["04/03/2025"], day_first=False) == [pd.Timestamp("2025-04-03")]


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (["2025-03-04T12:05Z"], {}, "timezone="),
        ([1741089900], {}, "timezone="),
        (["2025-03-04 12:05"], {"timezone": "Europe/Helsinki"}, "utc=True"),
        (["2025-03-04T12:05Z"], {"timezone": "Mars"}, "must be a name"),
        (["2025-03-04 12:05"], {"offsets": [2]}, "in seconds"),
        (["2025-03-04", "soon"], {}, "row 1.*not a date"),
        (["2025-03-04 25:05"], {}, "not a date"),
        (["2025-31-03 14:05"], {}, "not a date"),
        (["14:05"], {}, "not a date"),
        (["2025-03-04 14:05 EST"], {}, "not a date"),
        (["31/03/2025"], {"day_first": False}, "not a date"),
        ([1, 2], {}, "not a date"),
    ],
)
def test_a_doubtful_time_gets_its_cause(values, options, message):
    with pytest.raises(DataError, match=message):
        read(values, **options)
