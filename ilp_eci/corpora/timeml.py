"""TimeML as Causal-TimeBank writes it: a sentence on each line, and a CLINK for each link."""

from collections import Counter
from dataclasses import dataclass

from lxml import etree

from ilp_eci.corpora.corpus import LabelledEvent
from ilp_eci.corpora.detokenize import detokenize
from ilp_eci.corpora.markup import Element
from ilp_eci.document import Span
from ilp_eci.errors import InputError
from ilp_eci.limits import check_events, check_length


@dataclass(frozen=True)
class TimeMlFile:
    text: str
    sentences: tuple[Span, ...]
    events: tuple[LabelledEvent, ...]
    # The places of cause and effect in `events`, or None for what is no event.
    links: tuple[tuple[int | None, int | None], ...]


def read_timeml(root: Element, name: str, dropped: Counter[str]) -> TimeMlFile:
    if (body := root.find("TEXT")) is None:
        raise InputError(f"{name} is not a TimeML document: it has no TEXT.")
    written = "".join(body.itertext())
    check_length(name, written)

    text = ""
    sentences: list[Span] = []
    # Detokenizing moves only white space, so the other characters keep their order.
    letters: list[tuple[int, int]] = []
    for words in filter(None, map(str.split, written.split("\n"))):
        sentence, spans = detokenize(words, len(text))
        letters += [(offset, len(sentences)) for span in spans for offset in range(*span)]
        sentences.append((len(text), len(text) + len(sentence)))
        text += sentence + "\n"

    events: dict[str, LabelledEvent] = {}
    for element, first, stop in sorted(_marked_letters(body), key=lambda found: found[1:]):
        key = element.get("eid")
        if key is None or key in events:
            raise InputError(
                f"{name}, line {element.sourceline}: an EVENT needs an eid of its own."
            )
        if first == stop:
            dropped["events without words"] += 1
            continue
        (start, number), (last, _) = letters[first], letters[stop - 1]
        events[key] = LabelledEvent(
            key, element.get("class", ""), ((start, last + 1),), number, key
        )
    check_events(name, len(events))

    position = {key: index for index, key in enumerate(events)}
    # Links point at instances of events.
    instances = {
        instance.get("eiid"): position.get(instance.get("eventID"))
        for instance in root.iterfind("MAKEINSTANCE[@eiid]")
    }
    links = tuple(
        (
            instances.get(link.get("eventInstanceID")),
            instances.get(link.get("relatedToEventInstance")),
        )
        for link in root.iterfind("CLINK")
    )
    return TimeMlFile(text, tuple(sentences), tuple(events.values()), links)


def _marked_letters(body: Element) -> list[tuple[Element, int, int]]:
    """Each EVENT with its range among the characters that are not white space."""
    found, opened, passed = [], [], 0
    for step, element in etree.iterwalk(body, events=("start", "end")):
        if step == "start":
            opened.append(passed)
        elif element.tag == "EVENT":
            found.append((element, opened.pop(), passed))
        else:
            opened.pop()
        following = element.text if step == "start" else element.tail
        passed += sum(map(len, (following or "").split()))
    return found
