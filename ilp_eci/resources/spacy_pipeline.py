"""Locating en_core_web_md: the installed package, or conda-forge's build unpacked in the cache."""

import json
from importlib.util import find_spec
from pathlib import Path

import pooch
from rattler.package_streaming import extract

from ilp_eci.cache import cache_folder
from ilp_eci.errors import ResourceError
from ilp_eci.resources.catalogue import SPACY_PIPELINE
from ilp_eci.storage import staged

_PACKAGE = "en_core_web_md"
_FOLDER = f"{_PACKAGE}-3.8.0"
_INSIDE_ARCHIVE = Path("site-packages", _PACKAGE, _FOLDER)


def installed_pipeline() -> Path | None:
    spec = find_spec(_PACKAGE)
    if spec is None or spec.origin is None:
        return None
    folder = Path(spec.origin).with_name(_FOLDER)
    return folder if folder.is_dir() else None


def pipeline_folder() -> Path:
    if installed := installed_pipeline():
        return installed
    unpacked = cache_folder() / _FOLDER
    if not unpacked.exists():
        archive = SPACY_PIPELINE.get()
        try:
            with staged(unpacked) as scratch:
                extract(archive, scratch)
        except OSError as error:
            # Another process may have unpacked it in the meantime.
            if not unpacked.exists():
                raise ResourceError(f"{archive} cannot be unpacked: {error}.") from error
    return unpacked / _INSIDE_ARCHIVE


def verify_unpacked() -> None:
    """Check the unpacked files against the list of checksums that the package carries."""
    unpacked = cache_folder() / _FOLDER
    listing = unpacked / "info" / "paths.json"
    if not unpacked.exists():
        return
    if not listing.is_file() or any(
        not (path := unpacked / entry["_path"]).is_file()
        or pooch.file_hash(str(path)) != entry["sha256"]
        for entry in json.loads(listing.read_bytes())["paths"]
    ):
        raise ResourceError(f"{unpacked} is damaged. Delete it, and it will be unpacked again.")
