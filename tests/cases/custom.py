import numpy as np

import gngteach as gt

from . import blobs


class Leader(gt.CustomAlgorithm):
    radius = gt.slider(2.0, 0.1, 5.0, "How far a unit reaches.")
    iterations = 60
    curve_names = ("distance",)
    event_names = ("insert",)

    def setup(self):
        self.prototypes, self.edges, self.wins = self.points[:1], set(), {0: 0}
        self.signal = self.winner = None

    @gt.line("Draw a signal x")
    def pick(self):
        self.signal = self.points[self.random.integers(len(self.points))]

    @gt.line("Find the nearest unit")
    def compete(self):
        distances = np.linalg.norm(self.prototypes - self.signal, axis=1)
        self.winner, self.distance = distances.argmin(), distances.min()
        self.wins[int(self.winner)] = self.wins.get(self.winner, 0) + 1
        return f"Unit {self.winner} wins."

    @gt.line("If it is too far, put a unit on x")
    def grow(self):
        if self.distance > self.radius:
            self.edges.add((self.winner, len(self.prototypes)))
            self.prototypes = np.vstack([self.prototypes, self.signal])
            self.report("insert")


class Walk(gt.CustomAlgorithm):
    def setup(self):
        self.path = [(5.0, 5.0)]

    @gt.line("Take a step")
    def stroll(self):
        self.path.append(tuple(self.random.normal(self.path[-1])))
        if self.iteration == 9:
            self.stop()

    def draw(self, axes):
        axes.plot(*np.transpose(self.path))


CASES = {
    "custom-leader": lambda seed: Leader(blobs(), seed),
    "custom-walk": lambda seed: Walk(blobs(), seed),
}
