"""Refusing text that is not English, of which the models would make a graph all the same."""

import re
import unicodedata

import pycld2

from ilp_eci.annotate.parsing import dictionary
from ilp_eci.errors import InputError

_SAMPLES = 8
_SAMPLE_CHARACTERS = 500
_WORD = re.compile(r"[^\W\d_]{2,}")
_ASIDE = re.compile(r"\([^()]*\)")  # as for a name in its own script
_ADDRESS = re.compile(r"[/@_=\\]")
_OTHER_SCRIPT = re.compile(r"[^\0-\u036f\u1e00-\u1eff]")
# A guess at a rarer language is more often a sign of jargon.
_LIKELY_LANGUAGES = {"Dutch", "French", "German", "Italian", "Portuguese", "Spanish"}
_PARTS_OF_NAMES = {"al", "bin", "da", "de", "del", "der", "di", "du", "el", "la", "van", "von"}


def check_english(text: str, id: str) -> None:
    """A text is refused only if a detector and a dictionary agree, as each errs on terse text."""
    sample = _sample(text)
    language = _detect(sample)
    if language != "English" and _has_foreign_words(sample, is_suspected=language is not None):
        likeness = f": it looks like {language}" if language else ""
        raise InputError(f"{id} is not in English{likeness}. Translate it first.")


def _detect(text: str) -> str | None:
    def likeliest(text: str, guess: bool = False) -> str:
        name = pycld2.detect(text, isPlainText=True, bestEffort=guess)[2][0][0]
        return name.replace("ChineseT", "Chinese").replace("_", " ").title()

    found = likeliest(text)
    if found in ("English", "Unknown") and len(text) < _SAMPLE_CHARACTERS:
        # In a sentence or two, English names can outweigh the rest.
        rest = " ".join(word for word in text.split() if not word[0].isupper())
        found = likeliest(rest)
        if found == "Unknown" and (guessed := likeliest(rest, guess=True)) in _LIKELY_LANGUAGES:
            return guessed
    return None if found == "Unknown" else found


def _sample(text: str) -> str:
    """From all through the text, which may open with an abstract in another language."""
    if (step := len(text) // _SAMPLES) > _SAMPLE_CHARACTERS:
        text = " ".join(text[n * step : n * step + _SAMPLE_CHARACTERS] for n in range(_SAMPLES))
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    # The detector raises on control characters.
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def _has_foreign_words(text: str, is_suspected: bool) -> bool:
    prose = (word for word in _ASIDE.sub(" ", text).split() if not _ADDRESS.search(word))
    words = _WORD.findall(" ".join(prose))
    in_capitals = all(word.isupper() for word in words)
    # A name says nothing about the language around it. In capitals, it cannot be told apart.
    words = [word.lower() for word in words if in_capitals or not word[0].isupper()]
    words = [word for word in words if word not in _PARTS_OF_NAMES]
    foreign = [word for word in words if word not in dictionary()]
    letters = "".join(foreign)
    share = len(letters) / max(sum(map(len, words)), 1)
    if share > 0.25 and len(_OTHER_SCRIPT.findall(letters)) > 3:
        return is_suspected or share > 0.5
    if not is_suspected:
        # With the detector in doubt, plain ASCII may well be jargon, and an accent a loan.
        return share > 0.5 and len(foreign) > 2 and not letters.isascii() and not in_capitals
    if in_capitals:
        return share > 0.7 and len(foreign) > 2
    return share > 0.25 and len(text.split()) > 2
