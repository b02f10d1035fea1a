"""Writing files so that none is ever half there, and reading versioned JSON."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ilp_eci.errors import InputError


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `target` if the block ends without error."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=target.parent) as folder:
        scratch = Path(folder, target.name)
        yield scratch
        if target.is_file():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """The members of a stored JSON object, less its `format_version`, which is checked."""
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(stored, dict):
        raise InputError(f"{path} must hold a JSON object.")
    version = stored.pop("format_version", 1)
    if version not in range(1, newest + 1):
        raise InputError(
            f"{path} has format version {version!r}, and this ilp-eci reads up to {newest}. "
            "Upgrade ilp-eci."
        )
    return stored
