"""Gaussian maximum likelihood, the conventional classifier of remote sensing."""

import numpy as np

# Added to every variance, so that a flat class or a repeated band can be inverted. For bands
# from 0 to 1, it is about the variance of rounding to 8 bits.
RIDGE = 1e-6


class GaussianClassifier:
    """One Gaussian for each class of some (samples, bands) points.

    With ``priors``, a class is favored by its share of those points.
    """

    def __init__(self, points: np.ndarray, classes: np.ndarray, priors: bool = False) -> None:
        self.classes, counts = np.unique(classes, return_counts=True)
        members = [points[classes == kind].astype(float) for kind in self.classes]
        ridge = RIDGE * np.eye(points.shape[1])
        self.means = np.array([x.mean(axis=0) for x in members])
        self.covariances = np.array([np.cov(x.T, bias=True) + ridge for x in members])
        self.log_priors = np.log(counts / counts.sum()) * priors

    def scores(self, points: np.ndarray) -> np.ndarray:
        """(classes, samples): −½ log det Σ − ½ (x − μ)ᵀ Σ⁻¹ (x − μ), plus the log of the prior."""
        whitening = np.linalg.inv(np.linalg.cholesky(self.covariances))
        whitened = whitening @ (points.T - self.means[..., None])
        distances = np.einsum("kbn,kbn->kn", whitened, whitened)
        spreads = np.linalg.slogdet(self.covariances).logabsdet
        return (self.log_priors - spreads / 2)[:, None] - distances / 2

    def predict(self, points: np.ndarray) -> np.ndarray:
        """The class under which each point is most likely."""
        return self.classes[self.scores(points).argmax(axis=0)]
