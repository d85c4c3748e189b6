import html
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from toy_class import LAB, LABS, SOLUTION, graded, hand_in, read_csv

from workbook.cli import main
from workbook.labs import keys

# It shows its input in every way, and writes to stderr through a handler that was made earlier.
NOISY = "; ".join(
    f"{show}('seen' + str(list(map(float, rewards))))"
    for show in ("print", "display", "__import__('logging').warning", "__import__('sys').stderr.write")
)
ANSWERS = {
    "right": f"{NOISY}; {SOLUTION}",
    "edge": "return [rewards[0], *np.cumsum(rewards)[1:]]",
    "wrong": f"{NOISY}; raise ValueError('seen' + str(list(map(float, rewards))))",
}


def test_real_nbgrader_gives_the_same_scores_and_shows_no_secret(tmp_path, sandbox):
    course = tmp_path / "course"
    assert main(["release", str(course), "--nbgrader", "--labs", str(LABS)]) == 0

    def nbgrader(*arguments):
        environment = os.environ | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        }
        environment.pop("PYTHONPATH", None)  # Notebooks must use the checker that came with them.
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments], cwd=course, env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()

    nbgrader("generate_assignment", "01_toy")
    released = (course / "release/01_toy/01_toy.ipynb").read_text(encoding="utf-8")
    assert "cumsum" not in released and "require(" not in released
    for student, body in ANSWERS.items():
        notebook = json.loads(released)
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            for start, answer in (
                ("def running_total", body),
                ("def pull", "return rng.binomial(1, chance, trials)"),
            ):
                if source.startswith(start):
                    cell["source"] = source.replace("raise NotImplementedError()", answer)
        shutil.copytree(course / "release/01_toy", course / "submitted" / student / "01_toy")
        hand_in(course / "submitted" / student, {"01_toy/01_toy.ipynb": json.dumps(notebook).encode()})
    nbgrader("autograde", "01_toy")
    nbgrader("export")
    theirs = {
        row["student_id"]: (float(row["score"]), float(row["max_score"]))
        for row in read_csv(course / "grades.csv")
    }
    rows = graded(course / "submitted", tmp_path / "ours", seed=(course / "seed.txt").read_text())
    ours = {student: (float(row["score"]), float(row["max_score"])) for student, row in rows.items()}
    assert ours == theirs == {"right": (6, 10), "edge": (5, 10), "wrong": (2, 10)}

    nbgrader("generate_feedback", "01_toy")
    seed = (course / "seed.txt").read_text().strip()
    cases = [case[0][1]["array"] for case in keys.secret(LAB, seed)["exercises"][0]["groups"][0]["cases"]]
    secrets = [str(shown) for case in cases if len(case) > 3 for shown in (case, list(map(float, case)))]
    handed_out = [
        file for part in ("release", "feedback") for file in (course / part).rglob("*") if file.is_file()
    ]
    texts = {file: html.unescape(file.read_text(encoding="utf-8", errors="replace")) for file in handed_out}
    assert secrets and not [file for file, text in texts.items() if any(one in text for one in secrets)]
    assert "See what `check` says" in texts[course / "feedback/edge/01_toy/01_toy.html"]
