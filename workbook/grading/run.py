"""`workbook grade`: from a download to a gradebook, resuming where it stopped."""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from helpers.errors import DataError, check_count, listing

from ..checking.verdicts import NOT_ATTEMPTED
from ..labs import keys
from ..labs.master import Lab
from ..running.sandbox import Launch, NoSandbox, launcher
from ..running.session import Limits, examine
from . import exports, gradebook, issuing, marks, reports
from .attempts import GRADED, UNGRADABLE, UNTOUCHED, Attempt, choose
from .intake import File, Submission, folded, submissions
from .roster import Roster, keep_roster, kept_roster, read_roster
from .store import Record, Store, digest, file_name, kept_seed, write


@dataclass(frozen=True)
class Job:
    """What to grade, and how. An empty `regrade` means everyone."""

    lab: Lab
    submissions: Path
    out: Path
    roster: Path | None = None
    regrade: list[str] | None = None
    seed: str | None = None
    jobs: int | None = None
    gradescope: bool = False
    sandbox: bool = True
    limits: Limits = Limits()


def grade(job: Job) -> str:
    """Grade what is new or changed, write every result, and return a summary."""
    lab, store = job.lab, Store(job.out, job.lab.name)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    jobs = check_count("--jobs", cores if job.jobs is None else job.jobs, most=256)
    roster_file = job.roster or kept_roster(job.out, "roster") or kept_roster(job.out, "issued")
    roster, records = read_roster(roster_file) if roster_file else None, store.records()
    marks.read_marks(
        job.out / "written.csv", records, lab.written_points
    )  # Refuse a bad sheet before the work.
    with submissions(job.submissions, [job.out, *([job.roster] if job.roster else [])]) as found:
        # Students whose files are no longer in the download are regraded from their kept copies.
        new = {folded(one.student) for one in found}
        kept = [_kept(store, record) for key, record in records.items() if key not in new and record.verdicts]
        again = _to_regrade(job.regrade, found + kept, roster)
        private = [job.submissions, job.out, lab.folder.parent, *([job.roster] if job.roster else [])]
        try:
            with launcher(job.sandbox, lab.modules, private) as launch, ThreadPoolExecutor(jobs) as pool:
                seed = kept_seed(job.out, job.seed)
                keys.secret(lab, seed)
                store.open()
                work = [
                    pool.submit(
                        _grade_one,
                        job,
                        store,
                        launch,
                        seed,
                        one,
                        None if one.student in again else records.get(folded(one.student)),
                    )
                    for one in found + kept
                ]
                try:
                    ran = sum(
                        done.result() for done in tqdm(as_completed(work), "Grading", len(work), leave=False)
                    )
                finally:
                    pool.shutdown(cancel_futures=True)
        except NoSandbox as error:
            raise DataError(
                f"{error}\nTo run students' code with no protection at all, add --no-sandbox."
            ) from None
    if job.roster:
        keep_roster(job.roster, job.out, "roster")
    return _publish(job, store, roster, ran)


def _kept(store: Store, record: Record) -> Submission:
    file = File(record.file, (0,), store.copy_of(record).read_bytes)
    return Submission(record.student, record.name, record.system, "late" in record.notes, [file])


def _to_regrade(asked: list[str] | None, found: list[Submission], roster: Roster | None) -> set[str]:
    if not asked:
        return set() if asked is None else {one.student for one in found}
    known = {folded(one.student): one.student for one in found}
    if roster:
        stand_ins = [Record(one.student, one.name, one.system, "", [], "", "") for one in found]
        known |= {folded(student): record.student for student, record in roster.match(stand_ins).items()}
    if unknown := [student for student in asked if folded(student) not in known]:
        raise DataError(f"No submission is from {listing(unknown)}. Use the 'student' column of grades.csv.")
    return {known[folded(student)] for student in asked}


def _grade_one(
    job: Job, store: Store, launch: Launch, seed: str, submission: Submission, old: Record | None
) -> bool:
    """Store a submission's record. True if its notebook had to be run."""
    attempt, notes = choose(submission, job.lab)
    if attempt.status != GRADED and old and old.status == GRADED:
        why = f"passed over the later {attempt.file}: {attempt.note}"
        attempt, notes = choose(_kept(store, old), job.lab)
        notes.append(why)
    sha256 = digest(attempt.content) if attempt.content else ""
    basis = digest(f"{job.lab.version} {seed}".encode())[:16]
    record = Record(
        submission.student,
        submission.name,
        submission.system,
        attempt.status,
        notes,
        attempt.file,
        sha256,
        basis,
    )
    if old and old.verdicts and (old.sha256, old.basis) == (sha256, basis):
        if not set(notes) <= set(old.notes):
            store.save(replace(old, notes=notes, file=attempt.file), attempt.content)
        return False
    if attempt.notebook:
        record = _examined(job, launch, seed, attempt, record)
    store.save(record, attempt.content)
    return bool(attempt.notebook)


def _examined(job: Job, launch: Launch, seed: str, attempt: Attempt, record: Record) -> Record:
    assert attempt.notebook
    record = replace(record, written=attempt.notebook.written_answer(keys.public(job.lab)["prose"]))
    try:
        public, secret, notes = issuing.keys_for(job.lab, job.out, seed, record, attempt.notebook)
        record.notes.extend(notes)
        verdicts, problems = examine(launch, attempt.notebook.code, public, secret, job.limits)
    except DataError as error:
        return replace(record, status=UNGRADABLE, notes=[str(error), *record.notes])
    blank = not record.written and all(verdict.status == NOT_ATTEMPTED for verdict in verdicts)
    return replace(record, status=UNTOUCHED if blank else GRADED, verdicts=verdicts, problems=problems)


def _publish(job: Job, store: Store, roster: Roster | None, ran: int) -> str:
    """Write everything that is derived from the records and the typed marks."""
    lab, records, sheet = job.lab, store.records(), job.out / "written.csv"
    typed = marks.brought_up_to_date(marks.read_marks(sheet, records, lab.written_points), records)
    write(sheet, marks.sheet(typed, records))
    rows = gradebook.rows(records, typed, roster)
    counts = gradebook.statuses(rows)
    lines = [f"{lab.name}: {counts}. Notebooks run: {ran}."]
    imports, remarks = exports.tables(lab, rows, roster)
    tables = {"grades.csv": gradebook.grades(lab, rows), **imports}
    for name, text in tables.items():
        if text and (kept := store.publish(name, text)):
            lines.append(f"{name} had been edited, and your copy is now {kept}. Type marks in written.csv.")
    for row in rows:
        if row.record:
            write(job.out / "feedback" / f"{file_name(row.record.student)}.html", reports.feedback(lab, row))
    if job.gradescope:
        exports.for_gradescope(lab, rows, job.out)
    write(job.out / "report.html", reports.report(lab, rows))
    lines.append(
        f"See {listing(name for name in tables if tables[name])}, report.html and feedback/ in {job.out}."
    )
    if waiting := sum(row.unmarked for row in rows):
        lines.append(
            f"The totals lack {waiting} written marks. Type them in written.csv, and run this again."
        )
    if strays := sum(gradebook.UNMATCHED in row.notes for row in rows):
        lines.append(f"{strays} submissions match no one on the roster. See the end of grades.csv.")
    return "\n".join([*lines, *remarks])
