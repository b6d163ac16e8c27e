"""A real Jupyter server on loopback, and a notebook in it that Playwright drives."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import nbformat
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect, sync_playwright

SOURCE = Path(__file__).parents[2] / "widget"
PATIENCE_MS = 60_000
"""Generous, because the first use of a kernel compiles it."""

expect.set_options(timeout=PATIENCE_MS)

STALL_REPORT = "[anywidget] Failed to initialize model."
"""anywidget logs this for a widget that took 2 s to load, as any may on a busy machine. Ours recover."""

_CHROMIUMS = "chromium-headless-shell", "chromium", "chromium-browser"  # The first needs a fifth less CPU.
_IMPORTS = "import clusterlab as cl, ipywidgets, json, numpy as np, pandas as pd"
_PANEL = "[...jupyterapp.shell.widgets('main')].find((panel) => panel.content?.widgets)"
_KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
_QUIET = {"@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False}}


@dataclass
class Server:
    url: str
    token: str
    folder: Path


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def serving(arguments, port, folder, **environment):
    """Run a Python module until the block ends. The block starts once the module listens."""
    paths = os.pathsep.join(filter(None, [str(SOURCE), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths} | environment
    log = folder / "server.log"
    with log.open("w") as output:
        command = [sys.executable, "-m", *arguments]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        while not _is_listening(port):
            assert process.poll() is None, log.read_text()
            time.sleep(0.1)
        yield
    finally:
        process.terminate()
        process.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def jupyter_server():
    with TemporaryDirectory() as name:
        folder, port, token = Path(name), free_port(), secrets.token_hex(16)
        for plugin, settings in _QUIET.items():
            path = folder / "settings" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(settings))
        arguments = [
            *("jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
            *(f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True"),
            *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--JupyterNotebookApp.expose_app_in_browser=True",
        ]
        folders = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "IPYTHONDIR": "ipython",
        }
        with serving(arguments, port, folder, **{key: str(folder / path) for key, path in folders.items()}):
            yield Server(f"http://127.0.0.1:{port}", token, folder)


def write_notebook(path, sources):
    cells = [nbformat.v4.new_code_cell(source) for source in ["import clusterlab as cl", *sources]]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=_KERNEL), path)


@contextmanager
def chromium():
    """The Chromium on PATH, or else Playwright's own. With neither, this fails."""
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, _CHROMIUMS)), None)
        browser = playwright.chromium.launch(executable_path=path, args=[*quiet, "--disable-quic"])
        try:
            yield browser
        finally:
            browser.close()


class WatchedPage:
    """A page that records console errors, and requests to anywhere but its own origin.

    It asks for reduced motion unless it is told otherwise, so that a run shows its end at once.
    """

    def __init__(self, browser, origin, *, width=1100, height=1100, **options):
        options.setdefault("reduced_motion", "reduce")
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.errors, self.outside_requests = [], []
        own = (origin, "blob:", "data:")
        self.page.on("pageerror", lambda error: self._note(error.stack or str(error)))
        self.page.on("console", lambda log: log.type == "error" and self._note(log.text))
        self.page.on("request", lambda to: to.url.startswith(own) or self.outside_requests.append(to.url))

    def _note(self, error):
        if STALL_REPORT not in error:
            self.errors.append(error)

    def close(self):
        self.context.close()


