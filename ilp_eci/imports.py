"""Sparing imports that cost seconds."""

import sys


def import_spacy_without_torch() -> None:
    """spaCy imports PyTorch if it can, and has no use for it here."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import spacy  # noqa: F401
        finally:
            del sys.modules["torch"]
