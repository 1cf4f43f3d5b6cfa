"""Run the replicates of an experiment: seeded one by one, in parallel, and cached in blocks."""

import contextlib
import os
import pickle
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from filelock import FileLock
from joblib import Parallel, cpu_count, delayed, parallel_config
from tqdm import tqdm

from ..inference.blocks import one_blas_thread
from ..inference.checks import check_count
from ..solvers.compiling import Array
from . import cache

BLOCKS = 50
Results = dict[str, Array]
_opened: dict[
    str, Any
] = {}  # a worker's unpacked arguments, so that a Design keeps its Gram matrix


def workers() -> int:
    """LASSOBOOK_JOBS, or the number of cores."""
    return int(os.environ.get("LASSOBOOK_JOBS") or cpu_count())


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


def simulate(
    replicate: Callable[..., Mapping[str, Any]],
    count: int,
    seed: int,
    label: str,
    /,
    **arguments: Any,
) -> Results:
    """Run ``replicate(rng, **arguments)`` `count` times, and stack what it returns.

    Replicate i draws from a stream fixed by `seed`, `label` and i, so results do not depend on
    the number of workers, and experiments with the same label share their random numbers.
    Finished blocks are cached: an interrupted run resumes, and a change to the function, anything
    that it reads, the arguments, the library or its data recomputes. A file that the function
    opens itself is not tracked; pass its contents as an argument.

    Parameters
    ----------
    replicate : function
        Takes a NumPy generator and returns a dict of numbers or arrays, of the same shapes each
        time. It must not change its arguments.

    Returns
    -------
    dict of arrays, each with the replicates along its first axis.
    """
    count, seed = check_count(count, "count", 1), check_count(seed, "seed", 0)
    values = {"": replicate, **arguments}
    keys = {name: cache.fingerprint(value) for name, value in values.items()}
    folder, size = cache.entry(sorted(keys.items()), seed, label), -(-count // BLOCKS)
    blocks = [range(first, min(first + size, count)) for first in range(0, count, size)]
    stream = [seed, zlib.crc32(label.encode())]
    with FileLock(folder / "lock"):  # chapters that share a simulation wait for one run of it
        done = {block: cache.load(_file(folder, block)) for block in blocks}
        missing = [block for block in blocks if done[block] is None]
        finished = count - sum(map(len, missing))
        with tqdm(
            total=count, initial=finished, desc=label, delay=1, mininterval=1, leave=False
        ) as bar:
            for block, results in _run(values, keys, stream, missing):
                cache.store(_file(folder, block), results)
                done[block] = results
                bar.update(len(block))
    return {
        name: np.concatenate([done[block][name] for block in blocks]) for name in done[blocks[0]]
    }


def _file(folder: Path, block: range) -> Path:
    return folder / f"{block.start}-{block.stop}"


def _run(
    values: dict[str, Any], keys: dict[str, str], stream: list[int], blocks: list[range]
) -> Iterator[tuple[range, Results]]:
    scheduler = os.environ.get("LASSOBOOK_SCHEDULER")
    if not blocks or (workers() == 1 and not scheduler):
        yield from (_run_block(values, stream, block) for block in blocks)
        return
    # As arrays, the parcels reach each worker once: memory-mapped by joblib, scattered by Dask.
    # Dask names data by content, and an earlier client may be releasing the same; so add a salt.
    salt = os.urandom(8)
    parcels = [np.frombuffer(cloudpickle.dumps(v) + salt, np.uint8) for v in values.values()]
    with contextlib.ExitStack() as stack:
        if scheduler:
            from distributed import Client

            client = stack.enter_context(Client(scheduler))
            stack.enter_context(
                parallel_config(
                    "dask", client=client, scatter=parcels, wait_for_workers_timeout=120
                )
            )
        else:
            stack.enter_context(parallel_config("loky", inner_max_num_threads=1))
            # loky takes a new design's Gram matrices for a leak, and replaces the worker.
            stack.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        pool = Parallel(
            -1 if scheduler else workers(), return_as="generator_unordered", batch_size=1
        )
        job = delayed(_unpack_and_run)
        yield from pool(
            job(cache.library_digest(), keys, stream, block, *parcels) for block in blocks
        )


def _unpack_and_run(
    library: str, keys: dict[str, str], stream: list[int], block: range, *parcels: Array
) -> tuple[range, Results]:
    global _opened
    if library != cache.library_digest():
        raise RuntimeError(
            "A worker has another version of lassobook, Python or a numerical package than the "
            "notebook; restart the kernel, or install the same ones on the cluster."
        )
    known = _opened
    known = _opened = {
        key: known[key] if key in known else pickle.loads(parcel.data)
        for key, parcel in zip(keys.values(), parcels, strict=True)
    }
    return _run_block({name: known[key] for name, key in keys.items()}, stream, block)


def _run_block(values: dict[str, Any], stream: list[int], block: range) -> tuple[range, Results]:
    arguments = dict(values)
    replicate = arguments.pop("")
    with one_blas_thread():
        rows = [replicate(np.random.default_rng([*stream, i]), **arguments) for i in block]
    return block, {name: np.array([row[name] for row in rows]) for name in rows[0]}
