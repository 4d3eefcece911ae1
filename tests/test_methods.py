"""What every method of ``segment`` promises."""

import csv
import os
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from PIL import Image

import gngteach as gt
from gngteach.images import ImageWarning
from gngteach.metrics import adjusted_rand_index
from gngteach.segmentation.method import method_named, method_names

every_method = pytest.mark.parametrize("method", method_names())
COUNTING = [name for name in method_names() if "n_segments" in method_named(name).parameters]
Y, X = np.mgrid[:72, :96]
LAYOUTS = {
    "halves": X // 48,
    "stripes": X // 32,
    "quarters": X // 48 + 2 * (Y // 36),
    "disk": (np.hypot(X - 50, Y - 30) < 22) * 1,
}
COLORS = np.array([(200, 50, 40), (40, 170, 70), (50, 60, 210), (230, 220, 90)])


def noisy(truth, bands=3, noise=8, seed=0):
    grays = np.linspace(40, 215, truth.max() + 1)[:, None]
    colors = {1: grays, 3: COLORS, 5: np.hstack([COLORS, COLORS[::-1, :2]])}[bands]
    grain = np.random.default_rng(seed).normal(0, noise, (*truth.shape, bands))
    return (colors[truth] + grain).clip(0, 255).astype(np.uint8)


def assert_sound(result, shape):
    labels = result.labels
    assert labels.shape == shape
    assert labels.dtype == np.int32
    assert np.array_equal(np.unique(labels[labels != -1]), np.arange(result.n_segments))
    assert 0 <= result.mse <= 0.25


def test_there_are_eight_methods_and_the_default_comes_first():
    others = "gng kmeans lda-kmeans perceptron som som-kmeans split-merge"
    assert list(gt.methods()) == ["gng-merge", *others.split()]
    assert gt.segment(np.zeros((2, 2))).method == "gng-merge"


def test_parameters_of_one_name_have_one_type():
    kinds = {}
    for method in gt.methods().values():
        for name, parameter in method.parameters.items():
            kind = parameter.whole, parameter.kind is bool, parameter.choices
            assert kinds.setdefault(name, kind) == kind, name


@every_method
@pytest.mark.parametrize("bands", [1, 3, 5])
@pytest.mark.parametrize("layout", [*LAYOUTS, "shapes"])
def test_defaults_separate_a_noisy_scene(method, layout, bands):
    if layout == "shapes":
        image, truth = gt.datasets.scene(bands, noise=6, size=96, bands=bands)
    else:
        image, truth = noisy(LAYOUTS[layout], bands, seed=bands), LAYOUTS[layout]
    result = gt.segment(image, method)
    assert_sound(result, truth.shape)
    assert adjusted_rand_index(result.labels, truth) > 0.9


@every_method
def test_defaults_see_through_impulses(method):
    image, truth = gt.datasets.scene(1, impulses=0.03, size=96)
    assert adjusted_rand_index(gt.segment(image, method).labels, truth) > 0.9


@every_method
@pytest.mark.parametrize("shape", [(1, 1), (1, 1, 3), (1, 50, 3), (40, 1), (24, 30, 5)])
def test_a_flat_image_is_one_segment(method, shape):
    result = gt.segment(np.full(shape, 90, np.uint8), method)
    assert_sound(result, shape[:2])
    assert (result.n_segments, result.mse) == (1, pytest.approx(0))
    assert (result.picture() == 90).all()


@every_method
@pytest.mark.parametrize("truth", [LAYOUTS["halves"][:1], LAYOUTS["halves"], LAYOUTS["disk"]])
def test_two_colors_are_two_segments(method, truth):
    result = gt.segment(noisy(truth, noise=0), method)
    assert result.n_segments == 2
    assert adjusted_rand_index(result.labels, truth) > 0.98


@pytest.mark.parametrize("method", COUNTING)
@pytest.mark.parametrize("count", [1, 2, 9])
def test_n_segments_is_honored(method, count):
    photo = gt.datasets.photo("coffee")[::4, ::4]
    assert gt.segment(photo, method, n_segments=count).n_segments == count


@pytest.mark.parametrize("method", COUNTING)
@pytest.mark.parametrize("truth", [LAYOUTS["halves"], np.array([[0, 1]])])
def test_more_segments_than_colors_mix_no_colors(method, truth):
    result = gt.segment(noisy(truth, noise=0), method, n_segments=6)
    assert_sound(result, truth.shape)
    assert result.mse < 1e-3


@pytest.mark.parametrize("method", sorted({*method_names()} - {*COUNTING}))
def test_n_segments_is_refused_where_it_cannot_be_honored(method):
    with pytest.raises(ValueError, match=r"cannot aim at a number of segments.*kmeans"):
        gt.segment(np.zeros((4, 4)), method, n_segments=3)
    assert gt.segment(np.zeros((4, 4)), method, n_segments=None).n_segments == 1


