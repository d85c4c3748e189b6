"""The test that nbgrader runs. Its feedback shows a cell's text and outputs, so neither may hold a case."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from .checker import judge_here
from .outcomes import Key
from .verdicts import PASSED

FOLDER = "secret_keys"


@cache
def _keys(lab: str, start: str) -> dict[str, list[list[Key]]]:
    """The keys lie in the course's folder, above the one in which the notebook was started."""
    for folder in Path(start).parents:
        if (path := folder / FOLDER / f"{lab}.json").is_file():
            return dict(json.loads(path.read_text(encoding="utf-8")))
    raise FileNotFoundError(f"The course's folder lacks {FOLDER}/{lab}.json. Put it back, and grade again.")


def require(lab: str, exercise: str, group: int, space: dict[str, Any]) -> None:
    """Raise unless an answer passes one group's public and secret cases."""
    from IPython.core.getipython import get_ipython
    from IPython.display import clear_output

    shell: Any = get_ipython()
    keys = _keys(lab, shell.starting_dir)[exercise][group]
    try:
        public, secret = (judge_here(key, space, marked=True).status for key in keys)
    finally:
        # What the answer printed or drew may show a case, and nbgrader gives zero for anything on stderr.
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        clear_output()
    if public != PASSED:
        raise AssertionError(f"{exercise}: {public}. See what `check` says above.")
    if secret != PASSED:
        raise AssertionError(f"{exercise} passes the public cases, but not fresh ones of the same kind.")
