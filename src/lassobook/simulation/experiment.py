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

    replicate: Callable[..., Mapping[str, Any]]
    arguments: dict[str, Any]
    seed: int
    label: str

    def parts(self) -> list[Any]:
        """The function, then its arguments by name. Each is fingerprinted and shipped by itself."""
        return [self.replicate, *(self.arguments[name] for name in sorted(self.arguments))]

    def with_parts(self, parts: list[Any]) -> "Experiment":
        """The same experiment, with others in place of its `parts`."""
        replicate, *values = parts
        arguments = dict(zip(sorted(self.arguments), values, strict=True))
        return self._replace(replicate=replicate, arguments=arguments)

    def run(self, block: range) -> Results:
        """Run some replicates, and stack what they return."""
        stream = [self.seed, zlib.crc32(self.label.encode())]
        generators = (np.random.default_rng([*stream, i]) for i in block)
        with one_blas_thread():
            rows = [self.replicate(rng, **self.arguments) for rng in generators]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}
