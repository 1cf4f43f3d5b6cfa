"""Where and how a notebook runs: as its reader set things up, or as a build tells it."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_cache_path

from . import sources

VARIABLE = "LASSOBOOK_CONTEXT"


@dataclass(frozen=True)
class Context:
    """The settings that reach a notebook's kernel from outside.

    Attributes
    ----------
    cache : str
        The folder for finished replicates.
    jobs : int or None
        Worker processes; None for one a core.
    scheduler : str or None
        The address of a Dask cluster.
    export, url : str or None
        In a build: the folder for the chapter's figures, and the site's address.
    given : list of str
        The parameters that the command set.
    write_files : bool
        Whether figures and tables are saved as files too.
    archive : str
        The folder of their published versions.
    """

    cache: str
    jobs: int | None = None
    scheduler: str | None = None
    export: str | None = None
    url: str | None = None
    given: list[str] = field(default_factory=list)
    write_files: bool = True
    archive: str = field(default_factory=lambda: str(sources.data("archive")))

    @classmethod
    def current(cls) -> Context:
        """The context that a build handed to this process, or else the reader's settings."""
        if VARIABLE in os.environ:
            return cls(**json.loads(os.environ[VARIABLE]))
        cache = os.environ.get("LASSOBOOK_CACHE") or user_cache_path("lassobook")
        jobs = os.environ.get("LASSOBOOK_JOBS")
        return cls(
            cache=str(Path(cache).absolute()),
            jobs=int(jobs) if jobs else None,
            scheduler=os.environ.get("LASSOBOOK_SCHEDULER") or None,
        )

    def as_environment(self) -> dict[str, str]:
        """What makes this the current context of another process."""
        return {VARIABLE: json.dumps(asdict(self))}
