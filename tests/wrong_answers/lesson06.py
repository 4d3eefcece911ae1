from scipy.spatial.distance import cdist

WRONG = {
    "06.1": (lambda w, x: cdist([x], w)[0].argsort(), "its place in that list"),
    "06.2": (lambda w, points: cdist(w, w).argsort(axis=1)[:, :2], "Every point makes an edge"),
}
