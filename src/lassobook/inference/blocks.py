"""Run work in fixed blocks on one BLAS thread, so that results do not depend on n_jobs."""

import numbers
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

_controller = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    """Limit BLAS to one thread: the last bits of a product depend on the number of threads."""
    return _controller().limit(limits=1, user_api="blas")


def block_size(n: int, p: int) -> int:
    """Enough problems for efficient matrix products, in arrays of at most about 16 MB."""
    return max(4, min(128, 2_000_000 // max(n, p)))


def run_blocks(
    work: Callable[[slice], None], total: int, size: int, n_jobs: int | None, label: str | None
) -> None:
    """Call `work` on each block of range(total), in threads. With a label, long runs show a bar."""
    if n_jobs is not None and (not isinstance(n_jobs, numbers.Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None, a positive number or -1 for all, not {n_jobs!r}.")

    def run(block: slice) -> int:
        work(block)
        return block.stop - block.start

    blocks = [slice(first, min(first + size, total)) for first in range(0, total, size)]
    with (
        one_blas_thread(),
        tqdm(total=total, desc=label, delay=3, leave=False, disable=not label) as bar,
    ):
        pool = Parallel(n_jobs or 1, backend="threading", return_as="generator", batch_size=1)
        for done in pool(map(delayed(run), blocks)):
            bar.update(done)
