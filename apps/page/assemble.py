"""Prints the page with its script and both builds of the engine. Only its subject is left open."""

import base64
import gzip
import json
import sys
from pathlib import Path


def packed(path: Path) -> str:
    return base64.b64encode(gzip.compress(path.read_bytes(), mtime=0)).decode()


here, builds = Path(__file__).parent, Path(sys.argv[1])
engines = {
    name: {
        "script": packed(builds / name / "engine.js"),
        "module": packed(builds / name / "engine.wasm"),
    }
    for name in ("fused", "unfused")
}
page = (here / "page.html").read_text().replace("@SCRIPT@", (here / "page.js").read_text())
print(page.replace("@ENGINES@", json.dumps(engines)), end="")
