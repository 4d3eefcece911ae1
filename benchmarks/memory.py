"""A kernel's memory over a long day of teaching: ``python -m benchmarks.memory``."""

import psutil
from jupyter_client.manager import run_kernel

CELL = """
import gngteach as gt
player = gt.Player(gt.GrowingNeuralGas(gt.datasets.points("rings")).run(1000))
player"""
PLAY = """
for _ in range(1000):
    player.runs.seek(player.runs.iteration + 3333)
    player.refresh(moving=True)"""

with run_kernel() as kernel:

    def megabytes_after(code, times):
        for _ in range(times):
            reply = kernel.execute_interactive(code, output_hook=lambda message: None)
            assert reply["content"]["status"] == "ok", reply["content"]
        asked = {"pid": "__import__('os').getpid()"}
        reply = kernel.execute_interactive("import gc; gc.collect();", user_expressions=asked)
        pid = int(reply["content"]["user_expressions"]["pid"]["data"]["text/plain"])
        return f"{psutil.Process(pid).memory_info().rss / 1e6:.0f}"

    print(
        "MB after each 25 runs of a player's cell:", *(megabytes_after(CELL, 25) for _ in range(4))
    )
    print(
        "MB after each 1,000 frames of 3,333 iterations:",
        *(megabytes_after(PLAY, 1) for _ in range(4)),
    )
