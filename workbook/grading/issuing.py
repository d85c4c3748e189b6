"""Giving each student simulated people of their own, and finding them again to grade."""

from collections.abc import Sequence
from pathlib import Path

from helpers.errors import DataError, listing
from helpers.progress import progress

from ..checking.notebooks import Notebook
from ..checking.outcomes import Key
from ..labs import keys
from ..labs.files import zipped
from ..labs.master import Lab
from ..labs.personal import People
from . import delivery, editions
from .formats import opened
from .intake import folded
from .roster import Roster, keep_roster, kept_roster, read_roster
from .sheets import as_csv
from .store import Record, Store, file_name, write


def issue(
    labs: Sequence[Lab],
    out: Path,
    roster: Path,
    results: Path | None,
    seed: str | None,
    reply_to: Path | None = None,
) -> str:
    """Write a zip for each student. The seed and the roster stay in `results`, where grading finds them."""
    personal = [lab for lab in labs if lab.personal]
    if len(personal) != 1:
        raise DataError("--roster is for one lab whose students get their own data, such as `--lab 14`.")
    if results is None or results.resolve().is_relative_to(out.resolve()):
        raise DataError(
            "Give --results DIR, outside OUT. The secret is kept there, and it is grade's --out later."
        )
    read_roster(roster)  # A bad one is refused before the folder is made.
    with opened(results, personal[0].name) as store:
        return _issue(editions.held(personal[0], store), out, roster, store, seed, reply_to)


def _issue(lab: Lab, out: Path, roster: Path, store: Store, seed: str | None, reply_to: Path | None) -> str:
    from ..labs import release  # Its nbformat takes seconds to import, and grading needs none of it.

    results, entries = store.folder, (listed := read_roster(roster)).entries
    if before := kept_roster(results, "issued"):
        now = {folded(entry.student) for entry in entries}
        if gone := [
            entry.student for entry in read_roster(before).entries if folded(entry.student) not in now
        ]:
            raise DataError(
                f"{listing(gone)} already got data. Add newcomers to that roster, and drop no one."
            )
    seed, files = store.seed(seed), {}
    names = {entry.student: f"{file_name(entry.student)}/{lab.name}.zip" for entry in entries}
    shared = zipped(lab.name, release.libraries(lab))
    for student, name in progress(names.items(), "Simulating"):
        people = keys.own_people(lab, seed, folded(student))
        files[name] = zipped(lab.name, release.coursework(lab, people=people), onto=shared)
    own = {student: files[name] for student, name in names.items()}
    uploads, lines = delivery.bundles(f"{lab.name}.zip", own, listed, reply_to)
    release.write_new(out, files)
    keep_roster(roster, results, "issued")
    table = [
        [e.student, e.name, names[e.student], e.email, (out / names[e.student]).resolve()] for e in entries
    ]
    write(results / "issued.csv", as_csv([["student", "name", "file", "email", "attachment"], *table]))
    for name, content in uploads.items():
        write(results / name, content)
    first = f"Wrote {len(files)} zips to {out}; see issued.csv in {results}, which is grade's --out."
    return "\n".join([first, *lines])


def people_of(
    lab: Lab, issued: Roster | None, seed: str, record: Record, notebook: Notebook
) -> tuple[People | None, list[str]]:
    """The simulated people that a submission is about, if its lab has any; and notes for its row."""
    if not lab.personal:
        return None, []
    if not issued:
        if notebook.people:
            raise DataError("it has data of its own; grade with the --out that was release's --results")
        return keys.practice(lab), ["graded on the practice set"]
    # Whose data it is follows from who handed it in, never from what the notebook says.
    if not (owners := issued.match([record])):
        raise DataError("the file's name matches no one who was given data; rename it to an id in issued.csv")
    theirs = [keys.own_people(lab, seed, folded(owner)) for owner in owners]  # A group may use any member's.
    people = next((one for one in theirs if one.tag == notebook.people), theirs[0])
    notes = ["the notebook is not the one issued with this student's data"] * (notebook.people != people.tag)
    return people, notes


def keys_for(lab: Lab, seed: str, people: People | None) -> tuple[Key, Key]:
    """The public and the secret key for a submission about these people."""
    public, secret = keys.public(lab), keys.secret(lab, seed)
    if people and people is not keys.practice(lab):
        public, secret = keys.with_conclusions(lab, public, None), keys.with_conclusions(lab, secret, people)
    return public | {"files": keys.files(lab, people)}, secret
