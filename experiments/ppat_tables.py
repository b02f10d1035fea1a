"""Tables 1 to 3 of the PPAT paper, for our scorers, on all mentions.

    python -m experiments.ppat_tables [topic|document|ctb|topic-ablations|document-ablations]

The frozen encoder stands in for the fine-tuned one. On a GPU, --ppat runs that instead.
"""

from argparse import ArgumentParser

from experiments.results import keep
from experiments.rows import ALONE, REPLACED, figures, rows, usual
from ilp_eci.evaluation.comparison import Comparison
from ilp_eci.options import Ablation, MentionSet, NeuralSettings, ScorerName, Split
from ilp_eci.recipe import Recipe

PARTS = "topic", "document", "ctb", "topic-ablations", "document-ablations"


def main_table(corpus: str, split: Split | None, scorers: list[ScorerName]) -> dict:
    table = {}
    for scorer in scorers:
        # The paper trains for fewer epochs on Causal-TimeBank.
        settings = NeuralSettings(epochs=32 if (scorer, corpus) == ("ppat", "ctb") else None)
        recipe = Recipe(scorer, chosen_mentions=MentionSet.ALL, neural=settings)
        deciders = {"alone": ALONE, "replacement": REPLACED, "ILP": usual(recipe)}
        table |= rows(recipe, {f"{scorer}, {k}": v for k, v in deciders.items()}, corpus, split)
    return Comparison(list(table.values())).to_dict() | {"rows": figures(table)}


def ablations(split: Split, scorer: ScorerName) -> dict:
    """One network, as in the paper, and not the usual four."""
    members = 1 if scorer is ScorerName.NEURAL else None
    table = {}
    for without in (), *((each,) for each in Ablation):
        recipe = Recipe(scorer, neural=NeuralSettings(ablations=without, members=members))
        table |= rows(recipe, {without[0] if without else "whole": ALONE}, split=split)
    return figures(table)


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--ppat", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part {min(unknown)}")
    neural = ScorerName.PPAT if options.ppat else ScorerName.NEURAL
    scorers = [neural] if options.ppat else [ScorerName.FEATURES, neural]
    for part in options.parts:
        name, _, ablated = part.partition("-")
        if ablated:
            found = ablations(Split(name), neural)
        elif name == "ctb":
            found = main_table("ctb", None, scorers)
        else:
            found = main_table(
                "esl", Split(name), scorers + [ScorerName.ENSEMBLE] * (not options.ppat)
            )
        keep(f"{'ppat' if options.ppat else 'frozen'}_{part.replace('-', '_')}", found)
