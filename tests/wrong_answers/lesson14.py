import numpy as np

import gngteach as gt


class FixedSeed(gt.CustomAlgorithm):
    @gt.line("Draw a signal")
    def pick(self):
        self.signal = np.random.default_rng(0).choice(self.points)


class LateCount(gt.CustomAlgorithm):
    def setup(self):
        self.prototypes, self.count, self.winner = self.points[:1], 1, 0

    @gt.line("Move")
    def move(self):
        self.signal = self.random.choice(self.points)
        self.prototypes += (self.signal - self.prototypes) / self.count
        self.count += 1


WRONG = {"14.1": (FixedSeed, "ignore the seed"), "14.2": (LateCount, "before you divide")}
