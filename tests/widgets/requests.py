"""Stands in for the browser's side of a widget."""

from uuid import uuid4

import numpy as np


def array_of(encoded):
    return np.frombuffer(encoded["data"], encoded["dtype"])


def post(widget, kind, *buffers, **fields):
    """Make a request. Returns Python's refusal, or None."""
    request = {"id": uuid4().hex, "type": kind, **fields}
    widget._handle_custom_msg(request, list(buffers))
    return widget._receipts[request["id"]]


def send(widget, kind, *buffers, **fields):
    """Make a request, and wait for its work."""
    refusal = post(widget, kind, *buffers, **fields)
    widget.wait()
    return refusal


def click(widget, gesture=None, **values):
    return send(widget, "set", values=values, gesture=gesture)


def open_panels(widget, *panels):
    assert send(widget, "open", origin="test", panels=list(panels)) is None
