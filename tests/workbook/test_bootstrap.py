"""The first cell finds its bundle however it arrived, and the checker is light to load."""

import shutil
import subprocess
import sys

import pytest
from clean_python import run

from workbook.labs.bootstrap import finding
from workbook.labs.files import zipped
from workbook.site.serving import served

ZIP = zipped("kit", {"helpers/__init__.py": b"", "kit.ipynb": b"blank"})
WHERE = "\nimport helpers, os; print(helpers.__file__, os.getcwd(), sep='\\n')"


@pytest.mark.parametrize("work_in_it", [False, True])
@pytest.mark.parametrize("home", ["bundle/kit", "kit", "kit/kit", "fetched"])
def test_a_bundle_is_found(home, work_in_it, tmp_path, student_python):
    (site := tmp_path / "site").mkdir()
    (site / "kit.zip").write_bytes(ZIP)
    if home == "bundle/kit":
        shutil.copy(site / "kit.zip", tmp_path)
    elif home != "fetched":
        shutil.unpack_archive(site / "kit.zip", (tmp_path / home).parent)
    with served(site) as url:
        done = run(student_python, tmp_path, "-c", finding("kit", f"{url}/kit.zip", work_in_it) + WHERE)
    folder = tmp_path / home.replace("fetched", "bundle/kit")
    assert done.stdout.splitlines() == [
        str(folder / "helpers/__init__.py"),
        str(folder if work_in_it else tmp_path),
    ], done.stderr
    assert (tmp_path / "kit.zip").exists() == (home in ("bundle/kit", "fetched"))


def test_a_missing_bundle_is_named(tmp_path, student_python):
    assert "Put kit.zip beside this notebook" in run(student_python, tmp_path, "-c", finding("kit")).stderr


def test_the_checker_loads_without_pandas():
    code = "import sys, workbook.checking.checker; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
