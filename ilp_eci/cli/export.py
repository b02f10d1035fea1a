"""`ilp-eci export`"""

from ilp_eci.cli import shared
from ilp_eci.cli.output import check_new_folder, notice
from ilp_eci.cli.recipe import Mentions, Seed
from ilp_eci.options import Device
from ilp_eci.recipe import Recipe


def export(
    corpus: shared.CorpusName,
    output: shared.NewFolder,
    split: shared.SplitChoice = None,
    mentions: Mentions = None,
    seed: Seed = 0,
) -> None:
    """Write a corpus's documents, folds and candidate pairs, for a system that gives --scores."""
    check_new_folder(output)
    shared.prepare_machine(Device.CPU, None, needs_torch=False)

    from ilp_eci.corpora.loading import load_corpus
    from ilp_eci.evaluation import exchange
    from ilp_eci.evaluation.setup import Setup

    recipe = Recipe(chosen_mentions=mentions, seed=seed)
    exchange.export(Setup.of(load_corpus(corpus), recipe, split), output)
    notice(f"documents.jsonl, folds.json and pairs.csv are in {output}.")
