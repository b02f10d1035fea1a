"""A made-up corpus in JSON Lines, and files of scores for it."""

import csv
import json

import numpy as np

CAUSES = ["storm", "fire", "quake", "flood", "blast"]


def record(number):
    cause = CAUSES[number % len(CAUSES)]
    text = f"The {cause} destroyed homes, police said. Residents fled. Shops closed."
    words = cause, "destroyed", "said", "fled", "closed"
    return {
        "id": f"story {number}",
        "text": text,
        "events": [{"start": text.index(w), "end": text.index(w) + len(w)} for w in words],
        "links": [{"cause": 0, "effect": 1}, {"cause": 0, "effect": 3}],
    }


def write_labelled(path, count=20):
    path.write_text("".join(json.dumps(record(number)) + "\n" for number in range(count)))
    return path


def write_scores(exported, path, score):
    """`score` takes whether a pair is a gold link, and a seeded random number."""
    documents = map(json.loads, (exported / "documents.jsonl").read_text().splitlines())
    gold = {
        (each["id"], frozenset((link["cause"], link["effect"])))
        for each in documents
        for link in each["links"]
    }
    header, *rows = csv.reader((exported / "pairs.csv").read_text().splitlines())
    random = np.random.default_rng(0)
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows(
            [header]
            + [
                [id, one, other, score((id, frozenset((one, other))) in gold, random.random())]
                for id, one, other, _ in rows
            ]
        )
    return path


def perfect(linked, _):
    return 0.99 if linked else 0.01


def timid(linked, chance):
    """It ranks well, but puts no link above one half."""
    return (0.36 if linked else 0.1) + chance / 100
