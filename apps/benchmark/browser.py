"""The engine in Chromium beside a native core with AVX2. It needs what scripts/test leaves."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import dpchaos

COMMAND = Path(__file__).resolve().parents[2] / "build/bin/dpchaos"
# It lies off the centre, so that no cell is copied. A page cuts it into 16 tiles.
MAP = """
sweep: {theta1: {from: -3, to: 3.1, count: 128}, theta2: {from: -3, to: 3.1, count: 128}}
duration: 100
measure: flip
"""
TILES = """config => {
  const began = performance.now();
  let bytes = 0;
  for (let tile = 0; tile < 16; tile++)
    bytes += engine.perform({order: 1, level: 0, tile, config}).length;
  if (bytes % 128 ** 2 > 0) throw new Error("these are not all the cells");
  return (performance.now() - began) / 1000;
}"""
FRAMES = """() => new Promise(done => {
  const times = [];
  const frame = (now) => times.push(now) < 120 ? requestAnimationFrame(frame) : done(times);
  requestAnimationFrame(frame);
})"""
NO_FUSING = """{const compile = WebAssembly.compile;
WebAssembly.compile = () => (WebAssembly.compile = compile, compile(null))}"""


def native_seconds(folder: str) -> float:
    flags = ["--threads", "1", "--isa", "avx2", "--quiet", "--force", "--no-checkpoint"]
    subprocess.run([COMMAND, "run", "a.yaml", *flags], cwd=folder, check=True)
    with dpchaos.open(f"{folder}/a.h5") as result:
        return float(result.attrs["wall_time"])


def seconds_to_first_grid(page: Page, began: float) -> float:
    page.wait_for_function("() => globalThis.session?.gridsDone() > 0")
    return time.perf_counter() - began


def row(page: Page, folder: str, name: str) -> str:
    began = time.perf_counter()
    page.goto(f"file://{folder}/a.html")
    opening = seconds_to_first_grid(page, began)
    began = time.perf_counter()
    page.evaluate("session.movePointer([1100, 250]), session.turnWheel(5)")
    zooming = seconds_to_first_grid(page, began)
    times = page.evaluate(FRAMES)
    rate = 1000 * (len(times) - 1) / (times[-1] - times[0])
    page.evaluate("globalThis.requestAnimationFrame = () => 0")  # The workers get no more tasks.
    config = dpchaos.open(f"{folder}/a.h5").attrs["config"]
    for worker in page.workers:
        worker.evaluate("close()")
    pairs = [(page.evaluate(TILES, config), native_seconds(folder)) for _ in range(5)]
    own, native = map(min, zip(*pairs, strict=True))
    return f"| {name} | {native / own:.2f} | {opening:.2f} s | {zooming:.2f} s | {rate:.0f} |"


def main() -> None:
    os.environ["OMP_WAIT_POLICY"] = "passive"
    print("| Build | Speed, beside AVX2 | First map | After a zoom | Frames a second |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        Path(folder, "a.yaml").write_text(MAP)
        dpchaos.page(MAP, f"{folder}/a.html")
        native_seconds(folder)
        for name, script in {"Fused": "", "Unfused": NO_FUSING}.items():
            browser = driver.chromium.launch(executable_path="/usr/bin/chromium")
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.add_init_script(script)
            print(row(page, folder, name))
            browser.close()


if __name__ == "__main__":
    main()
