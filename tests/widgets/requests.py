"""Stands in for the browser's side of a widget."""

from typing import get_args
from uuid import uuid4

import numpy as np

from clusterlab._findings import FindingKind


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


def findings(widget, kind):
    """Those of one kind that the browser has once the work is done."""
    assert kind in get_args(FindingKind), "A kind that has gone would never be found."
    return [each for each in widget.wait()._findings if each["kind"] == kind]