class Notebook(WatchedPage):
    def __init__(self, browser, server, saved=None, **options):
        """An empty notebook, or else a saved and trusted one. Either gets a new kernel."""
        super().__init__(browser, server.url, **options)
        name = f"{uuid4().hex}.ipynb"
        self.folder = server.folder
        nbformat.write(saved or nbformat.v4.new_notebook(metadata=_KERNEL), server.folder / name)
        if saved:
            (server.folder / "data").mkdir(exist_ok=True)
            notary = NotebookNotary(data_dir=str(server.folder / "data"))
            notary.sign(nbformat.read(server.folder / name, 4))
            notary.store.close()
        self.page.goto(f"{server.url}/lab/workspaces/{name[:8]}/tree/{name}?token={server.token}")
        self._wait_until_ready()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        if not saved:
            self.do(_IMPORTS)

    def js(self, body, argument=None):
        """Run JavaScript that can use `panel`, the notebook's panel, and `argument`."""
        return self.page.evaluate(f"async (argument) => {{ const panel = {_PANEL}; {body} }}", argument)

    def run(self, code, *, waits=True):
        """Add a cell, run it and scroll to it. Returns the cell's locator."""
        index, error = self.js(
            """const { content: book, model } = panel;
            const index = model.cells.length;
            model.sharedModel.insertCell(index, { cell_type: "code", source: argument.code });
            jupyterapp.shell.activateById(panel.id);
            book.activeCellIndex = index;
            // JupyterLab 4.3 rejects this when its own scroll to the active cell overtakes it.
            await book.scrollToItem(index, "start").catch(() => {});
            const running = jupyterapp.commands.execute("notebook:run-cell");
            if (argument.waits) await running;
            const { outputs } = model.cells.get(index).toJSON();
            return [index, outputs.find(({ ename }) => ename)?.traceback.join("\\n")];""",
            {"code": code, "waits": waits},
        )
        assert error is None, error
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def show(self, code):
        """Run a cell that ends with a widget. Returns the widget's locator, once the widget is idle."""
        widget = self.run(code).locator(".clusterlab").first
        widget.wait_for(state="attached")
        widget.evaluate("(root) => root.scrollIntoView()")
        settle(widget)
        return widget

    def do(self, code):
        """Run Python without a cell. Returns what it prints."""
        printed, error = self.js(
            """const future = panel.sessionContext.session.kernel.requestExecute({ code: argument });
            let printed = "";
            future.onIOPub = ({ content }) => { if (content.name === "stdout") printed += content.text; };
            const { content } = await future.done;
            return [printed, content.traceback?.join("\\n")];""",
            code,
        )
        assert error is None, error
        return printed

    def ask(self, expression):
        """A Python expression's value, through JSON."""
        return json.loads(self.do(f"print(json.dumps(({expression}), default=lambda value: value.tolist()))"))

    def until(self, expression):
        """Wait for Python to hear of what the browser did."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not self.ask(f"bool({expression})"):
            assert time.monotonic() < deadline, f"Never became true: {expression}"
            self.page.wait_for_timeout(50)

    def command(self, name, **arguments):
        self.page.evaluate(
            "async (call) => { await jupyterapp.commands.execute(...call) }", [name, arguments]
        )

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.wait_for_selector(f'body[data-jp-theme-name="JupyterLab {theme}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def set_motion(self, is_on):
        self.page.emulate_media(reduced_motion="no-preference" if is_on else "reduce")

    def reload(self):
        self.js("await panel.context.save()")
        self.page.reload()
        self._wait_until_ready()

    def clear(self):
        self.js("panel.model.sharedModel.deleteCellRange(0, panel.model.cells.length)")
        self.do(f"{_IMPORTS}; ipywidgets.Widget.close_all()")  # The kernel may be a new one.

    def close(self):
        self.js("await panel.sessionContext.shutdown()")
        super().close()

    def _wait_until_ready(self):
        self.page.wait_for_function(
            f"""() => {{
            const panel = window.jupyterapp && {_PANEL};
            const kernel = panel?.sessionContext.session?.kernel;
            return panel?.context.isReady && kernel?.connectionStatus === "connected"
                && kernel.status === "idle" && !document.querySelector("#jupyterlab-splash") }}"""
        )


def settle(widget):
    """Wait until Python has finished and the run has played."""
    expect(widget.locator("[data-busy]")).to_have_count(0)
    expect(widget.get_by_role("button", name="Pause", exact=True)).to_have_count(0)
