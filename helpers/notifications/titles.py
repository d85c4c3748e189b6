"""Reminder apps, and titles cleaned into terms."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import pandas as pd
import snowballstemmer
import stop_words

from ..errors import check_one_of
from ..tables.names import fold
from .log import answered, incoming, one_person

# scikit-learn's English stop words hold a few that carry a notification's whole meaning.
MEANINGFUL = {
    "amount",
    "back",
    "bill",
    "call",
    "empty",
    "fire",
    "full",
    "interest",
    "move",
    "show",
    "system",
    "top",
}
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
MAX_TITLE = 500


def reminder_apps(log: pd.DataFrame) -> list[str]:
    """The apps none of whose notifications one person ever accepted. They are never filtered.

    >>> log = pd.DataFrame({"time": "2025-03-03", "app": ["Alarm", "Chat"]})
    >>> log["response"] = ["dismiss", "accept"]
    >>> reminder_apps(log)
    ['Alarm']
    """
    return never_accepted(one_person(answered(log)))


def never_accepted(log: pd.DataFrame) -> list[str]:
    """`reminder_apps`, for a log that has been checked."""
    return sorted(set(log["app"].unique()) - set(log["app"][log["response"] == "accept"].unique()))


@cache
def _letter_or_space(character: str) -> str:
    kept = (
        unicodedata.category(character)[0] in "LM"
        and not "\ufe00" <= character <= "\ufe0f"
        and character != "\u20e3"
    )
    return character if kept else " "


@lru_cache(maxsize=100_000)
def _words(text: str) -> tuple[str, ...]:
    """The words of any script, in lower case. Punctuation, numbers and emoji are gone."""
    text = re.sub(r"['’](s|t|re|ve|ll|d|m)\b", "", fold(text[:MAX_TITLE]))
    return tuple(
        word for word in "".join(map(_letter_or_space, text)).split() if len(word) > 1 or UNSPACED.match(word)
    )


@cache
def language_tools(language: str) -> tuple[Callable[[str], str], frozenset[str]]:
    """A language's stemmer and its stop words."""
    check_one_of(
        "language", language, sorted(set(snowballstemmer.algorithms()) & set(stop_words.AVAILABLE_LANGUAGES))
    )
    if language == "english":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        stop = ENGLISH_STOP_WORDS - MEANINGFUL | {"don", "didn", "doesn", "isn", "haven", "just"}
    else:
        stop = {word for text in stop_words.get_stop_words(language) for word in _words(text)}
    return lru_cache(maxsize=100_000)(snowballstemmer.stemmer(language).stemWord), frozenset(stop)


def cleaned(log: pd.DataFrame, language: str) -> tuple[list[int], list[tuple[str, list[tuple[str, str]]]]]:
    """Each row's place among the distinct titles; and each of those as its app and its (term, word) pairs.

    Every sender's name is taken out of every title, since people are named in others' messages too.
    """
    stem, stop = language_tools(language)
    names = {word for sender in log["sender"].unique() for word in _words(sender)}
    senders = {stem(word) for word in names}
    # In scripts without spaces, a name is part of a longer run of letters.
    inside = "|".join(
        sorted((re.escape(name) for name in names if UNSPACED.match(name)), key=len, reverse=True)
    )
    places: dict[tuple[str, str], int] = {}
    rows = [
        places.setdefault(pair, len(places))
        for pair in zip(log["app"].tolist(), log["title"].tolist(), strict=True)
    ]
    own = {app: senders | set(map(stem, _words(app))) for app in log["app"].unique()}

    def terms(app: str, title: str) -> list[tuple[str, str]]:
        words: Iterable[str] = (
            re.sub(inside, " ", " ".join(_words(title))).split() if inside else _words(title)
        )
        return [(term, word) for word in words if word not in stop and (term := stem(word)) not in own[app]]

    return rows, [(app, terms(app, title)) for app, title in places]


def clean_titles(log: pd.DataFrame, language: str = "english") -> pd.Series:
    """Each title's terms: lower case and stemmed, without punctuation, numbers, stop words or names.

    >>> log = pd.DataFrame({"app": ["Snap"], "title": "Ann liked 3 of your Snap photos!", "sender": "Ann"})
    >>> clean_titles(log).tolist()
    ['like photo']
    """
    log = incoming(log)
    rows, titles = cleaned(log, language)
    texts = [" ".join(term for term, _ in terms) for _, terms in titles]
    return pd.Series([texts[row] for row in rows], log.index, name="terms")
