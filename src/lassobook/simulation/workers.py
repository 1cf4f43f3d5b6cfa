"""Run blocks of replicates in this process, in local workers, or on a Dask cluster."""

import hashlib
import os
import pickle
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config

from ..context import Context
from ..inference.design import Design
from ..solvers.compiling import Array
from . import cache, inputs
from .experiment import Experiment, Results
from .parcels import pack
from .scenario import Scenario

# A worker's unpacked parcels, by digest, so that a Design keeps its Gram matrix.
_unpacked: dict[str, Any] = {}


class Finished(NamedTuple):
    """A block of replicates, their results, and the user's files that they read."""

    block: range
    results: Results
    read: inputs.Inputs


class _Job(NamedTuple):
    """What a worker needs besides the parcels. A cluster's workers keep their own `folder`."""

    library: str
    folder: str | None
    outline: Experiment
    keys: list[str]


def local_jobs() -> int:
    """LASSOBOOK_JOBS, or the number of cores."""
    return Context.current().jobs or cpu_count()


def check_scheduler(address: str) -> None:
    """Fail early, and plainly, if a Dask cluster cannot be used."""
    try:
        from distributed import Client

        Client(address, timeout=10).close()
    except ImportError:
        raise OSError(
            'A scheduler needs Dask: install the extra, as in pip install ".[cluster]".'
        ) from None
    except (OSError, ValueError) as error:
        raise OSError(f"No Dask scheduler answers at {address}: {error}") from None


def run_blocks(experiment: Experiment, blocks: list[range]) -> Iterator[Finished]:
    """Yield each block as it is finished.

    Even in this process a block runs on an unpacked copy, which holds just what keys the cache.
    """
    if not blocks:
        return
    # As arrays, the parcels reach each worker once: memory-mapped by joblib, scattered by Dask.
    # Dask names data by content, and an earlier client may be releasing the same; so add a salt.
    salt = os.urandom(8)
    parcels = []
    keys = []
    for part in experiment.parts():
        packed = pack(part)
        parcels.append(np.frombuffer(packed + salt, np.uint8))
        # Only a design is kept from an earlier run: a function might remember an old input.
        is_design = isinstance(part, (Design, Scenario))
        keys.append(hashlib.sha256(packed).hexdigest() if is_design else os.urandom(16).hex())
    scheduler = Context.current().scheduler
    job = _Job(
        library=cache.library_digest(),
        folder=None if scheduler else os.getcwd(),
        outline=experiment.with_parts([None] * len(parcels)),
        keys=keys,
    )
    if local_jobs() == 1 and not scheduler:
        yield from (_unpack_and_run(job, block, *parcels) for block in blocks)
        return
    jobs = (delayed(_unpack_and_run)(job, block, *parcels) for block in blocks)
    with _on_cluster(scheduler, parcels) if scheduler else _on_this_machine() as n_jobs:
        yield from Parallel(n_jobs, return_as="generator_unordered", batch_size=1)(jobs)


@contextmanager
def _on_cluster(scheduler: str, parcels: list[Array]) -> Iterator[int]:
    from distributed import Client

    with (
        Client(scheduler) as client,
        parallel_config("dask", client=client, scatter=parcels, wait_for_workers_timeout=120),
    ):
        yield -1  # every worker


@contextmanager
def _on_this_machine() -> Iterator[int]:
    with parallel_config("loky", inner_max_num_threads=1), warnings.catch_warnings():
        # loky takes a new design's Gram matrices for a leak, and replaces the worker.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        yield local_jobs()


def _unpack_and_run(job: _Job, block: range, *parcels: Array) -> Finished:
    global _unpacked
    if job.library != cache.library_digest():
        raise RuntimeError(
            "A worker has another version of lassobook, Python or a numerical package than the "
            "notebook; restart the kernel, or install the same ones on the cluster."
        )
    if job.folder:
        os.chdir(job.folder)
    known = _unpacked  # another thread may replace it
    parts = [
        known[key] if key in known else pickle.loads(parcel.data)
        for key, parcel in zip(job.keys, parcels, strict=True)
    ]
    _unpacked = dict(zip(job.keys, parts, strict=True))
    del known  # the last experiment's design may be large
    with inputs.watch() as read:
        return Finished(block, job.outline.with_parts(parts).run(block), read)
