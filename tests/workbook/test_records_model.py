"""A results folder against a plain model, over random weeks of marking."""

import os
import random
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from marking import EPOCH, earning, no_running, regraded, saved, sheet_rows, type_in  # noqa: F401
from toy_class import read_csv

from workbook.grading.log import Log

SEEDS = int(os.environ.get("RECORDS_SEEDS", 4))
STUDENTS = ["007", "ann", "bo", "zoë"]
VALUES = {
    "mark": [0, 1, 1.5, 2],
    "adjustment": [-9, -1, 1, 50],
    "override": [0, 7],
    "comment": ["- Good", "Süß\n+1"],
    "same_as": STUDENTS,
}
pytestmark = pytest.mark.usefixtures("no_running")


class Model:
    """Files by the hour they were first saved; and for each cell, the writes that no later one has seen."""

    def __init__(self):
        self.hours = {student: {} for student in STUDENTS}
        self.writes, self.overwritten = set(), set()

    def live(self, student, name):
        return frozenset(w for w in self.writes - self.overwritten if w[:2] == (student, name))

    def values(self, student, name):
        return {write[2] for write in self.live(student, name)}

    def value(self, student, name):
        values = self.values(student, name)
        return values.pop() if len(values) == 1 else None

    def points(self, student):
        hours = self.hours[student]
        return max(hours, key=hours.get) if hours else None

    def showing(self):
        """A fresh sheet: for each cell, the writes behind it, their value, and the work beside it."""
        return {
            (s, name): (self.live(s, name), self.value(s, name), self.work(s, name))
            for s in STUDENTS
            for name in VALUES
        }

    def work(self, student, name):
        return {"mark": bool(self.hours[student]), "comment": 0, "adjustment": 0}.get(
            name, self.points(student)
        )

    def read(self, shown, typed):
        for cell, text in typed.items():
            seen, value, work = shown[cell]
            if text not in (None, value):
                self.writes.add((*cell, None if text == "erase" else text, seen, work))
                self.overwritten |= seen

    def mark(self, student):
        partner = self.value(student, "same_as")
        return self.mark(partner) if partner else self.value(student, "mark")

    def score(self, student):
        if any(len(self.values(student, name)) > 1 for name in VALUES if name != "comment"):
            return None
        mark, adjustment, override, _, partner = (self.value(student, name) for name in VALUES)
        last = student
        for _ in STUDENTS:
            last = last and self.value(last, "same_as")
        if last or (partner and mark not in (None, self.mark(partner))):
            return None
        if override is not None:
            return override
        if partner and self.score(partner) is None:
            return None
        parts = [self.score(partner), adjustment] if partner else [self.points(student), mark, adjustment]
        total = sum(part or 0 for part in parts)
        return total if parts != [None] * 3 and 0 <= total <= 10 else None


class Stop(BaseException):
    """The machine stops."""


def stopped(patch, rng):
    """Stop at one of the next writes: before a file is put in place, or in the middle of the log's lines."""
    left, append, replace = [rng.randrange(8)], Log._append, Path.replace

    def due():
        left[0] -= 1
        return left[0] < 0

    def torn(log, text):
        if due():
            append(log, text[: rng.choice([len(text) - 1, rng.randrange(len(text) + 1)])])
            raise Stop
        append(log, text)

    def unplaced(path, target):
        if due():
            raise Stop
        return replace(path, target)

    patch.setattr(Log, "_append", torn)
    patch.setattr(Path, "replace", unplaced)


def download(folder, rng):
    """A zip or a single file; and for each student in it, the points and the hour."""
    files = {s: (rng.randrange(9), rng.randrange(10**4)) for s in rng.sample(STUDENTS, rng.randint(1, 3))}
    if len(files) == 1:
        ((student, (points, hour)),) = files.items()
        return saved(folder / f"{student}.ipynb", earning(points), hour), files
    folder.mkdir()
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        for student, (points, hour) in files.items():
            member = zipfile.ZipInfo(f"{student}.ipynb", time.localtime(EPOCH + 3600 * hour)[:6])
            archive.writestr(member, earning(points))
    return folder / "all.zip", files


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_folder_follows_the_model(tmp_path, monkeypatch, seed):
    rng, model, out = random.Random(seed), Model(), tmp_path / "out"
    (roster := tmp_path / "class.csv").write_text("\n".join(["student", *STUDENTS]), encoding="utf-8")
    sheet, log = out / "marks.xlsx", out / "records/log.jsonl"
    downloads = [download(tmp_path / str(n), rng) for n in range(5)]
    copies, typed, shown, logged = [], {}, {}, b""
    for step in range(16):
        if step:
            if rng.random() < 0.4:  # A colleague's copy, or one that was left open, is saved over the sheet.
                content, shown, typed = rng.choice(copies)
                sheet.write_bytes(content)
            edits, gone = {}, rng.sample(STUDENTS, rng.choice([0, 0, 1, 2]))
            typed = dict(typed)
            for student in rng.choices(list(sheet_rows(sheet)) or [None], k=rng.randrange(4)):
                name = rng.choices(list(VALUES), [5, 2, 1, 2, 1])[0]
                value = typed[student, name] = rng.choice([*VALUES[name], "erase", None])
                edits.setdefault(student, {})[name] = rng.choice(
                    [value, value and str(value).replace(".", ",")]
                )
            if (filled := [cell for cell in shown if shown[cell][1] is not None]) and rng.random() < 0.3:
                student, name = rng.choice(filled)
                typed[student, name] = edits.setdefault(student, {})[name] = None  # A slip of the Delete key.
            type_in(sheet, edits, gone)
            typed = {cell: value for cell, value in typed.items() if cell[0] not in (None, *gone)}
            copies.append((sheet.read_bytes(), shown, typed))
            if rng.random() < 0.1:
                sheet.unlink()
            else:
                model.read(shown, typed)

        batch = rng.sample(downloads, rng.choice([1, 1, 1, 2]))
        while rng.random() < 0.4:
            with monkeypatch.context() as patch, suppress(Stop):
                stopped(patch, rng)
                regraded(batch[0][0], out, roster=roster)
        with ThreadPoolExecutor() as pool:  # Two runs start at once.
            list(pool.map(lambda one: regraded(one[0], out, roster=roster), batch))
        for student, (points, hour) in (pair for _, files in batch for pair in files.items()):
            model.hours[student][points] = min(hour, model.hours[student].get(points, hour))

        scores = {row["student"]: row["score"] for row in read_csv(out / "grades.csv")}
        assert {s: float(score) if score else None for s, score in scores.items()} == {
            student: model.score(student) for student in STUDENTS
        }
        shown, typed, rows = model.showing(), {}, sheet_rows(sheet)
        for (student, name), (_, value, _) in shown.items():
            assert rows[student][name] == value
            disputed = f"disagree on the {name}" in (rows[student]["attention"] or "")
            assert disputed == (len(model.values(student, name)) > 1)
        assert log.read_bytes().startswith(logged)
        logged = log.read_bytes()
        copies.append((sheet.read_bytes(), shown, typed))

    # Neither another run nor another order of the log's lines changes anything.
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file() and path != log}
    log.write_bytes(shuffled := b"".join(rng.sample(lines := logged.splitlines(keepends=True), len(lines))))
    assert "Notebooks run: 0" in regraded(batch[0][0], out)[0]
    assert {path: path.read_bytes() for path in before} == before and log.read_bytes() == shuffled
