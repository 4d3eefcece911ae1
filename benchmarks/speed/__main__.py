"""Print the speed table: ``python -m benchmarks.speed [MODULE ...]``."""

import importlib
import os
import pkgutil
import sys
import time
from pathlib import Path

os.environ |= {f"{x}_NUM_THREADS": "1" for x in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
os.environ |= {"OPENCV_FOR_THREADS_NUM": "1", "TQDM_DISABLE": "1"}


def seconds(work):
    """The best of up to nine timings after one to warm up. Slow work is timed fewer times."""
    times = []
    while len(times) < 10 and (len(times) < 2 or sum(times[1:]) < 1.5):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def duration(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def row(job):
    ours = seconds(job.ours)
    if not job.peers:
        target = f"{duration(job.target)}, {verdict(ours <= job.target)}" if job.target else ""
        return job.name, duration(ours), "", "", target
    peer, name = min((seconds(work), name) for name, work in job.peers.items())
    target = f"{job.target:g}x, {verdict(peer / ours >= job.target)}" if job.target else ""
    return job.name, duration(ours), f"{name}, {duration(peer)}", f"{peer / ours:.1f}x", target


def verdict(met):
    return "met" if met else "**missed**"


found = [module.name for module in pkgutil.iter_modules([Path(__file__).parent])]
print("| Job | gngteach | Fastest peer | Ratio | Target |\n|---|---|---|---|---|")
for module in sys.argv[1:] or [name for name in found if not name.startswith("_")]:
    for job in importlib.import_module(f"benchmarks.speed.{module}").jobs():
        print("|", " | ".join(row(job)), "|", flush=True)
