"""A corpus from its name, or from a path, where the content says which reader it takes."""

import re
from pathlib import Path

from ilp_eci.corpora.causal_timebank import read_causal_timebank
from ilp_eci.corpora.corpus import Corpus
from ilp_eci.corpora.eventstoryline import VERSIONS, read_eventstoryline
from ilp_eci.corpora.json_lines import read_labelled_lines
from ilp_eci.corpora.meci import read_meci_corpus
from ilp_eci.errors import InputError, UsageError, unknown_name
from ilp_eci.resources import catalogue
from ilp_eci.resources.archive import MAX_TOTAL_BYTES, list_files

_NO_CORPUS = (
    "is not EventStoryLine, Causal-TimeBank or MECI as a folder or zip, "
    "nor a file of labelled JSON Lines."
)
# As signatures spell it.
_OTHER_NAMES = {f"esl-{catalogue.ESL_BENCHMARK}": "esl"}


def load_corpus(name_or_path: str) -> Corpus:
    """A name gives the pinned corpus. A copy is read as it is; PATH@1.5 names its version."""
    name = _OTHER_NAMES.get(name_or_path, name_or_path)
    if pinned := catalogue.corpora().get(name):
        versions = {known: version for version, known in VERSIONS.items()}
        return _read_collection(pinned.get(), versions.get(name))
    try:
        return _read_path(name_or_path)
    except OSError as error:
        raise InputError(f"{name_or_path}: {error.strerror}.") from error


def _read_path(path: str) -> Corpus:
    source = Path(path)
    if path and source.exists():
        if source.is_dir() or source.suffix.lower() == ".zip" or _is_zip(source):
            return _read_collection(source, None)
        return _read_file(source)
    copy, _, version = path.rpartition("@")
    if copy and Path(copy).exists():
        if version not in VERSIONS:
            raise unknown_name("version of EventStoryLine", version, VERSIONS)
        return read_eventstoryline(Path(copy), version)
    if re.fullmatch(r"[\w-]*(?:[@.]?[\d.]+)?", path):
        if path.lower() in catalogue.corpora():
            raise UsageError(f"Unknown corpus {path!r}. Did you mean {path.lower()!r}?")
        raise unknown_name("corpus", path, catalogue.corpora())
    raise InputError(f"{source}: no such file or folder.")


def _is_zip(source: Path) -> bool:
    # Looking into a pipe would use it up.
    if not source.is_file():
        return False
    with source.open("rb") as stream:
        return stream.read(2) == b"PK"


def _read_collection(source: Path, esl_version: str | None) -> Corpus:
    paths = list_files(source)
    if esl_version or any("annotated_data/v" in path for path in paths):
        return read_eventstoryline(source, esl_version or catalogue.ESL_BENCHMARK)
    if any(path.endswith(".tsvx") for path in paths):
        return read_meci_corpus(source)
    if any(path.endswith((".xml", ".tml")) for path in paths):
        return read_causal_timebank(source)
    raise InputError(f"{source} {_NO_CORPUS}")


def _read_file(source: Path) -> Corpus:
    with source.open("rb") as stream:
        content = stream.read(MAX_TOTAL_BYTES + 1)
    if len(content) > MAX_TOTAL_BYTES:
        raise InputError(f"{source} is over the limit of {MAX_TOTAL_BYTES:,} bytes.")
    if source.suffix.lower() != ".jsonl" and b"{" not in content[:1000]:
        raise InputError(f"{source} {_NO_CORPUS}")
    # A file name need not be valid Unicode, and "|" divides the parts of a signature.
    filename = re.sub(r"[^\w.+-]", "_", source.name)
    return read_labelled_lines(content, str(source), filename)
