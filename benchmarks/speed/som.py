"""The SOM: the same grid, data and number of signals or epochs, from construction to weights."""

import contextlib
import io

import numbasom
import numpy as np
from minisom import MiniSom

import gngteach as gt

from . import Job


def online(shape, points, signals):
    def with_numbasom():
        with contextlib.redirect_stdout(io.StringIO()):
            numbasom.SOM(shape).train(points, signals)

    return Job(
        f"Online SOM, {shape[0]} x {shape[1]}, {points.shape[1]} features, {signals:,} signals",
        lambda: gt.SelfOrganizingMap(points, shape=shape, iterations=signals).run().state,
        {"numbasom": with_numbasom},
        target=2,
    )


def epoch(shape, points):
    def with_minisom():
        som = MiniSom(*shape, points.shape[1], sigma=max(shape) / 2, random_seed=0)
        som.train_batch_offline(points, 1)

    return Job(
        f"Batch SOM epoch, {shape[0]} x {shape[1]}, {len(points):,} pixels",
        lambda: gt.SelfOrganizingMap(points, shape=shape, batch=True, iterations=1).run().state,
        {"MiniSom": with_minisom},
        target=50,
    )


def jobs():
    pixels = gt.datasets.photo("chelsea")[::2, ::2].reshape(-1, 3) / 255
    yield online((10, 10), pixels, 10_000)
    yield online((10, 10), pixels, 100_000)
    yield online((30, 30), pixels, 50_000)
    yield online((10, 10), np.random.default_rng(0).random((657, 102)), 20_000)
    yield epoch((10, 10), pixels)
    yield epoch((30, 30), pixels)
