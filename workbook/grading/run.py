"""`workbook grade`: from a download to a gradebook, resuming where it stopped."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from helpers.errors import DataError, check_count, listing

from ..checking.earlier import as_handed_out
from ..checking.notebooks import Notebook
from ..checking.verdicts import NOT_ATTEMPTED, Verdict
from ..labs import keys
from ..labs.master import Lab
from ..running.sandbox import Launch, NoSandbox, launcher
from ..running.session import Limits, examine
from . import editions, exports, gradebook, history, issuing, markers, sheet_files, views
from .attempts import GRADED, UNGRADABLE, UNTOUCHED, choose
from .formats import opened
from .gradebook import Row
from .history import LostCopy, Sighting, result_field
from .intake import submissions
from .lms import gradescope
from .log import FOLDER
from .marks import marks_of
from .questions import Directory
from .roster import Roster, keep_roster, kept_roster, read_roster
from .store import Record, Store, digest

Result = dict[str, Any]
"""What running a notebook adds to its record."""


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
    sandbox: str | None = "auto"
    limits: Limits = Limits()
    markers: list[str] | None = None


def grade(job: Job) -> str:
    """Log what is new, grade what has no result, write every view, and return a summary."""
    lab, given = job.lab, [job.roster] if job.roster else []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    job = replace(job, jobs=check_count("--jobs", cores if job.jobs is None else job.jobs, most=256))
    roster = read_roster(job.roster) if job.roster else None
    names = markers.checked(job.markers or [])
    with ExitStack() as stack:
        if job.gradescope:
            stack.enter_context(exports.explained_to_gradescope(job.out))
        whole = job.gradescope and gradescope.holds_one_student(job.submissions)
        found = stack.enter_context(submissions(job.submissions, [job.out, *given], whole))
        sandbox = cache(lambda: _sandbox(job, stack))
        if not job.out.exists():
            sandbox()  # If there is none, no folder is left behind.
        store = stack.enter_context(opened(job.out, lab.name))
        seed = store.seed(job.seed)
        if job.roster:
            keep_roster(job.roster, job.out, "roster")
        elif kept := kept_roster(job.out, "roster") or kept_roster(job.out, "issued"):
            roster = read_roster(kept)
        if job.markers is not None:
            store.log.put(FOLDER, markers.MARKERS, names)
        received = [sighting for one in found for sighting in history.receive(store, one)]
        store.log.add([sighting.entry() for sighting in received], job.submissions.name)
        job = replace(job, lab=(lab := editions.held(lab, store)))
        senders = history.senders(store.log, roster)
        people = gradebook.rows(lab, senders, store.log, roster)
        read = sheet_files.read_sheets(store, lab, people)
        records, ran = _graded(job, store, sandbox, seed, senders, _to_regrade(job.regrade, people))
        rows, lines = views.publish(store, lab, records, roster, job.gradescope)
    first = f"{lab.name}: {gradebook.statuses(rows)}. Notebooks run: {ran}."
    return "\n".join(dict.fromkeys([first, *read, *_outdone(received, records), *lines]))


def _sandbox(job: Job, stack: ExitStack) -> Launch:
    private = [job.submissions, job.out, job.lab.folder.parent, *([job.roster] if job.roster else [])]
    try:
        return stack.enter_context(
            launcher(job.sandbox, job.lab.modules, private, lambda: keys.public(job.lab), job.limits.memory)
        )
    except NoSandbox as error:
        raise DataError(
            f"{error}\nTo run students' code with no protection at all, add --no-sandbox."
        ) from None


def _to_regrade(asked: list[str] | None, people: list[Row]) -> set[str]:
    senders = [row for row in people if row.record]
    directory = Directory(senders)
    if unknown := [student for student in asked or [] if not directory.find(student)]:
        raise DataError(f"No submission is from {listing(unknown)}. Use the 'student' column of grades.csv.")
    rows = senders if asked == [] else map(directory.find, asked or [])
    return {row.record.student for row in rows if row and row.record}


def _graded(
    job: Job, store: Store, sandbox: Callable[[], Launch], seed: str, senders: list[Record], again: set[str]
) -> tuple[list[Record], int]:
    """Everyone's record, and the number of notebooks that had to be run."""
    log, basis = store.log, digest(f"{job.lab.version} {seed}".encode())[:16]
    chosen = [_chosen(job.lab, store, sender) for sender in senders]

    def result(record: Record) -> Result:
        return log.get(record.keys[0], result_field(record.sha256, basis)) or {}

    due = [
        (record, notebook)
        for record, notebook in chosen
        if notebook and (record.student in again or not result(record).get("verdicts"))
    ]
    if due:
        launch = sandbox()
        keys.secret(job.lab, seed)
        issued = read_roster(kept) if (kept := kept_roster(job.out, "issued")) else None
        pool = ThreadPoolExecutor(job.jobs)
        try:
            work = {pool.submit(_examined, job, launch, seed, issued, *pair): pair[0] for pair in due}
            # Only this thread logs, and Ctrl-C stops it first. So what the interrupt cut short is never kept.
            for done in tqdm(as_completed(work), "Grading", len(work), leave=False):
                log.put(work[done].keys[0], result_field(work[done].sha256, basis), done.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Leaving the sandbox ends those under way.
    return [_with(record, result(record)) for record, _ in chosen], len(due)


def _chosen(lab: Lab, store: Store, sender: Record) -> tuple[Record, Notebook | None]:
    """A student's attempt that counts: the one that a marker named, or else the latest whole one."""
    attempts, wanted = (
        history.attempts_of(store.log, sender.keys),
        marks_of(store.log, sender.keys)["attempt"],
    )
    named = [one for one in attempts if one.sha256 and one.sha256[:12] in (wanted or "")][-1:]
    submission = history.as_submission(store, sender, named or attempts)
    try:
        attempt, notes = choose(submission, lab)
    except LostCopy as error:
        lost: Sighting = error.args[0]
        note = "its copy in graded/ is missing or was changed; grade its download again"
        return replace(sender, status=UNGRADABLE, notes=[note], file=lost.file, sha256=lost.sha256), None
    notes += ["the instructor chose this attempt"] * len(named)
    sha256 = digest(attempt.content) if attempt.content else ""
    if not named and (other := history.rival(attempts, sha256)):
        sender = replace(sender, rival=store.copy_of(other.student, other.sha256).name)
    return replace(
        sender, status=attempt.status, notes=notes, file=attempt.file, sha256=sha256
    ), attempt.notebook


def _examined(
    job: Job, launch: Launch, seed: str, issued: Roster | None, record: Record, notebook: Notebook
) -> Result:
    answers, notes = notebook.written_answers(keys.public(job.lab)["prose"]), list[str]()
    found: Result = {"written": "\n\n".join(filter(None, answers)), "answers": answers}
    try:
        people, notes = issuing.people_of(job.lab, issued, seed, record, notebook)
        found["truth"] = people.for_marker(job.lab) if people else ""
        (public, secret), more = as_handed_out(notebook, *issuing.keys_for(job.lab, seed, people))
        notes += more
        verdicts, problems = examine(launch, notebook.code, public, secret, job.limits)
    except DataError as error:
        return found | {"status": UNGRADABLE, "notes": [str(error), *notes]}
    blank = not any(answers) and all(verdict.status == NOT_ATTEMPTED for verdict in verdicts)
    found |= {"verdicts": list(map(asdict, verdicts)), "problems": problems}
    return found | {"status": UNTOUCHED if blank else GRADED, "notes": notes}


def _with(record: Record, result: Result) -> Record:
    notes = list(dict.fromkeys([*result.get("notes", []), *record.notes]))
    verdicts = [Verdict(**verdict) for verdict in result.get("verdicts", [])]
    return replace(replace(record, **result), notes=notes, verdicts=verdicts)


def _outdone(received: list[Sighting], records: list[Record]) -> list[str]:
    """A line on the students for whom nothing that was just handed in counts."""
    given = {(one.entry().student, one.sha256) for one in received if one.sha256}
    senders = {key for key, _ in given}
    students = [
        record.student
        for record in records
        if senders & {*record.keys} and not any((key, record.sha256) in given for key in record.keys)
    ]
    return [f"For {listing(students)}, a file from another run counts. See attempts.csv."] * bool(students)
