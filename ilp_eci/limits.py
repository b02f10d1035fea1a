"""How large a document may be. At these limits, the neural scorer needs several gigabytes."""

from ilp_eci.errors import InputError

MAX_CHARACTERS = 1_000_000
MAX_EVENTS = 40_000


def check_length(id: str, text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{id} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it up."
        )


def check_events(id: str, count: int) -> None:
    if count > MAX_EVENTS:
        raise InputError(
            f"{id} has at least {count:,} events, and the limit is {MAX_EVENTS:,}. Split it up."
        )
