"""Notebooks that were handed out before their lab had an investigation."""

from .notebooks import Notebook
from .outcomes import Key


def as_handed_out(notebook: Notebook, public: Key, *others: Key) -> tuple[list[Key], list[str]]:
    """The keys by which this notebook counts, and notes on it.

    One from before the investigation has none, and its warm-up has the points. It is known by a heading that
    only it had, and by not naming today's version. Anyone can copy such a notebook, so it always gets a note.
    """
    found, notes = [public, *others], []
    for warm_up in public.get("replaced", []):  # A key that came with such a notebook replaces nothing.
        name, investigation = warm_up["name"], warm_up["by"]
        if investigation in notebook.defined:
            continue
        headed = any(f"## {warm_up['heading']} (" in text for _, text in notebook.cells)
        older = notebook.declared[1] != public["version"]
        if headed and older:
            found = [_swapped(key, warm_up) for key in found]
            notes.append(f"handed out before {investigation} was added, so {name} counts in its place")
        elif headed or older:
            notes.append(f"it lacks {investigation}; if it never had it, adjust the total for {name}")
    return found, notes


def _swapped(key: Key, warm_up: Key) -> Key:
    def counted(old: Key) -> Key:
        shares = zip(old["groups"], warm_up["shares"], strict=True)
        return old | {"points": warm_up["points"], "groups": [g | {"points": p} for g, p in shares]}

    kept = [one for one in key["exercises"] if one["name"] != warm_up["by"]]
    return key | {"exercises": [counted(one) if one["name"] == warm_up["name"] else one for one in kept]}
