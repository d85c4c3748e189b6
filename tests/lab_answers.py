"""Judging an answer to a public lab's exercise, as `check` and the grader do."""

from workbook.checking.verdicts import judge
from workbook.labs import keys, master


def judged(lab, name, answer, seed=None):
    """The verdict on the public cases, or on the secret ones of a `seed`."""
    found = master.find(lab)
    whole = keys.public(found) if seed is None else keys.secret(found, str(seed))
    (key,) = (key for key in whole["exercises"] if key["name"] == name)
    return judge(key, keys.outcomes(key, answer))


def edited(lab, name, old, new):
    """An exercise's solution, with one change."""
    found = master.find(lab)
    assert found.sources[name].count(old) == 1
    return found.defined(found.sources[name].replace(old, new))[name]
