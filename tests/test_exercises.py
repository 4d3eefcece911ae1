"""Writing one rule, the quiz, and algorithms in plain Python."""

import math

import numpy as np
import pytest
from cases import blobs
from cases.custom import Leader
from scipy.cluster.hierarchy import linkage

import gngteach as gt
from gngteach.algorithms.catalog import algorithms

# Each is written otherwise than the package writes it.
RIGHT = {
    "move_winner": lambda w, x, rate: (1 - rate) * w + rate * x,
    "move_neighbor": lambda w, x, rate: list(x - (1 - rate) * (x - w)),
    "add_error": lambda error, w, x: error + np.linalg.norm(x - w) ** 2,
    "decay_errors": lambda errors, factor: np.multiply(errors, factor, out=errors),
    "move_center": lambda points: sum(points) / len(points),
    "move_units": lambda w, x, rate, h: w - ((w - x).T * h * rate).T,
    "SelfOrganizingMap.neighborhood": lambda d, sigma: np.exp(-0.5 * (d / sigma) ** 2),
    "NeuralGas.neighborhood": lambda ranks, sigma: np.exp(-1 / sigma) ** ranks,
}
NAMES = "GrowingNeuralGas KMeans SelfOrganizingMap CompetitiveLearning NeuralGas GrowingGrid"


@pytest.mark.parametrize("name", NAMES.split())
def test_right_rules_pass_and_run_and_known_slips_are_named(name):
    algorithm = getattr(gt, name)(blobs())
    assert gt.rules(algorithm)
    for rule in gt.rules(algorithm):
        right = RIGHT.get(rule.name) or RIGHT[f"{name}.{rule.name}"]
        assert gt.check_rule(algorithm, right, rule.name, 120)
        mine = gt.with_rule(algorithm, right, rule.name).run(120)
        expected = algorithm.fork().run(120).state.prototypes
        np.testing.assert_allclose(mine.state.prototypes, expected, atol=1e-4)
        for advice, slip in rule.slips.items():
            assert advice in gt.check_rule(algorithm, slip, rule.name).message


def test_gradient_descent_is_a_rule_of_the_perceptron():
    perceptron = gt.Perceptron(gt.datasets.scene()[0])
    assert gt.check_rule(perceptron, lambda w, g, rate: w - g * rate, "descend", 50)
    assert "climbs" in gt.check_rule(perceptron, lambda w, g, rate: w + g * rate, "descend").message


def ward_update(ac, bc, ab, a, b, c):
    return (((a + c) * ac**2 + (b + c) * bc**2 - c * ab**2) / (a + b + c)) ** 0.5


def ward_height(a, b, parent):
    gap = math.dist(a.mean(axis=0), b.mean(axis=0))
    return min(parent, gap * (2 / (1 / len(a) + 1 / len(b))) ** 0.5)


def extent(points, center):
    ordered = sorted(math.dist(point, center) for point in points)
    return ordered[0] + ordered[-1]


def small_scene():
    return gt.datasets.scene()[0][::4, ::4]


MEASURING = {
    "Agglomerative": (blobs, ward_update),
    "Divisive": (blobs, ward_height),
    "SplitMerge": (blobs, extent),
    "RegionGrowing": (small_scene, math.dist),
}


@pytest.mark.parametrize("name", MEASURING)
def test_a_right_distance_gives_the_real_run_and_slips_are_named(name):
    data, right = MEASURING[name]
    algorithm = getattr(gt, name)(data())
    (rule,) = gt.rules(algorithm)
    assert gt.check_rule(algorithm, right, rule.name)
    mine = gt.with_rule(algorithm, right, rule.name)
    for iteration in (115, 60):
        expected = algorithm.fork().seek(iteration).state.labels
        np.testing.assert_array_equal(mine.seek(iteration).state.labels, expected)
    for advice, slip in rule.slips.items():
        assert advice in gt.check_rule(algorithm, slip, rule.name).message
    with pytest.raises(Exception, match="cannot be negative"):
        gt.with_rule(algorithm, lambda *given: -right(*given), rule.name).run(10)


def test_a_linkage_of_your_own_builds_its_own_tree():
    def merged_distances(ac, bc, ab, a, b, c):  # Centroid linkage, whose heights can fall.
        return ((a * ac**2 + b * bc**2) / (a + b) - a * b * ab**2 / (a + b) ** 2) ** 0.5

    ward = gt.Agglomerative(blobs())
    ward.linkage_matrix()
    mine, expected = gt.with_rule(ward, merged_distances), linkage(blobs(), "centroid")
    np.testing.assert_allclose(mine.linkage_matrix(), expected)
    np.testing.assert_allclose(mine.seek(80).seek(10).run().state.merges, expected)
    assert gt.Player(mine).error is None


