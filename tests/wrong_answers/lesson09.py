from scipy.spatial.distance import pdist


def worst_of_all(centers, spreads):
    return (pdist(spreads[:, None], lambda a, b: a[0] + b[0]) / pdist(centers)).max()


WRONG = {
    "09.1": (worst_of_all, "the worst of each cluster"),
    "09.2": (lambda centers, factor: factor * pdist(centers).mean(), "divides by K²"),
}
