"""Lab 8 takes a table as a DataFrame, and holds `mend_blinks` to a new array."""

import pandas as pd
from lab_answers import edited, judged


def test_share_preference_may_be_a_dataframe():
    def share_preference(counts):
        table = pd.DataFrame(counts).rename(index="person {}".format, columns="category {}".format)
        shares = table.div(table.sum(axis=1), axis=0)
        return 100 * shares / shares.mean()

    assert judged("8", "share_preference", share_preference).points == 3


def test_mending_the_given_array_fails():
    verdict = judged("8", "mend_blinks", edited("8", "mend_blinks", ".copy()", "[:]"))
    assert verdict.points == 0 and "Return a new array" in verdict.hint


def test_a_share_for_a_percentage_is_told_so():
    assert "percentage" in judged("8", "chance_score", edited("8", "chance_score", "100 * ", "")).hint
