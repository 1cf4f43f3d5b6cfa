"""Run blocks on a Dask cluster, whose workers may come late, or all be lost and return."""

import warnings
from collections.abc import Callable, Iterator

import numpy as np
from tqdm import tqdm
lazy import distributed

from ..solvers.compiling import Array


def connect(address: str) -> distributed.Client:
    """A client, or a plain error."""
    try:
        return distributed.Client(address, timeout=10, set_as_default=False)
    except ImportError:
        raise OSError(
            'A scheduler needs Dask: install the extra, as in pip install ".[cluster]".'
        ) from None
    except (OSError, ValueError) as error:
        raise OSError(f"No Dask scheduler answers at {address}: {error}") from None


def run[T](
    address: str, work: Callable[..., T], blocks: list[range], parcels: list[Array]
) -> Iterator[T]:
    """Yield ``work(block, *parcels)`` for each block, as it is finished."""
    with connect(address) as client:
        if not client.nthreads():
            with tqdm(total=1, desc="Waiting for a Dask worker", leave=False):
                client.wait_for_workers(1)
        # Scattered data would be lost with the workers. The scheduler can run a task again.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            sent = [client.submit(np.asarray, parcel, pure=False) for parcel in parcels]
        futures = [client.submit(work, block, *sent, pure=False) for block in blocks]
        for future in distributed.as_completed(futures, loop=client.loop):
            yield future.result()
