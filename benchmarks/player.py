"""The player in JupyterLab and Chromium.

python -m benchmarks.player [frames [SUBJECT ...] | kernel | start]
"""

import gc
import io
import statistics
import sys
import tempfile
import time

import networkx as nx
import numpy as np
from matplotlib.figure import Figure

import gngteach as gt
from tests.lab import command, jupyter_lab, press

from .slow_link import slow_link

SETUP = "import gngteach as gt\nfrom gngteach.datasets import photo, points, scene\n"
SUBJECTS = {
    "GrowingNeuralGas": "gt.GrowingNeuralGas(points('rings'))",
    "GNG on a photo": "gt.segment(photo(), method='gng')",
    "Two GNGs": "*(gt.GrowingNeuralGas(points('rings'), max_age=age) for age in (5, 50))",
    "KMeans": "gt.KMeans(points('square'), n_clusters=8, init='random')",
    "SelfOrganizingMap": "gt.SelfOrganizingMap(points('square'))",
    "SplitMerge": "gt.SplitMerge(points('blobs'))",
    "Agglomerative": "gt.Agglomerative(points('blobs', 300))",
    "Divisive": "gt.Divisive(points('blobs', 300))",
    "CompetitiveLearning": "gt.CompetitiveLearning(points('rings'))",
    "NeuralGas": "gt.NeuralGas(points('rings'))",
    "GrowingGrid": "gt.GrowingGrid(points('square'))",
    "Perceptron": "gt.Perceptron(scene()[0])",
    "RegionGrowing": "gt.RegionGrowing(scene()[0])",
    "RegionMerging": "gt.RegionMerging(gt.region_graph(photo()))",
    "KMeans on a photo": "gt.segment(photo(), method='kmeans', n_segments=4)",
    "SOM on Landsat": "gt.satellite.classify(gt.datasets.landsat(), n_classes=3)",
    "Two regions in a photo": "*(gt.RegionGrowing(photo()[::2, ::2], seed) for seed in (0, 1))",
    "Map of signs": "gt.ImageDatabase.from_folder(gt.datasets.signs_folder()).map()",
}
# A run that ends is played again, and at a speed that gives every frame something new.
LOOPING = """
player = gt.Player({})
player.transport.speed.index = max(player.transport.speed.index, 6)
player.step()
player.on_rest = lambda: player.runs.finished and (player.runs.seek(0), player.play())
player"""
COUNT_FRAMES = """(seconds) => new Promise((done) => {
    let frames = 0;
    const canvas = document.querySelector(".gng-app canvas");
    new MutationObserver((changes) => frames += changes.length)
        .observe(canvas, { attributeFilter: ["data-serial"] });
    setTimeout(() => done(frames / seconds), seconds * 1000);
})"""
# From a click on Pause to the last frame that it brings.
TIME_TO_REST = """(act) => new Promise((done) => {
    const canvas = document.querySelector(".gng-app canvas"), started = performance.now();
    let last = started;
    new MutationObserver(() => last = performance.now())
        .observe(canvas, { attributeFilter: ["data-serial"] });
    eval(act);
    setTimeout(() => done(last - started), 900);
})"""
PAUSE = "[...document.querySelectorAll('button')].find((x) => x.innerText === 'Pause').click()"
FIRST_FRAME = ".gng-app canvas[data-serial]"


def played(lab, subject):
    with lab.notebook(SETUP + LOOPING.format(subject)) as page:
        page.wait_for_selector(FIRST_FRAME)
        press(page.locator(".gng-app"), "Play")
        page.wait_for_timeout(1000)
        return f"{page.evaluate(COUNT_FRAMES, 4):.0f}", f"{page.evaluate(TIME_TO_REST, PAUSE):.0f}"


def frames(*names):
    print("| Player | Frames/s | Pause, ms | Frames/s at 100 ms | Pause, ms |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder, jupyter_lab(folder) as lab:
        ports = lab.port, slow_link(lab.port, 0.1)
        for name in names or SUBJECTS:
            row = [name]
            for lab.port in ports:
                row += played(lab, SUBJECTS[name])
            print("|", " | ".join(row), "|", flush=True)


def milliseconds(work, values):
    times = []
    for value in values:
        started = time.perf_counter()
        work(value)
        times.append(1000 * (time.perf_counter() - started))
    return times


def kernel():
    """The same network and curve, by the player and by a new figure for each frame."""
    points = gt.datasets.points("rings", 2000)
    gng = gt.GrowingNeuralGas(points, max_units=100, iterations=100_000).run(11_000)
    player = gt.Player(gng)

    def usual_frame(_):
        graph, figure = gng.run(30).graph(), Figure(figsize=(5.8, 3.8))
        left, right = figure.subplots(1, 2)
        left.scatter(*points.T, s=4)
        nx.draw(graph, dict(graph.nodes(data="pos")), left, node_size=20)
        right.plot(gng.curves["iteration"], gng.curves["squared error"])
        figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")  # as a notebook does

    def our_frame(_):
        gng.run(30)
        player.refresh(moving=True)

    ours, usual = (statistics.median(milliseconds(x, range(60))) for x in (our_frame, usual_frame))
    print(f"A frame: {ours:.1f} ms, against {usual:.0f} ms with nx.draw ({usual / ours:.0f}x)")
    stops = np.random.default_rng(0).integers(0, 100_000, 40).tolist()
    learners = gt.GrowingNeuralGas, gt.SelfOrganizingMap, gt.CompetitiveLearning, gt.NeuralGas
    runs = [cls(points, iterations=100_000) for cls in (*learners, gt.GrowingGrid)]
    runs += [gt.Perceptron(gt.datasets.scene()[0], iterations=100_000)]
    runs += [gt.RegionGrowing(gt.datasets.photo())]
    for run in runs:
        player.close()
        gc.collect()  # Otherwise a seek pays for clearing away the figures made above.
        player = gt.Player(run.run(100_000))
        name, seeks = type(run).__name__, milliseconds(player.seek, stops)
        middle, worst = statistics.median(seeks), max(seeks)
        print(f"{name}, a seek in 100,000 iterations: median {middle:.0f} ms, worst {worst:.0f} ms")


def start():
    """In a new kernel, imports included. The first pass compiles, and the second finds the code."""
    for name in ("GrowingNeuralGas", "GNG on a photo"):
        with (
            tempfile.TemporaryDirectory() as top,
            jupyter_lab(top, {"NUMBA_CACHE_DIR": top}) as lab,
        ):
            for state in ("not yet compiled", "compiled"):
                print(f"{name}, {state}: {first_frames(lab, SUBJECTS[name])}", flush=True)


def first_frames(lab, subject):
    with lab.notebook(f"{SETUP}gt.Player({subject})", run=False) as page:
        started = time.perf_counter()
        command(page, "notebook:run-all-cells")
        page.wait_for_selector(FIRST_FRAME)
        shown = time.perf_counter()
        press(page.locator(".gng-app"), "Step")
        page.wait_for_function("/n 1$/.test(document.querySelector('.gng-readout').innerText)")
        return (
            f"first frame {shown - started:.1f} s, first step {time.perf_counter() - shown:.1f} s"
        )


if __name__ == "__main__":
    parts = {"frames": frames, "kernel": kernel, "start": start}
    for part in sys.argv[1:2] or parts:
        parts[part](*sys.argv[2:])
