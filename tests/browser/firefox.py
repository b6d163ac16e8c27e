"""The Firefox on PATH, driven through the standard WebDriver BiDi protocol.

Playwright drives only its own build of Firefox, which is not what people use.
"""

import json
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import count

import websocket

from tests.browser.jupyter import PATIENCE_MS


def wait_for(find, what):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := find()):
        assert time.monotonic() < deadline, f"Never came: {what}"
        time.sleep(0.05)
    return found


@contextmanager
def firefox(folder):
    program = shutil.which("firefox")
    assert program, "These tests need Firefox on PATH."
    downloads, profile = folder / "downloads", folder / "profile"
    downloads.mkdir()
    profile.mkdir()
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,  # Firefox's own services must not leave the machine.
        "ui.prefersReducedMotion": 1,
    }
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with (folder / "firefox.log").open("w") as log:
        process = subprocess.Popen([*command, "about:blank"], stdout=log, stderr=log)
    try:
        address = profile / "WebDriverBiDiServer.json"
        port = json.loads(wait_for(lambda: address.exists() and address.read_text(), "Firefox"))["ws_port"]
        url = f"ws://127.0.0.1:{port}/session"
        with closing(websocket.create_connection(url, PATIENCE_MS / 1000, suppress_origin=True)) as socket:
            yield Tab(socket, downloads)
    finally:
        process.terminate()
        process.wait()


class Tab:
    """Elements are named by JavaScript expressions, in which ``all(selector)`` lists a selector's matches."""

    def __init__(self, socket, downloads):
        self.downloads, self.errors = downloads, []
        self._socket, self._ids = socket, count()
        self._call("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]
        size = {"width": 1100, "height": 1300}
        self._call("browsingContext.setViewport", context=self._context, viewport=size)

    def visit(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def ask(self, expression):
        script = f"""(async (all) => JSON.stringify((await ({expression})) ?? null))(
            (selector) => [...document.querySelectorAll(selector)])"""
        target = {"context": self._context}
        answer = self._call("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def until(self, expression):
        return wait_for(lambda: self.ask(expression), expression)

    def drag(self, element, *spots):
        """Press, move and release the mouse at spots that are shares of an element's width and height."""
        self.until(f"Boolean({element})")
        self.ask(f"{element}.scrollIntoView({{ block: 'center' }})")
        box = self.ask(f"{element}.getBoundingClientRect()")
        first, *rest = (
            {
                "type": "pointerMove",
                "x": box["x"] + across * box["width"],
                "y": box["y"] + down * box["height"],
            }
            for across, down in spots
        )
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._call("input.performActions", context=self._context, actions=[mouse])

    def click(self, name, within=".clusterlab"):
        is_named = f"(each) => (each.ariaLabel ?? each.textContent) === {json.dumps(name)}"
        self.drag(f"all({json.dumps(within + ' button')}).find({is_named})", (0.5, 0.5))

    def downloaded(self, name):
        """Firefox first writes an empty file of that name, and moves the content into its place."""
        path = self.downloads / name
        return wait_for(
            lambda: path.exists() and not any(self.downloads.glob("*.part")) and path.read_bytes(), name
        )

    def _call(self, method, **parameters):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv())).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]
