"""Whose each file of a download is, by its path."""

import re
from collections import defaultdict

from helpers.errors import DataError, listing

from .lms import Owner, canvas, moodle

# What students hand in by mistake. A roster or a README beside the notebooks is no submission.
HANDED_IN = re.compile(r"\.(ipynb|ipynb\.txt|zip|py|pdf|html|docx|json|rar|7z)$", re.IGNORECASE)
# Names that a whole class's files may have.
NOBODY = re.compile(
    r"(copy of )?((lab_)?[0-9]{2}_[a-z_]+|(lab|untitled|notebook|assignment|homework|hw|exercises?|solutions?"
    r"|submission|answers|capstone)([\W_]*[0-9].*)?)",
    re.IGNORECASE,
)


def owners(names: list[str]) -> list[Owner | None]:
    """The owner of each file, or None for one that is no submission."""
    paths = [[part for part in name.split("/") if part.strip(".")] or ["unnamed"] for name in names]
    wanted = [bool(HANDED_IN.search(name)) for name in names]
    while _wrapped([path for path, keep in zip(paths, wanted, strict=True) if keep]):
        paths = [path[1:] or path for path in paths]
    tops = [path[0] for path, keep in zip(paths, wanted, strict=True) if keep]
    # A lone name such as "ann_2024_13_lab.ipynb" is no reason to take a folder for Canvas's.
    read = list(filter(None, map(canvas.readings, tops)))
    sure = {(one[0].student, one[0].name) for one in read if len(one) == 1}
    from_canvas = 2 * len(read) > len(tops) and len(sure) == len(dict(sure))
    found: list[Owner | None] = []
    copies = defaultdict(set)
    for path, keep in zip(paths, wanted, strict=True):
        owner = moodle.owner(path[0]) or (_from_canvas(path[0], read) if from_canvas else None)
        if not owner and keep:
            stem = path[0] if len(path) > 1 else _stem(path[0])
            if NOBODY.fullmatch(bare := re.sub(r" ?\([0-9]+\)$", "", stem)):
                copies[bare.casefold()].add(stem)
            owner = Owner(re.sub(r" ?\([0-9]\)$", "", stem).strip() or path[0], "", "plain")
        found.append(owner)
    if unnamed := [stem for stems in copies.values() if len(stems) > 1 for stem in sorted(stems)]:
        raise DataError(
            f"Whose are {listing(unnamed)}? They may be several students' work, or one's attempts. "
            "Rename each after its student, as in ann.ipynb, and a further attempt as in ann (1).ipynb."
        )
    return found


def _stem(name: str) -> str:
    return re.sub(r"(\.ipynb)?\.\w+$", "", name, flags=re.IGNORECASE)


def _wrapped(paths: list[list[str]]) -> bool:
    """Whether one folder holds everything, and is not one student's."""
    if not paths or any(len(path) < 2 or path[0] != paths[0][0] or moodle.owner(path[0]) for path in paths):
        return False
    inside = [*paths[0][1:-1], _stem(paths[0][-1])]
    return len(paths) > 1 or not all(map(NOBODY.fullmatch, inside))


def _from_canvas(name: str, everyone: list[list[Owner]]) -> Owner | None:
    """The likeliest reading of a name, unless it would give two teams one id."""
    if not (found := canvas.readings(name)):
        return None
    shared = len(found) > 1 and any(
        other[0].student == found[0].student and other[0].name != found[0].name for other in everyone
    )
    return found[shared]
