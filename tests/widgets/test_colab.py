"""Colab's widget manager fails on a new widget whose first message has buffers."""

import sys
from types import ModuleType

from comm import DummyComm

import clusterlab as cl


def test_no_message_has_a_buffer(monkeypatch):
    messages = []

    def record(_, kind, data=None, metadata=None, buffers=None, **keys):
        messages.append((kind, data, buffers))

    monkeypatch.setattr(DummyComm, "publish_msg", record)
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    walk = cl.Walkthrough([{"data": [0, 1, 9], "settings": {"n_clusters": k}} for k in (2, 3)])
    walk.scene = 1
    traces = [data["state"]["_trace"] for _, data, _ in messages if "_trace" in data.get("state", ())]
    assert traces[-1]["bytes"]
    assert not any(buffers for _, _, buffers in messages)
