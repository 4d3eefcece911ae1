"""The exercises of lesson 03, k-means."""

from typing import Any

import numpy as np

from ..algorithms.kmeans import KMeans
from .rule import compare_rule
from .verdict import attempt, brief, expect


def clustering(features: int, n_clusters: int) -> KMeans:
    points = np.random.default_rng(0).random((60, features))
    return KMeans(points, n_clusters=n_clusters, init="random")


def exercise_1(assign: Any) -> str:
    for kmeans in (clustering(2, 3), clustering(3, 5)):
        while not kmeans.finished:
            points, centers = kmeans.points, kmeans.state.prototypes
            offsets = points[:, None] - centers
            squared = (offsets**2).sum(axis=2)
            expect(
                attempt(assign, points, centers),
                kmeans.step().state.labels,
                f"For {len(points)} points and the centers {brief(centers)}",
                {
                    "That gives each center its nearest point. Take argmin along the other axis.": (
                        squared.argmin(axis=0)
                    ),
                    "Those are the farthest centers. Use argmin.": squared.argmax(axis=1),
                    "Square each difference before adding them up.": (
                        np.abs(offsets).sum(axis=2).argmin(axis=1)
                    ),
                    "Those are the distances. argmin gives where they are.": squared.min(axis=1),
                },
            )
    return "Your function gave every point the cluster that k-means gave it, in two whole runs."


def exercise_2(move_center: Any) -> str:
    return compare_rule(clustering(2, 4), move_center, "move_center", 20)


def exercise_3(k_means: Any) -> str:
    for kmeans in (clustering(2, 3), clustering(3, 5)):
        points, start = kmeans.points, kmeans.state.prototypes
        first = kmeans.step().state
        for iterations in (1, 2, 4):
            state = kmeans.seek(iterations).state
            expect(
                attempt(k_means, points, start, iterations),
                state.prototypes,
                f"For iterations = {iterations}, starting from the centers {brief(start)}",
                {
                    "Those are the centers that you were given. Return the moved ones.": start,
                    "Those are the labels. Return the centers.": state.labels,
                    "That is the result of one iteration. Assign the points again each time, to "
                    "the moved centers, and return only after the loop.": first.prototypes,
                },
            )
    return "You have written k-means. Its centers end where those of gt.KMeans do."
