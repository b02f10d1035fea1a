"""A corpus from its name or its path."""

from pathlib import Path

from ilp_eci.corpora.corpus import Corpus
from ilp_eci.corpora.eventstoryline import read_eventstoryline
from ilp_eci.errors import InputError
from ilp_eci.resources import catalogue


def load_corpus(name_or_path: str) -> Corpus:
    """The pinned corpus for "esl"; otherwise a clone or zip archive of its repository, as it is."""
    if name_or_path == "esl":
        source = catalogue.CORPUS.get()
    elif not (source := Path(name_or_path)).exists():
        raise InputError(f"{source}: no such file or folder. Give 'esl' or the path of a copy.")
    return read_eventstoryline(source)
