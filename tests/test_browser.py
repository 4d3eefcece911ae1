"""The widgets in real JupyterLab, in Chromium."""

import io
import re
import shutil

import numpy as np
import pytest
from cases import blobs
from lab import PATIENCE, command, iteration, press, use_theme, wait_until_idle
from PIL import Image

import gngteach as gt
from gngteach.course import lessons
from gngteach.views.scene import Scene
from gngteach.views.view import View

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE / 2)

SETUP = f"import gngteach as gt\npoints = {blobs().tolist()}\n"
NETWORK = SETUP + "gng = gt.GrowingNeuralGas(points).run(450)\n"


def at(app, number):
    expect(app.locator(".gng-readout")).to_have_text(f"Iteration {number:,}")


def beyond(app, number):
    while iteration(app) <= number:
        expect(app.locator(".gng-readout")).not_to_have_text(f"Iteration {iteration(app):,}")


def paused(app):
    expect(app.get_by_role("button", name="Play", exact=True)).to_have_class(re.compile("primary"))
    return iteration(app)


def says(app, text):
    expect(app.locator(".gng-words")).to_contain_text(text)


def on_page(app, spot):
    canvas = app.locator("canvas:visible").first
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    return box["x"] + spot[0] * box["width"], box["y"] + spot[1] * box["height"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()


def evaluate(page, expression):
    """The repr of an expression in the notebook's kernel."""
    script = """async (expression) => {
        const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
        const request = { code: "", silent: true, user_expressions: { expression } };
        const reply = await kernel.requestExecute(request).done;
        return reply.content.user_expressions.expression.data["text/plain"];
    }"""
    return page.evaluate(script, expression)


def no_errors(page):
    assert page.locator(".gng-error").all_text_contents() == []
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_lesson_01_plays_pauses_steps_and_scrubs(lab):
    lesson = next(path for path in lessons() if path.name.startswith("01"))
    shutil.copy(lesson, lab.folder)
    with lab.notebook(path=lesson.name, size=(1366, 2400)) as page:
        command(page, "notebook:select-all")
        page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(0)")
        app = page.locator(".gng-app:has(> .gng-stage)").first
        at(app, 0)
        press(app, "Play")
        beyond(app, 100)
        press(app, "Pause")
        stop = paused(app)
        press(app, "Step")
        at(app, stop + 1)
        press(app, "Back")
        at(app, stop)
        box = app.locator(".gng-timeline .noUi-base").bounding_box()
        page.mouse.click(box["x"] + 0.9 * box["width"], box["y"] + box["height"] / 2)
        expect(app.locator(".gng-readout")).not_to_have_text(f"Iteration {stop:,}")
        span = float(app.locator(".gng-timeline [role=slider]").get_attribute("aria-valuemax"))
        assert iteration(app) == pytest.approx(0.9 * span, rel=0.02)
        assert app.bounding_box()["height"] > 400
        no_errors(page)


def test_mouse_keyboard_and_theme(lab):
    twin = gt.GrowingNeuralGas(blobs()).run(450)
    view = View([Scene(twin)])
    with lab.notebook(NETWORK, "gt.Player(gng)", "0") as page:
        app = page.locator(".gng-app")
        at(app, 450)
        box = app.bounding_box()
        assert box["height"] <= 540 and box["x"] + box["width"] <= 1366
        points = twin.state.prototypes[2], (5, 5)
        unit, middle = (on_page(app, view.spot_of(view.panels[0], x)) for x in points)
        page.mouse.click(*unit)
        says(app, "Unit 2 is at")
        drag(page, unit, middle)
        says(app, "You moved unit 2")
        assert evaluate(page, "bool(abs(gng.state.prototypes[2] - 5).max() < 0.1)") == "True"

        for key, number in [("ArrowRight", 451), ("Shift+ArrowRight", 500), ("ArrowLeft", 499)]:
            page.keyboard.press(key)
            at(app, number)
        page.keyboard.press("ArrowDown")
        expect(app.locator("[aria-current=step]")).to_contain_text("Draw a signal")
        assert page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex") == 1
        page.keyboard.press("Space")
        beyond(app, 600)
        page.keyboard.press("Space")
        paused(app)

        use_theme(page, dark=True)
        corner = "document.querySelector('.gng-app canvas').getContext('2d').getImageData(1,1,1,1)"
        page.wait_for_function(f"{corner}.data[0] < 40")
        no_errors(page)


def test_two_players_play_apart_and_stop_when_cleared(lab):
    cells = [f"{x} = gt.Player(gng.fork(), speed=10)\n{x}" for x in "ab"]
    with lab.notebook(NETWORK, *cells, size=(1366, 1600)) as page:
        first, second = page.locator(".gng-app").nth(0), page.locator(".gng-app").nth(1)
        press(first, "Play")
        beyond(first, 452)
        at(second, 450)
        press(second, "Play")
        beyond(second, 452)
        assert evaluate(page, "a.playing, b.playing") == "(True, True)"
        no_errors(page)
        command(page, "notebook:clear-all-cell-outputs")
        for _ in range(60):
            if (playing := evaluate(page, "a.playing, b.playing")) == "(False, False)":
                break
            page.wait_for_timeout(500)
        assert playing == "(False, False)"


def test_an_error_in_a_callback_shows_and_fails_a_test(lab):
    rule = "def move_winner(w, x, rate):\n    return 1 / 0\n"
    with lab.notebook(NETWORK + rule + "gt.Player(gt.with_rule(gng, move_winner))") as page:
        press(page.locator(".gng-app"), "Play")
        expect(page.locator(".gng-error summary")).to_contain_text("ZeroDivisionError")
        assert paused(page.locator(".gng-app")) == 0
        with pytest.raises(AssertionError):
            no_errors(page)


def test_running_a_cell_again_closes_its_old_player(lab):
    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    with lab.notebook(NETWORK + "gt.Player(gng)") as page:
        at(page.locator(".gng-app"), 450)
        first = evaluate(page, count)
        for _ in range(3):
            command(page, "notebook:run-all-cells")
            wait_until_idle(page)
        assert evaluate(page, count) == first
        assert evaluate(page, "[hasattr(x, 'view') for x in Out.values()]") == str(
            [False] * 3 + [True]
        )


def test_drawn_points_are_learned(lab):
    with lab.notebook("import gngteach as gt\nground = gt.Playground()\nground") as page:
        app = page.locator(".gng-app").first
        app.get_by_label("Data", exact=True).first.select_option("draw your own")
        expect(app.get_by_role("button", name="Use these points")).to_be_visible()
        drag(page, on_page(app, (0.2, 0.3)), on_page(app, (0.8, 0.3)))
        press(app, "Use these points")
        press(app, "Step")
        at(app, 1)
        middle = "ground.player.algorithms[0].points.mean(axis=0).round(1).tolist()"
        assert evaluate(page, middle) == "[0.8, 0.7]"
        no_errors(page)


def test_a_stroke_adds_points_that_a_rewind_takes_away(lab):
    with lab.notebook(NETWORK + 'gt.Player(gng, tool="Draw points")') as page:
        app = page.locator(".gng-app")
        at(app, 450)
        drag(page, on_page(app, (0.2, 0.3)), on_page(app, (0.5, 0.3)))
        says(app, "You added")
        assert evaluate(page, "len(gng.actions), len(gng.points) > 200") == "(1, True)"
        press(app, "Back")
        at(app, 449)
        assert evaluate(page, "len(gng.points)") == "120"
        no_errors(page)


def test_one_player_shown_twice_is_one_run_with_all_its_words_in_sight(lab):
    three = "player = gt.Player(gng.run(50), gt.NeuralGas(points), gt.KMeans(points))\nplayer"
    with lab.notebook(NETWORK + three, "player", size=(1366, 1600)) as page:
        first, second = page.locator(".gng-app").nth(0), page.locator(".gng-app").nth(1)
        says(first, "New unit 6")
        assert first.locator(".gng-words").evaluate("x => x.scrollHeight <= x.clientHeight")
        press(first, "Step")
        at(second, 501)
        press(second, "Play")
        beyond(first, 600)
        press(first, "Pause")
        at(second, paused(first))
        no_errors(page)


def test_a_phone_photo_uploads_and_its_labels_download(lab, tmp_path):
    photo = np.random.default_rng(0).integers(0, 70, (3000, 4000, 3), np.uint8)
    photo[:, 2000:, 0] += 180
    Image.fromarray(photo).save(path := tmp_path / "<b>mine.jpg", quality=98, subsampling=0)
    assert path.stat().st_size > 15e6
    with lab.notebook("import gngteach as gt\ngt.SegmentationLab()") as page:
        app = page.locator(".gng-app").first
        app.locator("input[type=file]").set_input_files(path)
        says(app, "<b>mine.jpg, 4,000 × 3,000")
        with page.expect_download() as download:
            press(app, "Download labels")
        labels = np.array(Image.open(io.BytesIO(download.value.path().read_bytes())))
        assert (labels == gt.segment(path).labels).all()
        no_errors(page)


def test_an_exported_page_replays_offline(lab, tmp_path):
    path = gt.animate(gt.GrowingNeuralGas(blobs()), tmp_path / "run.html", 1000, frames=3)
    page = lab.browser.new_page(offline=True)
    page.goto(path.as_uri())
    press(page, "Play")
    expect(page.locator("#readout")).to_have_text("Iteration 1,000")
    press(page, "Back")
    expect(page.locator("#explanation")).to_contain_text("New unit 6")
    page.wait_for_function("document.images[0].naturalWidth === 580")
    page.close()
