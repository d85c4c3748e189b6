"""Drawing papers whose keys come from a lab's solutions, and whose wrong answers come from its mistakes."""

import inspect
import itertools
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from helpers import DataError

from .master import Lab
from .quiz import Ask, Fill, Pick, Question, questions
from .quiz_text import apart, by_hand, finite, shown

DRAWS, TRIALS = 10_000, 20
LETTERS = "ABCDEFGH"
Mistake = tuple[str, dict[str, Any]]  # A hint, and the exercises with that mistake among them.


@dataclass(frozen=True)
class Part:
    """A blank or a choice as it is printed, with its key. `wrong` has the hints for each wrong answer."""

    prompt: str
    options: list[str]
    answer: str
    wrong: dict[str, list[str]]


@dataclass(frozen=True)
class Drawn:
    """A question on one paper. `values` are its answers, whatever letters they got."""

    question: Question
    setting: list[str]
    parts: list[Part]
    values: list[Any]
    why: str

    @property
    def face(self) -> list[str]:
        """What the question says, apart from its options."""
        return [*self.setting, *(part.prompt for part in self.parts)]

    def unlike(self, other: "Drawn") -> bool:
        """Whether copying from `other` earns nothing, in letters, and not everything, in substance."""
        pairs = zip(self.parts, other.parts, self.values, other.values, strict=True)
        return any(map(apart, self.values, other.values)) and all(
            mine.answer != theirs.answer if mine.options else apart(a, b) for mine, theirs, a, b in pairs
        )


Paper = list[Drawn]


def papers(lab: Lab, seed: str, students: Iterable[str]) -> Iterator[Paper]:
    """Each student's paper. No answer is that of the paper before, and no question is the practice one."""
    before = None
    for student in students:
        yield (before := _paper(lab, f"class {seed} {student}", before, practice(lab)))


@cache
def practice(lab: Lab) -> Paper:
    """The paper on the site."""
    return _paper(lab, "practice", None, None)


def _paper(lab: Lab, words: str, before: Paper | None, public: Paper | None) -> Paper:
    paper = []
    with lab.among_its_files(), warnings.catch_warnings(action="ignore"):  # Mistakes divide by zero.
        for place, one in enumerate(questions(lab)):
            for seed, ask in _asks(lab, one, words):
                drawn = _keyed(one, ask, seed)
                if (before and not drawn.unlike(before[place])) or (
                    public and drawn.face == public[place].face
                ):
                    continue
                if _add_mistakes(lab, drawn, ask, seed):
                    paper.append(drawn)
                    break
    return paper


def _asks(lab: Lab, one: Question, words: str) -> Iterator[tuple[str, Ask]]:
    """Versions that can be done by hand, and whose slips show. Each comes with its seed."""
    for number in range(DRAWS):
        seed = f"{words} {lab.name} {one.name} {number}"
        solutions = _solutions(lab, one)
        try:
            ask = one.make(Random(seed), **solutions)
        except Exception as error:
            raise DataError(f"{lab.name}, quiz question {one.name}: it raised {error!r}.") from error
        if ask:
            if not ask.parts:
                raise DataError(f"{lab.name}, quiz question {one.name}: it needs a Fill or a Pick.")
            fills = [part for part in ask.parts if isinstance(part, Fill)]
            if all(by_hand(f.answer) and all(apart(f.answer, s) for s in f.slips.values()) for f in fills):
                yield seed, ask
    raise DataError(
        f"{lab.name}, quiz question {one.name}: none of {DRAWS} draws will do. Its answers must be short "
        "decimals or simple fractions, vary between papers, and differ from those of its slips and mistakes."
    )


@cache
def _solutions(lab: Lab, one: Question) -> dict[str, Any]:
    names = list(inspect.signature(one.make).parameters)[1:]
    if unknown := set(names) - {exercise.name for exercise in lab.exercises}:
        raise DataError(f"{lab.name}, quiz question {one.name}: no exercise is called {min(unknown)!r}.")
    return {name: lab.solutions()[name] for name in names}


def _values(ask: Ask) -> list[Any]:
    return [list(p.options)[p.right] if isinstance(p, Pick) else p.answer for p in ask.parts]


def _keyed(one: Question, ask: Ask, seed: str) -> Drawn:
    parts, rng = [], Random(f"options {seed}")
    for part, value in zip(ask.parts, _values(ask), strict=True):
        if isinstance(part, Pick):
            options = rng.sample(list(part.options), len(part.options))
            wrong = {
                LETTERS[n]: [part.options[option]] for n, option in enumerate(options) if option != value
            }
            parts.append(Part(part.prompt, options, LETTERS[options.index(value)], wrong))
        else:
            parts.append(Part(part.prompt, [], shown(value), {}))
            for hint, slip in part.slips.items():
                parts[-1].wrong.setdefault(shown(slip), []).append(hint)
    return Drawn(one, ask.setting, parts, _values(ask), ask.why)


def _changes(one: Question, ask: Ask, seed: str, answers: dict[str, Any]) -> dict[int, Any] | None:
    """The blanks that a mistake changes, by their place. None if it gives no answer to this version."""
    try:
        other = one.make(Random(seed), **answers)
        if not other or (other.setting, other.parts) != (ask.setting, ask.parts):
            return None
        fills = [(n, a, b) for n, (a, b) in enumerate(zip(ask.parts, other.parts, strict=True))]
        changed = {
            place: wrong.answer
            for place, right, wrong in fills
            if isinstance(right, Fill) and isinstance(wrong, Fill) and apart(right.answer, wrong.answer, 1e-7)
        }
        return changed if all(map(finite, changed.values())) else None
    except Exception:  # A mistake may raise anything.
        return None


@cache
def mistakes(lab: Lab, one: Question) -> list[Mistake]:
    """The known mistakes that can change a question's answers."""
    right = _solutions(lab, one)
    known = [
        (hint, right | {exercise.name: wrong})
        for exercise in lab.exercises
        if exercise.name in right
        for (hint, _), wrong in zip(exercise.mistakes, lab.mistakes(exercise), strict=True)
        if not any(words in hint for words in one.without)
    ]
    trials = list(itertools.islice(_asks(lab, one, "trial"), TRIALS)) if known else []
    return [(hint, wrong) for hint, wrong in known if any(_changes(one, a, s, wrong) for s, a in trials)]


@cache
def _spoiled(one: Question) -> Counter[int]:
    """How many versions each mistake has ruled out. Trying the worst first changes only the time."""
    return Counter()


def _add_mistakes(lab: Lab, drawn: Drawn, ask: Ask, seed: str) -> bool:
    """List what each mistake gives. False if one of them would earn full marks, or be hard to tell."""
    known, spoiled, given = mistakes(lab, drawn.question), _spoiled(drawn.question), {}
    for number in sorted(range(len(known)), key=lambda number: -spoiled[number]):
        changed = _changes(drawn.question, ask, seed, known[number][1])
        given[number] = (changed or {}).items()
        if changed == {} or not all(apart(value, drawn.values[place]) for place, value in given[number]):
            spoiled[number] += 1
            return False
    for number, (hint, _) in enumerate(known):
        for place, value in given[number]:
            drawn.parts[place].wrong.setdefault(shown(value), []).append(hint)
    return True
