"""`ilp-eci train`"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option

from ilp_eci.cli import shared
from ilp_eci.cli.output import notice
from ilp_eci.cli.recipe import with_recipe
from ilp_eci.errors import UsageError
from ilp_eci.options import Device, refuse_evaluation_only
from ilp_eci.recipe import Recipe


@with_recipe
def train(
    corpora: Annotated[list[str], Argument(metavar="CORPUS...", help=shared.CORPUS_HELP)],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder.")],
    recipe: Recipe,
    device: shared.DeviceChoice = Device.AUTO,
    jobs: shared.Jobs = None,
) -> None:
    """Train a model for `run --model`. Run it again after an interruption, and it resumes."""
    refuse_evaluation_only(recipe.scorer, recipe.coref)
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise UsageError(f"{output} is in use, and would be overwritten. Name a new folder.")
    # A place that cannot be written must show now, and not after hours of training.
    output.resolve().parent.mkdir(parents=True, exist_ok=True)
    TemporaryDirectory(dir=output.resolve().parent).cleanup()
    machine = shared.prepare_machine(device, jobs, recipe.needs_torch)

    from ilp_eci.corpora.loading import load_corpus
    from ilp_eci.training import Course, Trainer, whole_material

    loaded = [load_corpus(name) for name in corpora]
    course = Course(Trainer(recipe, machine), whole_material(loaded, recipe))
    course.model({"corpora": [corpus.name for corpus in loaded]}).save(output)
    course.discard_checkpoints()
    notice(f"The model is in {output}.")
