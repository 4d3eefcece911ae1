import socket

import numpy as np
import pytest
from scipy.io import savemat
from skimage.measure import label
from sklearn.cluster import KMeans

import gngteach as gt
from gngteach import datasets
from gngteach.images import write_image


@pytest.mark.parametrize("name", datasets.DISTRIBUTIONS)
def test_points_are_seeded_and_in_the_unit_cube(name):
    cloud, parts = datasets.labeled_points(name, 301, seed=3)
    frames = cloud.frames if isinstance(cloud, gt.Drift) else cloud[None]
    assert frames.shape[1] == len(parts) == 301 and frames.min() >= 0 and frames.max() <= 1
    assert np.array_equal(cloud, datasets.points(name, 301, seed=3))
    assert not np.array_equal(cloud, datasets.points(name, 301, seed=4))
    assert len(np.asarray(datasets.points(name, 1))) == 1
    if isinstance(cloud, gt.Drift):
        assert np.abs(frames[len(frames) // 2] - frames[0]).max() > 0.25


@pytest.mark.parametrize("name", ["blobs", "rings", "moons", "spirals", "uneven", "stripes"])
def test_k_means_fails_where_it_is_meant_to(name):
    cloud, parts = datasets.labeled_points(name)
    found = KMeans(parts.max() + 1, n_init=5, random_state=0).fit_predict(cloud)
    assert (gt.metrics.adjusted_rand_index(found, parts) > 0.7) == (name == "blobs")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="'spiral'"):
        datasets.points("spirl")
    with pytest.raises(ValueError, match="'coffee'"):
        datasets.photo("brain")


@pytest.mark.parametrize(("bands", "size"), [(1, 16), (2, 64), (3, (40, 90)), (4, 64), (6, 64)])
def test_a_scene_has_five_connected_regions_of_distinct_colors(bands, size):
    for seed in range(10):
        image, truth = datasets.scene(seed, noise=0, size=size, bands=bands)
        assert gt.read_image(image).shape == (*truth.shape, bands)
        assert label(truth + 1).max() == 5
        colors = np.unique(image.reshape(-1, bands), axis=0, return_inverse=True)[1]
        assert gt.metrics.covering(colors.reshape(truth.shape), truth) == 1


def test_noise_and_impulses_have_the_stated_amounts():
    clean, noisy, spotted = (
        datasets.scene(**options)[0].astype(int)
        for options in ({"noise": 0}, {"noise": 6}, {"noise": 6, "impulses": 0.05})
    )
    assert (noisy - clean).std() == pytest.approx(6, abs=0.1)
    change = np.abs(spotted - noisy)
    assert change.any(axis=2).mean() == pytest.approx(0.05, abs=0.01)
    assert change[change > 0].min() >= 64


def test_a_mosaic_differs_only_in_texture():
    image, truth = datasets.mosaic(seed=2, size=(200, 300))
    assert [image[truth == k].mean() for k in range(3)] == pytest.approx([128] * 3, abs=1)
    assert np.bincount(truth.ravel()).min() > truth.size / 6


def test_samples_load_offline_and_carry_their_licenses(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    assert all(datasets.photo(name).ndim == 3 for name in datasets.PHOTOS)
    assert datasets.landsat().shape == (352, 349, len(datasets.LANDSAT_BANDS))
    image, tissues = datasets.mri()
    brightness = [image[tissues == k].mean() for k in range(len(datasets.TISSUES))]
    assert brightness == sorted(brightness)
    assert len(list(datasets.signs_folder().rglob("*.png"))) == 120
    for name in ("landsat", "mri", "signs"):
        assert (datasets.signs_folder().parent / name / "LICENSE").is_file()


def test_a_bsds_folder_is_read_from_any_level(tmp_path):
    data = tmp_path / "BSR/BSDS500/data"
    image, truth = datasets.scene(size=(20, 30))
    for kind in ("images", "groundTruth"):
        (data / kind / "val").mkdir(parents=True)
    write_image(data / "images/val/12.jpg", image)
    people = np.array([{"Segmentation": truth + 1}, {"Segmentation": truth * 0 + 1}], object)
    savemat(data / "groundTruth/val/12.mat", {"groundTruth": people})
    for folder in (tmp_path, data.parent, data):
        [(name, photo, truths)] = datasets.bsds500(folder, "val")[:5]
        assert (name, photo.shape, len(truths)) == ("12", image.shape, 2)
        assert np.array_equal(truths[0], truth)
    with pytest.raises(FileNotFoundError, match="images/test"):
        datasets.bsds500(tmp_path, "test")
