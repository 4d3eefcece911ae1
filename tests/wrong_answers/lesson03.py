WRONG = {
    "03.1": (lambda x, w: ((x[:, None] - w) ** 2).sum(axis=2).argmin(axis=0), "the other axis"),
    "03.2": (lambda points: points.mean(), "axis=0"),
}
