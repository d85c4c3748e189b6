"""Titles cleaned into terms."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Set
from functools import cache, lru_cache
from itertools import repeat
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import check_one_of
from ..tables.names import fold

# scikit-learn's English stop words hold a few that carry a notification's whole meaning.
MEANINGFUL = "amount back bill call empty fire full interest move show system top"
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
ENDINGS = re.compile(r"['’](s|t|re|ve|ll|d|m)\b")
MAX_TITLE = 500
Terms = tuple[str, ...]
WORDLESS = ("",)  # A title with no words has this one term, so that it meets the type of its app alone.


@cache
def _letter_or_space(character: str) -> str:
    emoji_mark = "\ufe00" <= character <= "\ufe0f" or character == "\u20e3"
    return character if unicodedata.category(character)[0] in "LM" and not emoji_mark else " "


@lru_cache(maxsize=100_000)
def _words(text: str) -> Terms:
    """The words of any script, in lower case. Punctuation, numbers and emoji are gone."""
    letters = "".join(map(_letter_or_space, ENDINGS.sub("", fold(text[:MAX_TITLE]))))
    return tuple([word for word in letters.split() if len(word) > 1 or UNSPACED.match(word)])


@cache
def language_tools(language: str) -> tuple[Callable[[str], str], frozenset[str]]:
    """A language's stemmer and its stop words."""
    import snowballstemmer
    import stop_words

    known = set(snowballstemmer.algorithms()) & set(stop_words.AVAILABLE_LANGUAGES)
    check_one_of("language", language, sorted(known))
    if language == "english":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        stop = ENGLISH_STOP_WORDS - set(MEANINGFUL.split()) | {"don", "didn", "doesn", "isn", "haven", "just"}
    else:
        stop = {word for text in stop_words.get_stop_words(language) for word in _words(text)}
    return lru_cache(maxsize=100_000)(snowballstemmer.stemmer(language).stemWord), frozenset(stop)


def names(senders: Iterable[str], language: str) -> tuple[frozenset[str], str]:
    """The terms of senders' names; and a pattern for those that, in scripts without spaces, lie in words."""
    words = {word for sender in senders for word in _words(sender)}
    inside = sorted(map(re.escape, filter(UNSPACED.match, words)), key=lambda name: (-len(name), name))
    return frozenset(map(language_tools(language)[0], words)), "|".join(inside)


class Titles:
    """A whole log's titles as terms, less stop words, the app's name and what the pattern `inside` matches.

    `codes` are the rows' places among the distinct titles, each of which has an `app` and `terms`. Senders'
    names are still in, since each part of a log has its own. A token is one term of one distinct title.
    """

    def __init__(self, log: pd.DataFrame, language: str, inside: str) -> None:
        stem, stop = language_tools(language)
        own, places = cache(lambda app: set(map(stem, _words(app)))), dict[tuple[str, Terms], int]()
        useful = cache(lambda app: cache(lambda word: word not in stop and stem(word) not in own(app)))

        @cache
        def place(app: str, title: str) -> int:
            words = re.sub(inside, " ", " ".join(_words(title))).split() if inside else _words(title)
            return places.setdefault((app, tuple(filter(useful(app), words))), len(places))

        self.codes = np.fromiter(map(place, log["app"].tolist(), log["title"].tolist()), np.intp)
        self.app, self.apps = pd.factorize(np.array([app for app, _ in places], object))
        self.terms = [tuple(map(stem, words)) for _, words in places]
        self.spellings: dict[tuple[str, str, str], int] = {}
        self.vocabulary, tokens = dict[str, int](), list[int]()
        for title, ((app, words), terms) in enumerate(zip(places, self.terms, strict=True)):
            for term, word in sorted(dict(zip(terms, words, strict=True)).items()):
                number = self.vocabulary.setdefault(term, len(self.vocabulary))
                spelling = self.spellings.setdefault((app, term, word), len(self.spellings))
                tokens += title, number, spelling, terms.count(term)
        self.title, self.term, self.spelling, times = np.array(tokens, np.intp).reshape(-1, 4).T.copy()
        self.marks = np.random.default_rng(0).random(len(self.vocabulary))[self.term] * times
        self.reduced = lru_cache(maxsize=1)(self._reduced)
        self.typed = WeakKeyDictionary[Any, Any]()  # What some types make of each reading, while they last.

    def common(self, rows: Array, least: float) -> dict[tuple[str, str], str]:
        """For each term that is in `least` of these rows or more, and each app: its commonest word."""
        uses = np.bincount(self.codes[rows], minlength=len(self.terms))[self.title]
        common = (np.bincount(self.term, uses) >= least)[self.term]
        counts, spellings = np.bincount(self.spelling, uses * common), list(self.spellings)
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]  # In a tie, the first met.
        return {spellings[n][:2]: spellings[n][2] for n in ranked[::-1].tolist()}

    def readings(self, rows: Array, names: Set[str]) -> Array:
        """Each row's reading. A title has two: the second is for when it holds nothing but `names`."""
        only_names = np.bincount(self.title, ~self._among(names), len(self.terms)) == 0
        return self.codes[rows] + len(self.terms) * only_names[self.codes[rows]]

    def _reduced(self, kept: Set[str]) -> tuple[Array, list[tuple[str, Terms]]]:
        """What each reading becomes with only the `kept` terms, as a place in a list of apps and terms.

        Each term has a random mark. An app's titles with the same sum of marks are the same, so one will do.
        With no term left, a title is wordless only if it held nothing but names.
        """
        sums = np.bincount(self.title, self.marks * self._among(kept), len(self.terms))
        _, example, codes = np.unique(self.app + sums, return_index=True, return_inverse=True)
        terms = (tuple(sorted(filter(kept.__contains__, self.terms[n]))) for n in example.tolist())
        left = [*zip(self.apps[self.app[example]], terms, strict=True), *zip(self.apps, repeat(WORDLESS))]
        return np.concatenate([codes, np.where(sums > 0, codes, len(example) + self.app)]), left

    def _among(self, terms: Set[str]) -> Array:
        """Whether each token is one of these terms."""
        flags = np.zeros(len(self.vocabulary), bool)
        flags[[self.vocabulary[term] for term in terms if term in self.vocabulary]] = True
        return flags[self.term]
