"""Many independent runs, on all cores or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any


def run_all(
    work: Callable[..., Any], tasks: Sequence[tuple[Any, ...]], n_jobs: int | None
) -> Iterator[Any]:
    """``work(*task)`` for each task, in order, each as soon as it is ready.

    Without ``n_jobs``, an enclosing ``joblib.parallel_config`` decides, or else all cores are used.
    """
    if n_jobs is not None and (
        isinstance(n_jobs, bool) or not isinstance(n_jobs, int) or not n_jobs
    ):
        raise ValueError(f"n_jobs must be a number of processes, or -1 for all, not {n_jobs!r}.")
    if n_jobs == 1 or len(tasks) == 1:
        return (work(*task) for task in tasks)
    import joblib

    workers = n_jobs or joblib.parallel.get_active_backend()[1] or -1
    if isinstance(joblib.parallel.get_active_backend()[0], joblib.parallel.LokyBackend):
        workers = min(joblib.effective_n_jobs(workers), len(tasks))
    # No memory maps: for a read-only array, every kernel would be compiled a second time.
    parallel = joblib.Parallel(workers, return_as="generator", max_nbytes=None)
    return parallel(joblib.delayed(work)(*task) for task in tasks)
