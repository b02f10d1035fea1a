"""Tables of time and memory."""

from experiments.results import kept
from ilp_eci.formats.sheets import Sheet


def _beside(ours: float, theirs: float, unit: str, digits: int = 1) -> list[str]:
    return [f"{ours:,.{digits}f} {unit}", f"{theirs:,.{digits}f} {unit}", f"{ours / theirs:.2f}"]


def algorithms() -> Sheet:
    ilp, attention = kept("inference_speed")["lemma"], kept("attention_speed")["58 mentions"]
    grid = kept("tuning_speed")["sub-grid"]
    measured = [
        (
            "The ILP on 233 documents",
            "The literal model under CBC",
            ilp["fast seconds"],
            ilp["literal seconds"],
            "s",
        ),
        (
            f"A grid of {grid['settings']} settings on 25 documents",
            "The literal model, rebuilt for each",
            grid["seconds"],
            grid["literal seconds"],
            "s",
        ),
        (
            "Pairwise attention, 58 mentions",
            "Algorithm 1's dense scores",
            attention["fast ms"],
            attention["dense ms"],
            "ms",
        ),
    ]
    rows = [
        [what, beside, f"{ours:.2g} {unit}", f"{theirs:.0f} {unit}", f"{theirs / ours:.0f}"]
        for what, beside, ours, theirs, unit in measured
    ]
    note = (
        f"On that grid the best F1 is {grid['best F1']:.2f}, and the literal model's "
        f"{grid['literal best F1']:.2f}. The widest gap is {grid['widest gap in F1']:.2f}."
    )
    return Sheet(["What", "Beside", "Ours", "That", "Times faster"], rows, 2, [note])


def tuning() -> Sheet:
    found = kept("tuning_speed")
    rows = [
        [
            scorer,
            *_beside(own["tune seconds"], own["evaluate seconds"], "s", 0),
            f"{own['test F1 at the start']:.1f}",
            f"{own['test F1 tuned']:.1f}",
        ]
        for scorer in ("features", "neural")
        for own in [found[scorer]]
    ]
    grid = found["grid"]
    note = (
        f"The full grid of {grid['settings']:,} settings was run, and not extrapolated: "
        f"{grid['seconds']:.0f} s for the feature scorer, with its trials and plot written."
    )
    header = "Scorer", "tune", "Cached evaluate", "Ratio", "Test F1, the paper's weights", "Tuned"
    return Sheet(header, rows, notes=[note])


def long_documents() -> Sheet:
    rows = [
        [
            name,
            *_beside(own["30,000 words"], own["3,000 words"], "s"),
            f"{own['events']:,}",
            f"{own['megabytes'] / 1024:.1f} GB",
        ]
        for name, own in kept("scale_long").items()
    ]
    return Sheet(["Scorer", "30,000 words", "3,000 words", "Ratio", "Events", "Peak memory"], rows)


def collections() -> Sheet:
    found = kept("scale_collection")
    runs = {(n, jobs): found[f"{n} articles, {jobs} jobs"] for n in (200, 2000) for jobs in (1, 2)}
    seconds = runs[2000, 1]["seconds"]
    rows = [
        *(
            [
                f"Memory, 2,000 articles and 200, --jobs {jobs}",
                *_beside(*(runs[n, jobs]["megabytes"] for n in (2000, 200)), "MB", 0),
            ]
            for jobs in (1, 2)
        ),
        ["Time, --jobs 1 and --jobs 2", *_beside(seconds, runs[2000, 2]["seconds"], "s", 0)],
        [
            "Time, --jobs 1 and spaCy's parse alone",
            *_beside(seconds, found["spaCy seconds"], "s", 0),
        ],
    ]
    same = {"parallel": found["identical"]}, kept("scale_ways")["identical"]
    notes = [
        f"Whether the output has the same bytes as that of one process, {what}: "
        + ", ".join(f"{way} {'yes' if is_same else 'no'}" for way, is_same in ways.items())
        + "."
        for what, ways in zip(
            ("for these articles", "for the default model on 40"), same, strict=True
        )
    ]
    return Sheet(["", "The first", "The second", "Ratio"], rows, notes=notes)


def throughput() -> Sheet:
    found = kept("throughput")
    length = found["words"] / found["articles"]
    speeds = found["words per second"] | {
        "spaCy and one plain float32 encoder pass": found["parse and plain encoder"]
    }
    rows = [
        [name, f"{speed:,.0f}", f"{1e6 * length / speed / 3600:,.0f}"]
        for name, speed in speeds.items()
    ]
    header = (
        "Scorer",
        "Words a second on one core",
        f"Core-hours for a million articles of {length:.0f} words",
    )
    return Sheet(header, rows)


def stages() -> Sheet:
    found = kept("throughput")["stages"]
    return Sheet(
        ["Stage", *found],
        [["Share of the default run", *(f"{share:.1f}%" for share in found.values())]],
    )
