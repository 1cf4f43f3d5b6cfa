"""Move finished files into the user's folder without harming anything else in it."""

import json
import os
import shutil
import signal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import BuildError

MANIFEST = ".lassobook-files.json"


def written_before(target: Path) -> set[str]:
    """The files that the last run wrote. A name that leads out of the folder is not one."""
    manifest = target / MANIFEST
    try:
        names = json.loads(manifest.read_text()) if manifest.exists() else []
        return {n for n in names if (target / n).resolve().is_relative_to(target.resolve())}
    except ValueError, TypeError:
        raise BuildError(
            f"{manifest} is damaged, so lassobook cannot tell its own files from yours. Move the "
            "folder away, or choose another --output."
        ) from None


def check(target: Path, names: Iterable[str]) -> None:
    """Refuse to replace a file that an earlier run did not write."""
    ours = written_before(target)
    for name in names:
        path = target / name
        blocked = [parent for parent in path.parents if parent.is_file()]
        if blocked or path.is_dir() or (os.path.lexists(path) and name not in ours):
            raise BuildError(
                f"{blocked[0] if blocked else path} is in the way, and lassobook did not write it. "
                "Move it, or choose another --output."
            )


def install(source: Path, target: Path) -> None:
    """Replace the files of the last run in `target` with those in `source`.

    All is copied to the target's disk first, so the switch itself is renames that Ctrl-C cannot
    split. Only files in the last run's manifest are replaced or removed.
    """
    names = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    check(target, names)
    old = written_before(target)
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".lassobook-", dir=target) as scratch:
        _copy(source, names, Path(scratch))

        def record(files: set[str]) -> None:
            Path(scratch, MANIFEST).write_text(json.dumps(sorted(files), indent=0))
            os.replace(Path(scratch, MANIFEST), target / MANIFEST)

        with _uninterrupted():
            record(old | names)
            for name in names:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                os.replace(Path(scratch, name), target / name)
            for name in old - names:
                (target / name).unlink(missing_ok=True)
            record(names)


def _copy(source: Path, names: set[str], scratch: Path) -> None:
    try:
        for name in names:
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, scratch / name)
    except OSError as error:
        raise BuildError(
            f"{scratch.parent} cannot be written: {error.strerror}. What it held is unchanged."
        ) from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    on_terminate = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
        signal.signal(signal.SIGTERM, on_terminate)
