"""`workbook quiz`: a class's papers and keys, in a folder that remembers who has which."""

import json
from pathlib import Path
from typing import Any

from helpers import DataError
from helpers.progress import progress

from ..labs.master import Lab
from ..labs.quiz import questions, total
from ..labs.quiz_drawing import Paper, papers
from ..labs.quiz_pages import keys_page, papers_page
from .intake import folded
from .roster import read_roster
from .store import digest, edited, kept_seed, locked, write

MAX_STUDENTS = 5000


def print_quiz(lab: Lab, roster: Path, out: Path, seed: str | None = None) -> str:
    """Write the papers and the keys. Whoever has a sheet keeps it, and newcomers get the next ones."""
    if not questions(lab):
        raise DataError(f"{lab.name} has no quiz.py. The guide 'Adding a lab' shows how to write one.")
    entries = read_roster(roster).entries
    if not 0 < len(entries) <= MAX_STUDENTS:
        raise DataError(f"{roster.name} lists {len(entries)} students. A quiz is for 1 to {MAX_STUDENTS}.")
    with locked(out):
        record = out / "keys" / f"{lab.name}_sheets.json"
        kept = _kept(record)
        if kept["students"] and not (out / "seed.txt").exists() and seed is None:
            raise DataError(f"{out / 'seed.txt'} is missing. Restore it: every paper here depends on it.")
        students = kept["students"] | {
            folded(entry.student): [entry.student, entry.name] for entry in entries
        }
        drawn = list(papers(lab, kept_seed(out, seed), progress(students, "Drawing")))
        prints, old = list(map(_fingerprint, drawn)), len(kept["papers"])
        if prints[:old] != kept["papers"]:
            raise DataError(
                f"The quiz or the seed has changed since the papers in {out} were made, and their keys would "
                "be lost. Nothing was written. Use a new folder."
            )
        sheets = [(one, name, paper) for (one, name), paper in zip(students.values(), drawn, strict=True)]
        files = {
            out / "papers" / f"{lab.name}_quiz.html": papers_page(lab, sheets).encode(),
            out / "keys" / f"{lab.name}_keys.html": keys_page(lab, sheets).encode(),
        }
        ours = sorted({*kept["files"], *map(digest, files.values())})
        for path in files:
            if edited(path, ours):
                raise DataError(f"{path} is not as this command wrote it. Move it away, and run again.")
        now = {"format": 1, "students": students, "papers": prints, "files": ours}
        write(record, json.dumps(now), precious=True)
        for path, content in files.items():
            write(path, content)
    first, keys = files
    lines = [
        f"Wrote {len(sheets)} sheet{'s' * (len(sheets) > 1)}, worth {total(lab):g} points each, to {first}"
    ]
    lines += [f"Those from sheet {old + 1} on are new."] * (0 < old < len(sheets))
    if gone := len(sheets) - len(entries):
        lines.append(f"The sheets of students who have left the roster are kept: {gone} in all.")
    return "\n".join([*lines, f"The keys are in {keys}. Keep them and seed.txt private."])


def _kept(record: Path) -> dict[str, Any]:
    if not record.exists():
        return {"students": {}, "papers": [], "files": []}
    try:
        kept = json.loads(record.read_bytes())
        return {name: kept[name] for name in ("students", "papers", "files")}
    except (ValueError, KeyError, TypeError):
        raise DataError(f"{record} is damaged. Restore it: it says who has which sheet.") from None


def _fingerprint(paper: Paper) -> str:
    said = [[one.face, [[part.options, part.answer] for part in one.parts]] for one in paper]
    return digest(json.dumps(said).encode())[:12]
