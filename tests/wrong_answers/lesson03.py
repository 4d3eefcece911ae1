def assigns_once(points, centers, iterations):
    labels = ((points[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
    return [points[labels == i].mean(axis=0) for i in range(len(centers))]


WRONG = {
    "03.1": (lambda x, w: ((x[:, None] - w) ** 2).sum(axis=2).argmin(axis=0), "the other axis"),
    "03.2": (lambda points: points.mean(), "axis=0"),
    "03.3": (assigns_once, "Assign the points again"),
}
