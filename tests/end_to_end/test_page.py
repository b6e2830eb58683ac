"""The page in a real browser, opened from disk."""

import re
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

import dpchaos as dp
from dpchaos import _web

CHROMIUM = Path("/usr/bin/chromium")
pytestmark = pytest.mark.skipif(
    not (_web._TEMPLATE.exists() and CHROMIUM.exists()), reason="no engine or no Chromium"
)
MAP = """
sweep: {theta1: {from: -3, to: 3, count: 40}, theta2: {from: -3, to: 3, count: 30}}
duration: 20
measure: flip
"""
# The first build fails to compile, as in a browser without relaxed SIMD.
NO_FUSING = """{const compile = WebAssembly.compile;
WebAssembly.compile = () => (WebAssembly.compile = compile, compile(null))}"""
ON_MAP = (1060, 120)  # Near its top right corner.


@pytest.fixture
def visit(dpchaos):
    """Opens a file. In the end, it must have had no error, and have asked for nothing else."""
    faults = []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)

        def opened(address, script="", **options):
            page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | options)
            page.on("pageerror", faults.append)
            page.on(
                "request", lambda each: each.url[:5] in ("file:", "blob:") or faults.append(each)
            )
            page.add_init_script(script)
            page.goto(f"file://{Path.cwd()}/{address}")
            page.wait_for_function(
                "() => globalThis.session && document.querySelector('canvas').width > 300"
            )
            return page

        yield opened
        browser.close()
    assert faults == []


def fields(page):
    return dict(each.split("=") for each in page.evaluate("session.address()").split("&"))


def release(page, click):
    """Returns the start of the cell, and the flip time that the page announces."""
    page.wait_for_function("() => session.gridsDone() > 0 || !session.isBusy()")
    page.evaluate("session.note(''), session.pressKey('P')")
    click()
    page.evaluate("session.isOn('P') && session.pressKey('P')")
    expect(page.locator("#said")).to_contain_text("Flipped after", timeout=30_000)
    start = {key: float(fields(page)[key]) for key in ("theta1", "theta2")}
    time = page.evaluate("session.flipTime()")
    assert float(page.text_content("#said").split()[2]) == pytest.approx(time, 1e-6)
    return start, time


def flip_time(start):
    return dp.run({"start": start, "duration": 20, "measure": "flip"}).flip_time.item()


def test_after_a_zoom_a_clicked_cell_flips_with_the_bits_of_a_run_and_a_link_keeps_it(
    dpchaos, visit
):
    Path("a.yaml").write_text(MAP)
    dpchaos("page", "a.yaml")
    assert Path("a.html").stat().st_size < 3e6
    page = visit("a.html")
    assert page.text_content("#notice") == ""
    page.mouse.move(*ON_MAP)
    page.mouse.wheel(0, -800)
    page.wait_for_function("() => /width=[01]/.test(session.address())")
    start, time = release(page, lambda: page.mouse.click(1000, 300))
    assert time == flip_time(start)
    page.wait_for_function("() => location.hash.slice(1) === session.address()")
    assert fields(visit("a.html#" + page.url.partition("#")[2])) == fields(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Config", exact=True).click()
    view = yaml.safe_load(Path(saved.value.path()).read_text())["sweep"]["theta1"]
    assert float(str(view["center"]).split()[0]) == float(fields(page)["x"])


@pytest.mark.parametrize("script", ["", NO_FUSING], ids=["fused", "unfused"])
def test_workers_give_the_cells_of_a_run_also_where_they_need_more_digits(dpchaos, visit, script):
    sweep = {"theta1": {"from": 1.76, "to": 1.77, "count": 16}, "theta2": [0.1]}
    right = dp.run({"sweep": sweep, "duration": 80, "measure": "flip"})
    assert right.flip_refined.sum() > 1
    dp.page(MAP, "a.html")
    page = visit("a.html", script)
    task = {"order": 1, "level": 0, "tile": 0, "config": right.attrs["config"]}
    cells = page.evaluate(
        "task => [...new Float64Array(engine.perform(task).slice().buffer)]", task
    )
    expected = pytest.approx(right.flip_time.values[0], 0, 0.01 if script else 0, nan_ok=True)
    assert cells[:16] == expected
    assert ("last bits differ" in page.text_content("#notice")) == bool(script)


def test_a_phone_opens_on_the_stored_map_and_users_text_stays_text(dpchaos, visit):
    name = "</script><img src=x onerror=alert(1)> \"'@SUBJECT@ <!--"
    dp.run(yaml.safe_load(MAP) | {"cases": {name: {}, "b": {"m2": 2}}}, output="a.h5")
    dpchaos("page", "a.h5", "--title", name)
    page = visit("a.html", viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True)
    assert page.title() == page.text_content("h1") == name
    assert not page.evaluate("session.isBusy()") and page.evaluate("session.gridsDone()") == 0
    start, time = release(page, lambda: page.touchscreen.tap(290, 420))
    cell = dp.open("a.h5").isel(case=0).sel({f"start_{key}": each for key, each in start.items()})
    assert time == cell.flip_time.item()


def test_sliders_and_a_typed_start_change_the_pendulum(dpchaos, visit):
    Path("a.html").write_text(dp.page(MAP)._repr_html_())
    assert re.fullmatch(r'<iframe [^<>]* srcdoc="[^<>"]*"></iframe>', Path("a.html").read_text())
    dp.page(MAP, "b.html")
    page = visit("b.html")
    page.get_by_role("button", name="Adjust").click()
    page.get_by_label("m2").fill("1")
    page.get_by_label("Start").fill("1, 90 deg")
    page.keyboard.press("Enter")
    assert (fields(page)["m2"], fields(page)["theta2"]) == ("10", "1.5707963267948966")


def test_what_no_page_can_show_is_refused(dpchaos, monkeypatch):
    with pytest.raises(dp.InputError, match="only runs forward"):
        dp.page(MAP, overrides=["measure={flip: {time: backward}}"])
    with pytest.raises(dp.InputError, match="whole result"):
        dp.page(dp.run(MAP).isel(start_theta1=0))
    monkeypatch.setattr(_web, "_TEMPLATE", Path("missing.html"))
    with pytest.raises(dp.InputError, match="scripts/page"):
        dp.page(MAP)
