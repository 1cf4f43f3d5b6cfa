"""Run blocks of replicates in this process, in local workers, or on a Dask cluster."""

import hashlib
import os
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config

from ..context import Context
from ..inference.design import Design
from ..solvers.compiling import Array
from . import cache, cluster, inputs
from .experiment import Experiment, Results
from .parcels import pack
from .scenario import Scenario

ATTEMPTS = 3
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


def run_blocks(experiment: Experiment, blocks: list[range]) -> Iterator[Finished]:
    """Yield each block as it is finished.

    Even in this process a block runs on an unpacked copy, which holds just what keys the cache.
    """
    if not blocks:
        return
    parcels = []
    keys = []
    for part in experiment.parts():
        packed = pack(part)
        parcels.append(np.frombuffer(packed, np.uint8))  # joblib maps an array into memory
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
    work = partial(_unpack_and_run, job)
    if scheduler:
        yield from cluster.run(scheduler, work, blocks, parcels)
    elif local_jobs() == 1:
        yield from (work(block, *parcels) for block in blocks)
    else:
        yield from _on_this_machine(work, blocks, parcels)


def _on_this_machine(
    work: Callable[..., Finished], blocks: list[range], parcels: list[Array]
) -> Iterator[Finished]:
    """If a worker dies, new ones take up the blocks that are left."""
    left = dict.fromkeys(blocks)
    fruitless = 0
    while left:
        try:
            with _local_workers() as parallel:
                for finished in parallel([delayed(work)(block, *parcels) for block in left]):
                    del left[finished.block]
                    fruitless = 0
                    yield finished
        except BrokenExecutor:
            fruitless += 1
            if fruitless == ATTEMPTS:
                raise RuntimeError(
                    f"A worker died {ATTEMPTS} times in a row. A replicate may crash, or need too "
                    "much memory; a lower LASSOBOOK_JOBS leaves it more. Finished blocks are kept."
                ) from None


@contextmanager
def _local_workers() -> Iterator[Parallel]:
    options = {"inner_max_num_threads": 1, "initializer": _end_with, "initargs": (os.getpid(),)}
    with parallel_config("loky", **options), warnings.catch_warnings():
        # loky takes a new design's Gram matrices for a leak, and replaces the worker.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        yield Parallel(local_jobs(), return_as="generator_unordered", batch_size=1)


def _end_with(parent: int) -> None:
    """Make this worker stop if its parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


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
