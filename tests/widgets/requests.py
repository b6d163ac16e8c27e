"""Stands in for the browser's side of a widget."""

from uuid import uuid4


def send(widget, kind, *buffers, **fields):
    """Make a request, and wait for its work. Returns Python's refusal, or None."""
    request = {"id": uuid4().hex, "type": kind, **fields}
    widget._handle_custom_msg(request, list(buffers))
    widget.wait()
    return widget._receipts[request["id"]]