def test_a_color_distance_of_your_own_decides_who_joins():
    growing = gt.RegionGrowing([[[0, 0, 0], [0, 0, 255], [255, 0, 255]]], start=(0, 0))
    by_red = gt.with_rule(growing, lambda v, other: abs(v[0] - other[0]), "color_distance")
    assert by_red.run().state.labels.tolist() == [[1, 1, 0]]


def test_the_first_departure_is_reported_with_its_numbers():
    uses = []

    def move_winner(w, x, rate):
        uses.append(x)
        return w + rate * (x - w) + (len(uses) >= 17)

    message = gt.check_rule(gt.GrowingNeuralGas(blobs()), move_winner).message
    assert all(words in message for words in ("iteration 17,", "rate = 0.2", "expected", "got"))


def test_a_broadcasting_error_is_told_the_shapes():
    som = gt.SelfOrganizingMap(blobs())
    message = gt.check_rule(som, lambda w, x, rate, h: w + h * (x - w), "move_units").message
    assert "shape (100, 2), an array of shape (2,)" in message


def test_a_rule_of_the_wrong_form_leaves_the_run_sound():
    mine = gt.with_rule(gt.GrowingNeuralGas(blobs()), lambda w, x, rate: 1.0, "move_winner")
    with pytest.raises(Exception, match="move_winner must return the new w"):
        mine.run(5)
    assert mine.iteration == 0 and (mine.state.prototypes != 1).all()
    with pytest.raises(ValueError, match=r"Its rules are:\n  move_winner\(w, x, rate\)"):
        gt.with_rule(mine, print)


@pytest.mark.parametrize("name", algorithms())
def test_a_quiz_tells_right_from_wrong(name):
    image = gt.datasets.scene()[0]
    others = {"Perceptron": image, "RegionGrowing": image}
    data = gt.region_graph(gt.datasets.photo()) if name == "RegionMerging" else others.get(name)
    algorithm = getattr(gt, name)(blobs(30) if data is None else data)
    quiz = gt.Quiz(algorithm)
    for turn in range(12):
        question = quiz.question
        assert question.correct and {*question.correct} <= {*question.options}
        wrong = [option for option in question.options if option not in question.correct]
        choice = wrong[0] if turn % 2 and wrong else question.correct[0]
        next(x for x in quiz.answers.children if x.description == choice).click()
        assert quiz.feedback.value.startswith("No." if choice in wrong else "Right.")
        for unit in (word for word in question.correct[0].split() if word.isdigit()):
            assert len(question.correct) > 1 or unit in quiz.algorithm.state.explanation
        quiz.answers.children[-2].click()
        assert quiz.error is None
    assert (quiz.asked, algorithm.iteration) == (12, 0)
    assert 6 <= quiz.right < 12


def test_a_quiz_keeps_its_verdict_on_a_resize_and_asks_anew_after_an_edit():
    quiz = gt.Quiz(gt.KMeans(blobs(), init="random"))
    stale, view = quiz.question, quiz.player.view
    start = view.spot_of(view.panels[0], tuple(quiz.algorithm.state.prototypes[0]))
    quiz.player._hear({"kind": "drag", "start": start, "end": (0.2, 0.2), "done": True})
    assert quiz.algorithm.actions and quiz.question is not stale
    quiz.answer(quiz.question.correct[0])
    quiz.player._hear({"kind": "display", "width": 700, "dark": True})
    assert quiz.feedback.value.startswith("Right.")


def test_a_subclass_can_change_a_default_and_add_a_line():
    class Brief(Leader):
        radius = 0.5

        @gt.line("Stop")
        def end(self):
            self.stop()

    brief = Brief(blobs()).run()
    assert (brief.radius, brief.iteration, len(brief.lines)) == (0.5, 1, 4)


def test_a_subclass_can_extend_setup_and_a_line_with_super():
    class Counting(Leader):
        def setup(self):
            super().setup()
            self.picks = 0

        def pick(self):
            super().pick()
            self.picks += 1

    counting = Counting(blobs()).run(30)
    assert [line.text for line in counting.lines] == [line.text for line in Leader.lines]
    assert counting.state.picks == 30
    assert counting.hits().tolist() == Leader(blobs()).run(30).hits().tolist()


def test_a_custom_algorithm_is_told_what_it_did_wrong(tmp_path):
    class Faulty(gt.CustomAlgorithm):
        def setup(self):
            self.shelf = [np.zeros(2)]

        @gt.line("Count")
        def count(self):
            self.total += 1

    with pytest.raises(AttributeError, match=r"self\.total has no value yet"):
        Faulty(blobs()).step()
    with pytest.raises(TypeError, match="shelf cannot be saved"):
        Faulty(blobs()).save(tmp_path / "run.npz")