@every_method
def test_pixels_without_data_take_no_part(method):
    truth, missing = LAYOUTS["halves"], (Y < 9) | (np.hypot(X - 20, Y - 40) < 9)
    image = noisy(truth)
    results = []
    for hidden in (0, 255):
        image[missing] = hidden
        masked = np.ma.MaskedArray(image, np.dstack([missing] * 3))
        results.append(gt.segment(masked, method))
    results.append(gt.segment(np.where(missing[..., None], np.nan, image), method))
    for result in results:
        assert np.array_equal(result.labels == -1, missing)
        assert np.array_equal(result.labels, results[0].labels)
    assert adjusted_rand_index(result.labels[~missing], truth[~missing]) > 0.9
    assert (result.picture()[missing] == 255).all()


@every_method
def test_one_pixel_with_data_is_enough_and_none_is_an_error(method):
    image = np.full((20, 20), np.nan)
    with pytest.raises(ValueError, match="no data"):
        gt.segment(image, method)
    image[7, 19] = 0.5
    assert np.argwhere(gt.segment(image, method).labels == 0).tolist() == [[7, 19]]


@every_method
def test_container_dtype_and_range_do_not_matter(method, tmp_path):
    image = gt.datasets.photo("chelsea")[::5, ::5].copy()
    Image.fromarray(image).save(tmp_path / "cat.png")
    expected = gt.segment(image, method).labels
    opaque = np.dstack([image, np.full(image.shape[:2], 255, np.uint8)])
    for version in [
        tmp_path / "cat.png",
        Image.fromarray(opaque),
        image * np.uint16(257),
        image * np.uint16(16),
        image / np.float32(255),
        np.asfortranarray(image / 127.5 - 1),
        image * 1000.0,
    ]:
        assert np.array_equal(gt.segment(version, method).labels, expected)


@every_method
def test_sixteen_bit_levels_are_kept_apart(method):
    truth = LAYOUTS["stripes"]
    image = 30_000 + 300 * truth + np.random.default_rng(0).normal(0, 20, truth.shape)
    assert adjusted_rand_index(gt.segment(image.astype(np.uint16), method).labels, truth) > 0.9


@every_method
def test_one_seed_gives_one_result_and_nothing_of_the_callers_changes(method):
    image = gt.datasets.photo("coffee")[::6, ::6].copy()
    before, generator = image.copy(), pickle.dumps(np.random.get_state())  # noqa: NPY002
    first, second = gt.segment(image, method, seed=5), gt.segment(image, method, seed=5)
    assert np.array_equal(first.labels, second.labels)
    assert np.array_equal(image, before)
    assert image.flags.writeable
    assert pickle.dumps(np.random.get_state()) == generator  # noqa: NPY002
    image[:] = 0
    assert np.array_equal(first.picture(), gt.segment(before, method, seed=5).picture())


@every_method
def test_every_stage_can_be_shown_also_after_pickling(method):
    result = gt.segment(noisy(LAYOUTS["stripes"]), method)
    assert result.stages
    copy = pickle.loads(pickle.dumps(result))
    assert np.array_equal(copy.labels, result.labels)
    for stage, twin in zip(result.stages, copy.stages, strict=True):
        assert stage.algorithm.state == twin.algorithm.state
        assert stage.algorithm.iteration > 0
        gt.plot(twin)


@every_method
def test_every_valid_file_segments(method, test_data):
    """Each method takes a share of the files. GNGTEACH_THOROUGH=1 gives each of them all."""
    with open(test_data / "formats" / "index.csv") as file:
        paths = [test_data / "formats" / row["path"] for row in csv.DictReader(file)]
    if not os.environ.get("GNGTEACH_THOROUGH"):
        paths = paths[method_names().index(method) :: len(method_names())]
    for path in paths:
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            warnings.simplefilter("ignore", ImageWarning)
            if path.name == "all-nodata.tif":
                with pytest.raises(ValueError, match="no data"):
                    gt.segment(path, method)
            else:
                assert_sound(gt.segment(path, method), gt.read_image(path).shape[:2])


@pytest.fixture(scope="module")
def large_photo(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "photo.jpg"
    Image.fromarray(gt.datasets.photo("coffee")).resize((4000, 3000)).save(path)
    return path


@every_method
@pytest.mark.skipif(sys.platform != "linux", reason="Peak memory is read from /proc.")
def test_twelve_megapixels_take_under_600_mb(method, large_photo):
    code = (
        "import sys, gngteach as gt\n"
        "result = gt.segment(*sys.argv[1:])\n"
        "assert result.picture().shape == (3000, 4000, 3) and result.n_segments > 1\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    command = [sys.executable, "-c", code, large_photo, method]
    kibibytes = int(subprocess.run(command, capture_output=True, check=True).stdout)
    print(method, kibibytes * 1024 // 10**6, "MB")
    assert kibibytes * 1024 < 600e6
