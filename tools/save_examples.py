"""Save a run of each test case that has none yet in ``tests/saved``, for later releases to open.

Beside each goes what it showed when it was saved. Existing files are never replaced.
"""

import sys
from pathlib import Path

import numpy as np

TESTS = Path(__file__).parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from cases import one_case_each  # noqa: E402

from gngteach.algorithms.saving import VERSION  # noqa: E402

folder = TESTS / "saved" / f"runs-{VERSION}"
folder.mkdir(parents=True, exist_ok=True)
cases = one_case_each()
for name, make in (cases | {"KMeans-grown": cases["KMeans"]}).items():
    if not (path := folder / f"{name}.npz").exists():
        run = make(0).step()
        if hasattr(run, "move_unit"):
            run.move_unit(0, run.points[3])
        if name.endswith("-grown"):
            run.add_points(run.points[:5] + 0.5).step().back()  # That leaves a checkpoint ahead.
        run.step().substep().save(path)
        shown = {k: v for k, v in vars(run.state).items() if isinstance(v, np.ndarray | int)}
        np.savez_compressed(folder / f"{name}.state.npz", **shown)
