"""`workbook check`, which also works from a student's bundle."""

from pathlib import Path

from helpers import DataError

from ..checking import notebooks
from ..checking.checker import public_key
from ..checking.earlier import as_handed_out
from ..checking.outcomes import Key
from ..checking.report import report
from ..checking.verdicts import PASSED, RECORDED, Verdict
from ..paths import KEYS
from .sandbox import NoSandbox, launcher
from .session import Limits, examine


def check(path: Path, labs: Path | None = None) -> bool:
    """Say what the grader will see in a saved notebook. True if every exercise passes."""
    try:
        with path.open("rb") as file:
            notebook = notebooks.read(file.read(notebooks.MAX_BYTES + 1))
    except DataError as error:
        raise DataError(f"Cannot check {path.name}: {error}.") from error
    beside = path.parent / "workbook" / KEYS.name
    (key,), _ = as_handed_out(notebook, public_key(_lab_of(notebook, beside, labs), beside, labs=labs))
    own = sorted((path.parent / notebooks.OWN_DATA).glob("*.csv"))
    files = {f"{file.parent.name}/{file.name}": file.read_bytes() for file in own}
    if shipped := key.get("shipped"):
        home = _home(key["lab"], beside, labs)
        files |= {name: (home / name).read_bytes() for name in shipped}
    verdicts, problems, confined = rehearse(notebook.code, key | {"files": files}, labs, Limits())
    if not confined:
        print(
            "There is no sandbox here, so the notebook ran as you. The grader allows no files or network.\n"
        )
    print(f"{path.name}, as saved: {key['title']}\n")
    print(report(notebook, key, verdicts, problems))
    return all(verdict.status in (PASSED, RECORDED) for verdict in verdicts if verdict.out_of)


def rehearse(
    cells: list[str], key: Key, labs: Path | None, limits: Limits
) -> tuple[list[Verdict], list[str], bool]:
    """The grader's verdicts and problems on one's own notebook, and whether it ran in a sandbox."""
    try:
        with launcher(private=[labs] if labs else []) as launch:
            return *examine(launch, cells, key, limits=limits), True
    except NoSandbox:
        with launcher(None) as launch:
            return *examine(launch, cells, key, limits=limits), False


def _home(lab: str, beside: Path, labs: Path | None) -> Path:
    """The folder that the lab's key came from, and so its files."""
    for folder in () if labs else (beside, KEYS):
        if (folder / f"{lab}.json").is_file():
            return folder.parent.parent
    from ..labs.master import find

    return find(lab, labs).folder


def _lab_of(notebook: notebooks.Notebook, beside: Path, labs: Path | None) -> str:
    if lab := notebook.declared[0]:
        return lab
    if bundled := [*beside.glob("*.json"), *KEYS.glob("*.json")]:
        return bundled[0].stem
    from ..labs.master import identify

    if lab := identify(notebook, labs):
        return lab
    raise DataError("This notebook holds no exercise of any lab.")
