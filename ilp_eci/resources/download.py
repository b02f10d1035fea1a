"""Finding a file on this machine, or else fetching it into the cache."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pooch

from ilp_eci.cache import cache_folder
from ilp_eci.errors import InputError, ResourceError
from ilp_eci.storage import staged


@dataclass(frozen=True)
class Download:
    title: str
    filename: str
    url: str
    checksum: str
    digest: Callable[[Path], str]
    folder_name: str | None = None  # an unpacked copy of this name serves as well

    def find(self) -> Path | None:
        """The copy in `ILP_ECI_DATA` or the cache, not yet verified."""
        folders = [cache_folder()]
        if data := os.environ.get("ILP_ECI_DATA"):
            folders.insert(0, Path(data).expanduser())
        names = [name for name in (self.filename, self.folder_name) if name]
        places = (folder / name for folder in folders for name in names)
        return next((place for place in places if place.exists()), None)

    def get(self) -> Path:
        """The path of a verified copy."""
        found = self.find()
        if found is None:
            return self._fetch()
        self.verify(found)
        return found

    def verify(self, path: Path) -> None:
        try:
            if self.digest(path) == self.checksum:
                return
            fault = f"{path} does not match the checksum of {self.title}."
        except InputError as error:
            fault = str(error)
        raise ResourceError(f"{fault} Delete it, and it will be fetched again.")

    def _fetch(self) -> Path:
        target = cache_folder() / self.filename
        with staged(target) as scratch:
            try:
                downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 16)
                downloader(self.url, scratch, None)
                self.verify(scratch)
            except OSError as error:
                raise self._missing(f"the download failed ({type(error).__name__})") from error
            except ResourceError as error:
                raise self._missing("the download did not match its checksum") from error
        return target

    def _missing(self, cause: str) -> ResourceError:
        return ResourceError(
            f"{self.filename} ({self.title}) is missing, and {cause}. Save {self.url} as "
            f"{cache_folder() / self.filename}, or under that name in the folder that "
            "ILP_ECI_DATA names."
        )
