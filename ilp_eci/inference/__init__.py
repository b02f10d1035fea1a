"""Solving a program exactly, and checking the answer."""

from ilp_eci.inference.search import Solution, solve
from ilp_eci.inference.solver import Status

__all__ = ["Solution", "Status", "solve"]
