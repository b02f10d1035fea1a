"""The errors that a user can act on. Each message is one line: what happened, and what to do."""

from collections.abc import Iterable
from difflib import get_close_matches


class IlpEciError(Exception):
    """The base of every expected error."""


class UsageError(IlpEciError):
    """An option or argument has a value that makes no sense."""


class InputError(IlpEciError):
    """A text, corpus, model or weights file cannot be used."""


class ResourceError(IlpEciError):
    """Something that is downloaded on first use is missing or damaged."""


class WorkerError(IlpEciError):
    """A worker process or a cluster failed."""


class WorkerDiedError(WorkerError):
    """A task may have killed its worker."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> UsageError:
    choices = list(known)
    close = get_close_matches(name, choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return UsageError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")
