"""Ways to hold the worker at a chosen place, so that a race happens every time."""

from threading import Event

from clusterlab._kernels.progress import checkpoint

PATIENCE = 60


class Gate:
    """Holds whoever calls a function until it is opened. It can be cancelled there, as in any long work."""

    def __init__(self, monkeypatch, owner, name):
        self._reached, self._opened, original = Event(), Event(), getattr(owner, name)

        def held(*arguments, **keywords):
            self._reached.set()
            while not self._opened.wait(0.002):
                checkpoint()
            return original(*arguments, **keywords)

        monkeypatch.setattr(owner, name, held)

    def wait_for_arrival(self):
        assert self._reached.wait(PATIENCE)

    def open(self):
        self._opened.set()
