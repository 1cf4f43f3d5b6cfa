"""Run the replicates of an experiment: seeded one by one, in parallel, and cached in blocks."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from tqdm import tqdm

from ..checks import check_count
from . import cache
from .experiment import Experiment, Results
from .fingerprints import fingerprint
from .workers import run_blocks

BLOCKS = 50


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
    dict of arrays
        Each has the replicates along its first axis.

    Examples
    --------
    >>> from lassobook.simulation import simulate
    >>> def replicate(rng, n):
    ...     return {"mean": rng.standard_normal(n).mean()}
    >>> simulate(replicate, 20, 0, "means", n=100)["mean"].shape
    (20,)
    """
    count = check_count(count, "count", 1)
    experiment = Experiment(replicate, arguments, check_count(seed, "seed", 0), label)
    keys = [fingerprint(part) for part in experiment.parts()]
    folder = cache.entry(keys, sorted(arguments), experiment.seed, label)
    size = -(-count // BLOCKS)
    blocks = [range(first, min(first + size, count)) for first in range(0, count, size)]
    with FileLock(folder / "lock"):  # chapters that share a simulation wait for one run of it
        done = {block: cache.load(_file(folder, block)) for block in blocks}
        missing = [block for block in blocks if done[block] is None]
        finished = count - sum(map(len, missing))
        bar = tqdm(total=count, initial=finished, desc=label, delay=1, mininterval=1, leave=False)
        with bar:
            for block, results in run_blocks(experiment, keys, missing):
                cache.store(_file(folder, block), results)
                done[block] = results
                bar.update(len(block))
    in_order = [done[block] for block in blocks]
    return {name: np.concatenate([results[name] for results in in_order]) for name in in_order[0]}


def _file(folder: Path, block: range) -> Path:
    return folder / f"{block.start}-{block.stop}"
