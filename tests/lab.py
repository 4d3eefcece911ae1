"""A real JupyterLab on loopback, and Chromium to drive it. Tests and benchmarks share this."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
PATIENCE = 120_000  # milliseconds; a first run compiles


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def jupyter_lab(folder, env=None):
    """Serve ``folder``, with settings of its own inside it, and yield a :class:`Lab`."""
    from playwright.sync_api import sync_playwright

    folder, token = Path(folder), secrets.token_hex(16)
    home = folder / ".jupyter"
    for name, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
    }
    env = os.environ | {name: str(home / place) for name, place in places.items()} | (env or {})
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    command += ["--LabApp.extension_manager=readonly"]
    with open(home / "server.log", "w") as log:
        server = subprocess.Popen(
            command, cwd=folder, env=env | {"JUPYTER_TOKEN": token}, stdout=log, stderr=log
        )
    try:
        port = _port(home, server)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
            yield Lab(browser, folder, port, token)
            browser.close()
    finally:
        server.terminate()
        server.wait(60)


def _port(home, server):
    deadline = time.monotonic() + PATIENCE / 1000
    while time.monotonic() < deadline and server.poll() is None:
        if found := re.search(r"127\.0\.0\.1:([1-9]\d+)/lab", (home / "server.log").read_text()):
            return int(found[1])
        time.sleep(0.1)
    raise RuntimeError((home / "server.log").read_text())


class Lab:
    def __init__(self, browser, folder, port, token):
        self.browser, self.folder, self.port, self.token = browser, folder, port, token

    @contextmanager
    def notebook(self, *cells, path=None, dark=False, density=1, size=(1366, 768), run=True):
        """Open a new notebook of code cells, or the one at ``path``, run it, and yield its page."""
        if path is None:
            path = f"scratch-{secrets.token_hex(4)}.ipynb"
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            made = [nbformat.v4.new_code_cell(cell) for cell in cells]
            nbformat.write(
                nbformat.v4.new_notebook(cells=made, metadata=kernel), self.folder / path
            )
        viewport = {"width": size[0], "height": size[1]}
        page = self.browser.new_page(viewport=viewport, device_scale_factor=density)
        page.set_default_timeout(PATIENCE)
        try:
            workspace = f"workspaces/{secrets.token_hex(4)}"
            page.goto(
                f"http://127.0.0.1:{self.port}/lab/{workspace}/tree/{path}?token={self.token}"
            )
            wait_until_idle(page)
            use_theme(page, dark)
            if run:
                command(page, "notebook:run-all-cells")
                wait_until_idle(page)
            yield page
        finally:
            page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
            page.close()


def command(page, name, **arguments):
    """Run one of JupyterLab's commands, and wait for it."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def wait_until_idle(page):
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(f"{kernel}?.status === 'idle'")
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def use_theme(page, dark):
    light = str(not dark).lower()
    if page.evaluate("document.body.dataset.jpThemeLight") != light:
        name = "JupyterLab Dark" if dark else "JupyterLab Light"
        command(page, "apputils:change-theme", theme=name)
        page.wait_for_function(f"document.body.dataset.jpThemeLight === '{light}'")
        page.locator("#jupyterlab-splash").wait_for(state="detached")


def press(app, name):
    """Click the button with exactly this accessible name."""
    app.get_by_role("button", name=name, exact=True).click()


def iteration(app):
    text = app.locator(".gng-readout").inner_text()
    return int(re.search(r"Iteration ([\d,]+)", text)[1].replace(",", ""))
