"""The frozen encoder behind a memory, so that no document is encoded twice."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
import torch

from ilp_eci.cache import ArrayCache, fingerprint
from ilp_eci.document import Document
from ilp_eci.errors import InputError
from ilp_eci.neural.device import trains_in_bfloat16, uses_bfloat16
from ilp_eci.neural.inputs import Inputs
from ilp_eci.neural.reading import MentionFinder, Reading
from ilp_eci.options import Precision

if TYPE_CHECKING:
    from ilp_eci.neural.encoder import FrozenEncoder

# Raise this when a change to `encoder` or `gathering` alters a reading.
_REVISION = 1


def encoder_identity(name: str) -> object:
    """What tells encoders apart without loading them."""
    files = sorted(Path(name).glob("*")) if Path(name).is_dir() else []
    return [name, *((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)]


class Reader:
    """Only corpora go `on_disk`: `run` keeps no trace of users' text."""

    def __init__(
        self,
        encoder_name: str,
        device: torch.device,
        *,
        on_disk: bool = False,
        in_bfloat16: bool = False,
    ) -> None:
        self.encoder_name, self.device = encoder_name, device
        self.in_bfloat16 = in_bfloat16 or (on_disk and trains_in_bfloat16(device))
        self._disk = ArrayCache("readings") if on_disk else None
        self._readings: WeakKeyDictionary[Document, Reading] = WeakKeyDictionary()
        self._inputs: WeakKeyDictionary[Document, Inputs] = WeakKeyDictionary()

    @cached_property
    def encoder(self) -> "FrozenEncoder":
        # With every reading on disk, transformers need not even be imported.
        from ilp_eci.neural.encoder import FrozenEncoder

        return FrozenEncoder(self.encoder_name, self.device, self.in_bfloat16)

    def describe(self) -> dict[str, Any]:
        """A frozen encoder is not copied into a model, but named."""
        name = self.encoder_name
        where = str(Path(name).resolve()) if Path(name).is_dir() else name
        return {"encoder": {"name": where, "fingerprint": self.encoder.fingerprint}}

    @classmethod
    def described_by(
        cls, stored: dict[str, Any], device: torch.device, precision: Precision
    ) -> "Reader":
        reader = cls(
            stored["encoder"]["name"], device, in_bfloat16=uses_bfloat16(device, precision)
        )
        # Wide enough for bfloat16.
        if not np.allclose(reader.encoder.fingerprint, stored["encoder"]["fingerprint"], atol=0.02):
            raise InputError(
                f"The encoder {reader.encoder_name!r} has changed since this model was trained."
            )
        return reader

    def read_together(
        self, documents: Sequence[Document], finders: Sequence[MentionFinder | None]
    ) -> list[Document]:
        """The documents with their mentions: those that a finder finds, or else their own."""
        found = self._encode(documents, finders)
        self._readings.update(found)
        return [document for document, _ in found]

    def reading(self, document: Document) -> Reading:
        if document not in self._readings:
            self._readings[document] = self._read(document)
        return self._readings[document]

    def inputs(self, document: Document) -> Inputs:
        if document not in self._inputs:
            self._inputs[document] = Inputs.of(document, self.reading(document))
        return self._inputs[document]

    def _read(self, document: Document) -> Reading:
        if self._disk is None:
            return self._encode([document], [None])[0][1]
        identity = [_REVISION, encoder_identity(self.encoder_name), self.device.type]
        key = fingerprint(identity, document)
        if (arrays := self._disk.get(key)) is None:
            arrays = vars(self._encode([document], [None])[0][1])
            self._disk.put(key, arrays)
        return Reading(**arrays)

    def _encode(
        self, documents: Sequence[Document], finders: Sequence[MentionFinder | None]
    ) -> list[tuple[Document, Reading]]:
        from ilp_eci.neural.gathering import read_all

        return read_all(self.encoder, documents, finders)
