"""Paper quizzes.

`workbook quiz` writes each lab's papers and keys for 120 students, and the slowest lab's for 1,000. The last
column is read from the keys: the share of the marks that a student would get by copying a perfect paper, from
anywhere in the class. From the sheet just before or after theirs, it is 0.
"""

import re
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import mean

from measure import heading, row, timed

from workbook.grading.quiz_class import print_quiz
from workbook.labs import master


def printed(lab, students, rng):
    """The seconds taken, and the chance that two students share an answer."""
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        (out / "class.csv").write_text("student\n" + "".join(f"s{n}\n" for n in range(students)))
        seconds, _ = timed(partial(print_quiz, lab, out / "class.csv", out, str(rng.integers(2**62))))
        keys = (out / f"keys/{lab.name}_keys.html").read_text(encoding="utf-8")
    rows = [re.findall("<td>(.*?)</td>", line)[1:] for line in re.findall("<tr><th><a.*", keys)]
    pairs = [sum(n * (n - 1) for n in Counter(answers).values()) for answers in zip(*rows, strict=True)]
    return seconds, mean(pairs) / (students * (students - 1))


def main(rng):
    results = {lab: printed(lab, 120, rng) for lab in master.all_labs()}
    ranked = sorted(results, key=results.get)
    heading("Lab", "Students", "Seconds", "Marks by copying")
    for label, lab in [
        ("quickest", ranked[0]),
        ("median", ranked[len(ranked) // 2]),
        ("slowest", ranked[-1]),
    ]:
        row(f"{lab.number} ({label})", 120, f"{results[lab][0]:.1f}", f"{results[lab][1]:.0%}")
    seconds, share = printed(ranked[-1], 1000, rng)
    row(ranked[-1].number, "1,000", f"{seconds:.0f}", f"{share:.0%}")
    shares = [share for _, share in results.values()]
    print(f"\nOver all the labs, copying earns from {min(shares):.0%} to {max(shares):.0%}.")
