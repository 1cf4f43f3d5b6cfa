"""A text file's bytes, uncompressed, up to a limit."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ....messages import listing
from ..limits import MAX_MEGABYTES, MAX_SLOWLY_UNPACKED_MEGABYTES, TableError, check_bytes

BLOCK = 2**21


def _only_member(path: Path) -> Any:
    """Apart from the hidden files that macOS adds."""
    with zipfile.ZipFile(path) as archive:
        files = [each.filename for each in archive.infolist() if not each.is_dir()]
        files = [name for name in files if not Path(name).name.startswith(".")]
        if len(files) != 1:
            raise TableError(f"{path.name} must hold one file, and holds {listing(files) or 0}.")
        return archive.open(files[0])


OPENERS: dict[str, tuple[Callable[[Path], Any], int]] = {
    ".gz": (gzip.open, MAX_MEGABYTES),
    ".zip": (_only_member, MAX_MEGABYTES),
    ".bz2": (bz2.open, MAX_SLOWLY_UNPACKED_MEGABYTES),
    ".xz": (lzma.open, MAX_SLOWLY_UNPACKED_MEGABYTES),
}


def read(path: Path) -> bytes:
    """The suffix says how it is compressed, if at all."""
    opened, megabytes = OPENERS.get(path.suffix.lower(), (io.FileIO, MAX_MEGABYTES))
    content = io.BytesIO()
    with opened(path) as file:
        while content.write(file.read(BLOCK)):
            check_bytes(content.tell(), megabytes, f"The text in {path.name}")
    return content.getvalue()
