"""A widget as one HTML file: the bundle, the snapshots, and no request to any server."""

import html
import json
from pathlib import Path
from typing import Any

_STATIC = Path(__file__).parents[2] / "static"
SCRIPT, STYLES = ((_STATIC / name).read_text("utf-8") for name in ("widget.js", "widget.css"))

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ max-width: 1100px; margin: 16px auto; padding: 0 8px }}
{styles}
</style>
</head>
<body>
<main></main>
<script type="application/json" id="page">{page}</script>
<script type="module">
const {{ script, state }} = JSON.parse(document.getElementById("page").textContent);
const bundle = await import(URL.createObjectURL(new Blob([script], {{ type: "text/javascript" }})));
bundle.renderSaved(state, document.querySelector("main"));
</script>
</body>
</html>
"""


def offline_page(title: str, state: dict[str, Any]) -> str:
    page = json.dumps({"script": SCRIPT, "state": state})
    # With no "<" left, no text of the user's can end the script element.
    page = page.replace("<", "\\u003c")
    return _PAGE.format(title=html.escape(title), styles=STYLES, page=page)
