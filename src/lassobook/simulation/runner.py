"""Run the replicates of an experiment: seeded one by one, in parallel, and cached in blocks."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ..checks import check_count
from . import cache
from .experiment import Experiment, Results
from .workers import run_blocks

BLOCKS = 50


def simulate(
    replicate: Callable[..., Any],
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
    that it reads, the arguments or an installed package recomputes.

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
    keys = cache.keys_of(experiment.parts())
    if keys is None:
        return experiment.run(range(count))
    size = -(-count // BLOCKS)
    blocks = [range(first, min(first + size, count)) for first in range(0, count, size)]
    with cache.entry(keys, sorted(arguments), experiment.seed, label) as stored:
        done = {block: stored.load(_name(block)) for block in blocks}
        missing = [block for block in blocks if done[block] is None]
        finished = count - sum(map(len, missing))
        bar = tqdm(total=count, initial=finished, desc=label, delay=1, mininterval=1, leave=False)
        with bar:
            for block, results, read in run_blocks(experiment, missing):
                stored.store(_name(block), results, read)
                done[block] = results
                bar.update(len(block))
    in_order = [done[block] for block in blocks]
    return {name: np.concatenate([results[name] for results in in_order]) for name in in_order[0]}


def simulate_table(
    replicate: Callable[..., Any], count: int, seed: int, label: str, /, **arguments: Any
) -> pd.DataFrame:
    """As `simulate`, with the results as a tidy table.

    Parameters
    ----------
    replicate : function
        Returns its rows, as many each time: a list with a dict for each, or a dict of columns. A
        single value in that dict is repeated down its column.

    Returns
    -------
    DataFrame
        The rows of all the replicates, numbered from 0 in the column "replicate".

    Examples
    --------
    >>> from lassobook.simulation import simulate_table
    >>> def replicate(rng, sizes):
    ...     return [{"n": n, "mean": rng.standard_normal(n).mean()} for n in sizes]
    >>> table = simulate_table(replicate, 20, 0, "means", sizes=[10, 100])
    >>> list(table), len(table)
    (['replicate', 'n', 'mean'], 40)
    """
    results = {"replicate": np.arange(check_count(count, "count", 1))}
    results |= simulate(replicate, count, seed, label, **arguments)
    shapes = {name: values.shape[1:] for name, values in results.items() if values.ndim > 1}
    if len(set(shapes.values())) > 1 or any(len(shape) > 1 for shape in shapes.values()):
        raise ValueError(f"A replicate's columns must be flat and equally long, not {shapes}.")
    columns = np.broadcast_arrays(*(values.reshape(count, -1) for values in results.values()))
    return pd.DataFrame({name: c.ravel() for name, c in zip(results, columns, strict=True)})


def _name(block: range) -> str:
    return f"{block.start}-{block.stop}"
