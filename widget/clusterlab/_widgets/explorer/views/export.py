"""The code on the Export sheet."""

from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.export.code import write_code


def code(text: str) -> str:
    return text


VIEWS = [View("_code", lambda run: (write_code(run),), code, "export sheet", is_saved="never")]
