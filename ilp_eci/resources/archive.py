"""Reading chosen files of a zip archive or a folder. Nothing is ever extracted."""

import hashlib
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ilp_eci.errors import InputError


def read_files(source: Path, pattern: str) -> dict[str, bytes]:
    """The files whose paths end in a match of `pattern`, by that ending."""
    ending = re.compile(rf"(?:^|/)({pattern})$")
    try:
        if source.is_dir():
            paths = {path.relative_to(source).as_posix(): path for path in source.rglob("*")}
            return {
                match[1]: path.read_bytes()
                for name, path in sorted(paths.items())
                if (match := ending.search(name))
            }
        with ZipFile(source) as archive:
            return {
                match[1]: archive.read(name)
                for name in sorted(archive.namelist())
                if (match := ending.search(name))
            }
    except OSError as error:
        raise InputError(f"{error.filename or source}: {error.strerror}.") from error
    except (BadZipFile, zlib.error) as error:
        raise InputError(f"{source} is not a folder or a sound zip archive ({error}).") from error


def digest_files(files: Mapping[str, bytes]) -> str:
    """A checksum that is the same however the files were packed or checked out."""
    total = hashlib.sha256()
    for name, content in sorted(files.items()):
        total.update(name.encode() + hashlib.sha256(content.replace(b"\r\n", b"\n")).digest())
    return total.hexdigest()
