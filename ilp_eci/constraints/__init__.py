"""The five constraint families of Gao et al. (2019), section 5. docs/ilp.md gives the reading."""

from collections.abc import Iterable
from typing import Protocol

from ilp_eci.arrays import Floats
from ilp_eci.constraints.coreference import CoreferenceFamily
from ilp_eci.constraints.discourse import DiscourseFamily
from ilp_eci.constraints.locality import LocalityFamily
from ilp_eci.constraints.main_event import MainEventFamily
from ilp_eci.constraints.program import Program
from ilp_eci.constraints.syntactic import SyntacticFamily
from ilp_eci.constraints.weights import Weights
from ilp_eci.errors import UsageError
from ilp_eci.options import FamilyName, name_subset, parse_families
from ilp_eci.structure import Structure

__all__ = ["Family", "Program", "Weights", "build_program", "choose_families", "name_families"]


class Family(Protocol):
    """Its gains must be linear in the weights, and its hard rules must not depend on them."""

    @property
    def name(self) -> str: ...

    def apply(self, program: Program, structure: Structure, weights: Weights) -> None: ...


_BUILT_IN: dict[str, Family] = {
    FamilyName.MAIN_EVENT: MainEventFamily(),
    FamilyName.LOCALITY: LocalityFamily(),
    FamilyName.SYNTACTIC: SyntacticFamily(),
    FamilyName.DISCOURSE: DiscourseFamily(),
    FamilyName.COREFERENCE: CoreferenceFamily(),
}


def build_program(
    scores: Floats, structure: Structure, families: Iterable[FamilyName | Family], weights: Weights
) -> Program:
    """Equation 2: the pair scores, with each chosen family added."""
    program = Program(structure.pairs, scores)
    for family in families:
        (_BUILT_IN[family] if isinstance(family, str) else family).apply(
            program, structure, weights
        )
    return program


def choose_families(chosen: str | Iterable[str | Family]) -> tuple[FamilyName | Family, ...]:
    """Each item is what --constraints takes, or a family of the caller's own."""
    items = [chosen] if isinstance(chosen, str) else list(chosen)
    named = {name for item in items if isinstance(item, str) for name in parse_families(item)}
    own = [item for item in items if not isinstance(item, str)]
    for item in own:
        if isinstance(item, type) or not (hasattr(item, "name") and hasattr(item, "apply")):
            raise UsageError(f"{item!r} is no family: give an object with `name` and `apply`.")
    return *(name for name in FamilyName if name in named), *own


def name_families(families: Iterable[FamilyName | Family]) -> str:
    built_in = [family for family in families if isinstance(family, FamilyName)]
    own = [family.name for family in families if not isinstance(family, FamilyName)]
    return "+".join([name_subset(FamilyName, built_in), *own])
