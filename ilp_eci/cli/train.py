"""`ilp-eci train`"""

from typing import Annotated

from typer import Argument

from ilp_eci.cli import shared
from ilp_eci.cli.output import check_new_folder, notice
from ilp_eci.cli.recipe import Learning, ScorerChoice, with_learning
from ilp_eci.options import Device, refuse_evaluation_only


@with_learning
def train(
    corpora: Annotated[list[str], Argument(metavar="CORPUS...", help=shared.CORPUS_HELP)],
    output: shared.NewFolder,
    learning: Learning,
    scorer: ScorerChoice = None,
    weights: shared.WeightsFile = None,
    device: shared.DeviceChoice = Device.AUTO,
    jobs: shared.Jobs = None,
) -> None:
    """Train a model for `run --model`. Run it again after an interruption, and it resumes."""
    recipe = learning.recipe(scorer)
    refuse_evaluation_only(recipe.scorer, recipe.coref)
    check_new_folder(output)
    machine = shared.prepare_machine(device, jobs, recipe.needs_torch)

    from ilp_eci.constraints.weights import default_weights
    from ilp_eci.corpora.loading import load_corpus
    from ilp_eci.training import Course, Trainer, whole_material

    chosen_weights = shared.read_weights(default_weights(recipe.scorer), weights)
    loaded = [load_corpus(name) for name in corpora]
    recipe = recipe.suited_to(loaded[0].name, any(corpus.has_chains for corpus in loaded))
    course = Course(Trainer(recipe, machine), whole_material(loaded, recipe))
    course.model({"corpora": [corpus.name for corpus in loaded]}, chosen_weights).save(output)
    course.discard_checkpoints()
    notice(f"The model is in {output}.")
