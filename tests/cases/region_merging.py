from functools import cache

import numpy as np

import gngteach as gt


@cache
def graph(bands, gap):
    image = gt.datasets.scene(1, size=(36, 48), bands=bands)[0]
    if gap:
        image = np.ma.masked_array(image)
        image[:, 22:26] = np.ma.masked
    return gt.region_graph(image, max_units=30)


CASES = {
    "region-merging": lambda seed: gt.RegionMerging(graph(3, False), seed),
    "region-merging-gap": lambda seed: gt.RegionMerging(
        graph(1, True), seed, rule={"colors": 1, "small_area": 1}, n_regions=1
    ),
}
