"""Each constraint family left out in turn, and each kind of coreference, by topic.

python -m experiments.families
"""

from dataclasses import replace

from experiments.results import keep
from experiments.rows import figures, rows, usual
from ilp_eci.decision import Decider
from ilp_eci.evaluation.comparison import difference
from ilp_eci.options import CorefName, FamilyName, ScorerName
from ilp_eci.recipe import Recipe


def study(recipe: Recipe) -> dict[str, dict]:
    default = usual(recipe)
    deciders = {"The default": default, "The paper's weights": Decider()}
    for name in FamilyName:
        others = tuple(family for family in FamilyName if family is not name)
        deciders[f"Without {name}"] = replace(default, families=others)
    table = rows(recipe, deciders | {"Without any family": replace(default, families=())})
    table |= rows(replace(recipe, coref=CorefName.LEMMA), {"Lemma coreference": default})
    table |= rows(replace(recipe, coref=CorefName.GOLD), {"Gold coreference (oracle)": default})
    return {
        name: stored | {"against the default": difference(table[name], table["The default"])}
        for name, stored in figures(table).items()
    }


if __name__ == "__main__":
    scorers = ScorerName.FEATURES, ScorerName.NEURAL
    keep("families", {scorer: study(Recipe(scorer)) for scorer in scorers})
