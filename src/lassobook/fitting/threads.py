"""Run work in fixed blocks on one BLAS thread, so that results do not depend on n_jobs."""

import numbers
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController
lazy from joblib import effective_n_jobs
lazy from tqdm import tqdm

BLOCK_CELLS = 3_200_000  # about 25 MB


@cache
def _controller() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (it has a BLAS of its own, which must be loaded to be found)

    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[Any]:
    """Limit BLAS to one thread: the last bits of a product depend on the number of threads."""
    return _controller().limit(limits=1, user_api="blas")


def block_size(n: int, p: int) -> int:
    """Enough problems for efficient matrix products, in arrays of at most BLOCK_CELLS."""
    return max(4, min(128, BLOCK_CELLS // max(n, p)))


def blocks(total: int, size: int) -> list[slice]:
    """Cut range(total) into runs of `size`; the last may be shorter."""
    return [slice(first, min(first + size, total)) for first in range(0, total, size)]


def in_threads[T](
    work: Callable[[T], None], tasks: Sequence[T], n_jobs: int | None
) -> Iterator[None]:
    """Do each task, and yield as each is finished, in order."""
    if n_jobs is not None and (not isinstance(n_jobs, numbers.Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None, a positive number or -1 for all, not {n_jobs!r}.")
    if n_jobs in (None, 1) or len(tasks) < 2:
        yield from map(work, tasks)
        return
    pool = ThreadPoolExecutor(effective_n_jobs(n_jobs))
    try:
        yield from pool.map(work, tasks)
    finally:  # after Ctrl-C, start nothing more and wait for nothing
        pool.shutdown(wait=False, cancel_futures=True)


def run_blocks(
    work: Callable[[slice], None], total: int, size: int, n_jobs: int | None, label: str | None
) -> None:
    """Call `work` on each block of range(total). With a label, long runs show a bar."""
    silent: dict[str, Any] = {} if label else {"disable": True}  # else TQDM_DISABLE decides
    with one_blas_thread(), tqdm(total=total, desc=label, delay=3, leave=False, **silent) as bar:
        for _ in in_threads(work, blocks(total, size), n_jobs):
            bar.update(min(size, total - bar.n))
