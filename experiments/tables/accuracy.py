"""Tables of precision, recall and F1."""

from experiments.results import FOLDER, kept
from experiments.tables import quoted
from ilp_eci.constraints.weights import NAMES, Weights
from ilp_eci.evaluation.comparison import all_three, difference_cells, with_spread
from ilp_eci.formats.sheets import Sheet

PARTS = "intra", "cross", "overall"
COLUMNS = "Intra", "Cross", "Overall"


def _if_kept(name: str) -> dict:
    return kept(name) if (FOLDER / f"{name}.json").exists() else {}


def _three(row: dict) -> list[str]:
    return [all_three(row[part]) for part in PARTS]


def _interval(row: dict) -> str:
    return "{:.1f}–{:.1f}".format(*row["f1_interval"])


def _ours(part: str) -> dict[str, dict]:
    """With the fine-tuned scorer's rows, once a GPU has given them."""
    rows = kept(f"frozen_{part}")["rows"] | _if_kept(f"ppat_{part}").get("rows", {})
    return {name.replace("neural", "neural (frozen)"): row for name, row in rows.items()}


def headline() -> Sheet:
    splits = [kept(f"frozen_{split}")["rows"] for split in ("topic", "document")]
    rows = [
        ["Gao et al. 2019 (quoted)", quoted.GAO["+ coreference"][2].split("/")[2], ""],
        ["PPAT with BERT-base (quoted)", "", quoted.PPAT["PPAT, BERT-base"][2].split("/")[2]],
        *(
            [
                f"Our {scorer} scorer and ILP",
                *(with_spread(s[f"{scorer}, ILP"]["overall"]) for s in splits),
            ]
            for scorer in ("features", "neural")
        ),
    ]
    return Sheet(["EventStoryLine, five folds, F1", "By topic", "By document"], rows)


def gao() -> Sheet:
    ours = kept("gao")["rows"] | kept("path_lstms")
    rows = [
        row
        for name, printed in quoted.GAO.items()
        for row in ([name, "quoted", *printed], ["", "ours", *_three(ours[name])])
    ]
    return Sheet(["By topic", "", *COLUMNS], rows, labels=2)


def gao_tests() -> Sheet:
    rows = [
        [test["row"], test["baseline"], *difference_cells(test), printed]
        for test, printed in zip(kept("gao")["differences"], quoted.GAO_P, strict=True)
    ]
    return Sheet(["Row", "Against", "F1 gain", "95%", "p", "p, quoted"], rows, labels=2)


def _scorers(split: str, printed: dict[str, tuple[str, ...]]) -> Sheet:
    rows = [[f"{name} (quoted)", *cells, "", ""] for name, cells in printed.items()] + [
        [name, *_three(row), _interval(row), with_spread(row["directed"])]
        for name, row in _ours(split).items()
    ]
    return Sheet([f"By {split}", *COLUMNS, "F1, 95%", "Directed F1"], rows)


def by_topic() -> Sheet:
    return _scorers("topic", {"Gao et al., ILP": quoted.GAO["+ coreference"]})


def by_document() -> Sheet:
    return _scorers("document", quoted.PPAT)


def ctb() -> Sheet:
    rows = [[f"{name} (quoted)", "By sentence", cell, ""] for name, cell in quoted.PPAT_CTB.items()]
    rows += [
        [n, "By document", all_three(r["intra"]), _interval(r)] for n, r in _ours("ctb").items()
    ]
    return Sheet(["Causal-TimeBank", "Ten folds", "P/R/F1", "F1, 95%"], rows, labels=2)


def ablations() -> Sheet:
    columns = {
        "PPAT by document (quoted)": {k: " / ".join(v) for k, v in quoted.PPAT_ABLATIONS.items()}
    }
    for scorer, label in ("frozen", "Frozen"), ("ppat", "Fine-tuned"):
        for split in "document", "topic":
            if found := _if_kept(f"{scorer}_{split}_ablations"):
                columns[f"{label} by {split}"] = {
                    name: " / ".join(with_spread(row[part]) for part in PARTS)
                    for name, row in found.items()
                }
    rows = [
        ["Whole" if name == "whole" else f"Without {name}", *(c[name] for c in columns.values())]
        for name in quoted.PPAT_ABLATIONS
    ]
    return Sheet(["F1: intra / cross / overall", *columns], rows)


def families() -> Sheet:
    found = kept("families")

    def cells(row: dict) -> list[str]:
        gain, _, p = difference_cells(row["against the default"])
        return [with_spread(row["overall"]), "" if p == "1.000" else f"{gain} ({p})"]

    rows = [
        [name, *cells(row), *cells(found["neural"][name])]
        for name, row in found["features"].items()
    ]
    return Sheet(["F1 by topic", "features", "Change (p)", "neural", "Change (p)"], rows)


def weights() -> Sheet:
    rows = [["The paper's", *(f"{value:g}" for value in vars(Weights()).values()), ""]]
    for scorer in "features", "neural", "ensemble", "ppat":
        if found := _if_kept(f"default_weights_{scorer}"):
            gain = f"{found['f1_at_start']:.1f} to {found['f1']:.1f}"
            rows.append([scorer, *(f"{value:g}" for value in found["weights"].values()), gain])
    return Sheet(["Weights", *NAMES, "Development F1"], rows)


def shipped() -> Sheet:
    found = kept("shipped_model")
    variants = "--precision float32", "--min-confidence 0.7", "--min-confidence 0.85"
    columns = [found["Causal News Corpus, held out"] | found["MECI dev"], *map(found.get, variants)]
    measures = {
        "relations found": "News: relations found as a link from the cause's span to the effect's",
        "links that are a relation": "News: links that are such a link",
        "sentences, P/R/F1": "News: sentences with a link, P/R/F1",
        "P/R/F1": "MECI: all pairs, undirected, P/R/F1",
    }
    rows = [[label, *(column[key] for column in columns)] for key, label in measures.items()]
    return Sheet(["Measure", "Default", *variants], rows)


def discourse() -> Sheet:
    found = kept("discourse_senses")["held out"]
    rows = [[sense, *cell.split(" of ")] for sense, cell in found.items() if "/" in cell]
    return Sheet(["Sense", "P/R/F1", "Relations"], rows)
