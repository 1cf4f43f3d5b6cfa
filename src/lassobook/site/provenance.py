"""What a site was built from, and on what."""

import os
import platform
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from .. import __version__, sources
from .chapters import Run

PACKAGES = (
    "numpy",
    "scipy",
    "numba",
    "scikit-learn",
    "pandas",
    "matplotlib",
    "joblib",
    "jupytext",
    "papermill",
    "jupyter-book",
)


@dataclass(frozen=True)
class Provenance:
    """The content of provenance.json. `seconds` and `chapters` are by chapter."""

    version: str
    commit: str
    profile: str
    seed: int
    packages: dict[str, str]
    machine: dict[str, Any]
    seconds: dict[str, float]
    chapters: dict[str, dict[str, Any]]


def of_build(profile: str, seed: int, runs: dict[str, Run]) -> Provenance:
    """The provenance of a site that is built now, from these runs of its chapters."""
    return Provenance(
        version=__version__,
        commit=sources.commit(),
        profile=profile,
        seed=seed,
        packages={name: version(name) for name in PACKAGES},
        machine=machine(),
        seconds={name: run.seconds for name, run in runs.items()},
        chapters={
            name: {"commit": run.commit, "parameters": run.parameters} for name, run in runs.items()
        },
    )


def machine() -> dict[str, Any]:
    """The platform, without anything that identifies its owner."""
    return {
        "system": platform.system(),
        "architecture": platform.machine(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
    }
