"""Causal graphs made without a model."""

import random

from ilp_eci import CausalGraph, Event, Link, Polarity

HOSTILE = [
    "</script><script>window.injected = 1</script>",
    '"><img src=x onerror="window.injected = 1">',
    "<b>bold</b>",
    "=1+1",
    "\t@SUM(A1)",
    "\r-2+3",
    r"\N \l \G &amp; &#65;",
    'say "no"\\',
    "{{ 7 * 7 }} [red]",
    "\x00\x1b[2J\ufffe",
    "café 🔥 火災",
]


def graph_of(sentences, links=(), chains=None, id="a.txt", status="optimal"):
    """Each sentence is (before, trigger, after), and all of it but "The" is the event's label."""
    text, events, spans = "", [], []
    for number, (before, trigger, after) in enumerate(sentences):
        sentence = f"{before}{trigger}{after}"
        start = len(text) + len(before)
        chain = chains[number] if chains else number
        label = sentence.removeprefix("The ")
        events.append(Event(number, start, start + len(trigger), trigger, number, chain, label))
        spans.append((len(text), len(text) + len(sentence) + 1))
        text += f"{sentence}. "
    made = [
        Link(events[a], events[b], confidence, (f"local score {confidence:.2f}", *why), Polarity(p))
        for a, b, confidence, p, *why in links
    ]
    return CausalGraph(id, text, events, made, spans, status)


def storm(**options):
    """Six events, one of them mentioned twice and one unlinked, and links of each polarity."""
    sentences = [
        ("The 🌊 ", "storm", " hit the café"),
        ("The ", "flood", " of the town"),
        ("The ", "flooding", " went on"),
        ("The ", "fire", ""),
        ("The power ", "cut", ""),
        ("The ", "repairs", ""),
        ("The ", "meeting", ""),
    ]
    links = [
        (0, 1, 0.9, "causes", "syntactic +0.20: a gloss", "discourse: 'because' requires a link"),
        (0, 2, 0.8, "causes"),
        (1, 3, 0.6, "prevents"),
        (0, 4, 0.4, "denied"),
        (4, 5, 0.7, "causes"),
    ]
    return graph_of(sentences, links, [0, 1, 1, 2, 3, 4, 5], **options)


def chain_of(texts, id):
    links = [(number, number + 1, 0.5, "causes", text) for number, text in enumerate(texts[1:])]
    return graph_of([("", text, "") for text in texts], links, id=id)


def crowded():
    """Sixty linked events in several components, with a cycle and a self-loop."""
    chance = random.Random(0)
    subjects = [
        "The backup generator ",
        "The ",
        "The only road into the northern valley ",
        "Pumps ",
    ]
    triggers = ["failed", "collapse", "was closed", "overheated"]
    sentences = [(chance.choice(subjects), chance.choice(triggers), f" {n}") for n in range(60)]
    pairs = [(chance.randrange(n // 2 + 1), n) for n in range(2, 36)] + [(0, 1), (5, 30), (7, 22)]
    pairs += [(n, n + 1) for n in range(36, 59) if n % 3 != 2] + [(38, 36), (41, 41)]
    polarities = ["causes"] * 8 + ["prevents", "denied"]
    links = [(*pair, chance.randint(20, 99) / 100, chance.choice(polarities)) for pair in pairs]
    return graph_of(sentences, links, id="crowded.txt")
