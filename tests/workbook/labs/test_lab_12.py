"""What `check` shows in lab 12."""

import ast

from workbook.checking.checker import judge_here
from workbook.labs import keys, master


def test_closed_itemsets_are_shown_as_a_short_list_of_tuples():
    lab = master.find("12")
    (key,) = [key for key in keys.public(lab)["exercises"] if key["name"] == "closed"]
    detail = judge_here(key, {"closed": lambda counts: sorted(items for items, _ in counts)}).detail
    case, rest = detail.removeprefix("With\n    counts = ").split("A right answer gives")
    shown = ast.literal_eval(rest.partition("Yours gives")[0].strip())
    assert shown == lab.solutions()["closed"](ast.literal_eval(case))
    assert shown and all(isinstance(items, tuple) for items in shown)
    assert len(detail) < 400
