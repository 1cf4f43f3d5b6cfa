"""An experiment, and the random stream of each of its replicates."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..fitting.threads import one_blas_thread
from ..solvers.compiling import Array

Results = dict[str, Array]


class Experiment(NamedTuple):
    """The arguments of `simulate`, but for the number of replicates."""

    replicate: Callable[..., Any]
    arguments: dict[str, Any]
    seed: int
    label: str

    def parts(self) -> list[Any]:
        """The function, then its arguments by name. Each is fingerprinted and shipped by itself."""
        return [self.replicate, *(self.arguments[name] for name in sorted(self.arguments))]

    def with_parts(self, parts: list[Any]) -> Experiment:
        """The same experiment, with others in place of its `parts`."""
        replicate, *values = parts
        arguments = dict(zip(sorted(self.arguments), values, strict=True))
        return self._replace(replicate=replicate, arguments=arguments)

    def run(self, block: range) -> Results:
        """Run some replicates, and stack what they return."""
        generators = (generator(self.seed, self.label, i) for i in block)
        with one_blas_thread():
            rows = [self.replicate(rng, **self.arguments) for rng in generators]
        return stacked(rows)


def stacked(replicates: list[Any]) -> Results:
    """What some replicates returned, as arrays with the replicates along the first axis."""
    rows = [_as_columns(result) for result in replicates]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def generator(seed: int, label: str, replicate: int) -> np.random.Generator:
    """The random stream of one replicate."""
    return np.random.default_rng([seed, zlib.crc32(label.encode()), replicate])


def _as_columns(result: Any) -> Mapping[str, Any]:
    """A list of dicts is a small table, with a dict for each row."""
    if isinstance(result, Mapping):
        return result
    if isinstance(result, list) and result and all(isinstance(row, Mapping) for row in result):
        return {name: [row[name] for row in result] for name in result[0]}
    raise TypeError(
        f"A replicate must return a dict or a list of dicts, not {type(result).__name__}."
    )
