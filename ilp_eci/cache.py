"""The cache folder, and arrays that are kept in it under a fingerprint of all that made them."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import platformdirs
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ilp_eci.storage import staged


def cache_folder() -> Path:
    moved = os.environ.get("ILP_ECI_CACHE")
    return Path(moved).expanduser() if moved else platformdirs.user_cache_path("ilp-eci")


def fingerprint(*parts: object) -> str:
    """A digest of plain values, arrays and dataclasses of them, the same in every process."""
    return hashlib.sha256(json.dumps(parts, default=_plain).encode()).hexdigest()[:32]


def _plain(value: object) -> object:
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, np.ndarray):
        return [value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, frozenset):
        return sorted(value)
    raise TypeError(f"{type(value).__name__} has no fingerprint")


class ArrayCache:
    def __init__(self, name: str) -> None:
        self.folder = cache_folder() / name

    def get(self, key: str) -> dict[str, np.ndarray] | None:
        """None if the entry is missing or damaged."""
        try:
            return load_file(self.folder / f"{key}.safetensors")
        except (OSError, SafetensorError):
            return None

    def put(self, key: str, arrays: Mapping[str, np.ndarray]) -> None:
        with staged(self.folder / f"{key}.safetensors") as scratch:
            save_file({name: np.ascontiguousarray(a) for name, a in arrays.items()}, scratch)
