"""The course outside its checkout, installed from the wheel that pip builds from a git URL."""

import shutil
import subprocess

import clean_python
import pytest
from toy_class import hand_in, read_csv

from workbook.paths import COURSE


@pytest.fixture(scope="module")
def repository(tmp_path_factory, lacking):
    """A fresh repository of the files that git would keep, as they are now."""
    if not shutil.which("git") or not (COURSE / ".git").exists():
        lacking("needs git and a clone")
    folder = tmp_path_factory.mktemp("course")
    listed = subprocess.check_output(["git", "ls-files", "-coz", "--exclude-standard"], cwd=COURSE, text=True)
    hand_in(
        folder,
        {name: (COURSE / name).read_bytes() for name in listed.split("\0") if (COURSE / name).is_file()},
    )
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "-A"], [*who, "commit", "-qm", "Copy"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


def test_build_release_and_grade_work_when_installed(repository, tmp_path, sandbox):
    python = clean_python.make(tmp_path / "env")
    (work := tmp_path / "elsewhere").mkdir()

    def run(*arguments):
        done = clean_python.run(python, work, *arguments)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    run("-m", "pip", "wheel", *offline, "--wheel-dir", tmp_path, f"git+{repository.as_uri()}")
    (wheel,) = tmp_path.glob("*.whl")
    run("-m", "pip", "install", *offline, "--ignore-installed", wheel)
    course = run("-c", "from workbook.paths import COURSE; print(COURSE)").strip()
    assert course.startswith(str(tmp_path / "env"))

    run(
        "-m",
        "workbook",
        "build",
        "--only",
        "03_",
        "reference/data",
        "--address",
        "https://a.github.io/b",
    )
    assert "Open in Colab" in (work / "_build/html/book/choices/03_learning.html").read_text(encoding="utf-8")
    assert (work / "_build/html/notebooks/lab_03_learning.ipynb").exists()
    run("-m", "workbook", "release", "out", "--lab", "3", "--solutions")
    solved = (work / "out/03_learning/03_learning.ipynb").read_bytes()
    snoop = f"open({course + '/labs/03_learning/master.md'!r})\\n".encode()
    hand_in(work / "in", {"ann.ipynb": solved.replace(b"# Run this cell first.", snoop + b"#")})
    run("-m", "workbook", "grade", "3", "in", "--out", "results")
    assert read_csv(work / "results/grades.csv")[0]["score"] == "18"
    assert "FileNotFoundError" in (work / "results/feedback/ann.html").read_text(encoding="utf-8")
