import json
import re

import numpy as np
import pytest
from matplotlib.legend import Legend
from PIL import Image

import dpchaos as dp

MAP = """
sweep: {theta1: {from: 1, to: 3, count: 24}, theta2: {from: -3, to: 3, count: 20}}
integrator: {dt: 0.02}
duration: 15
measure: flip
"""


def test_the_summary_and_the_pictures_say_what_is_untrusted(dpchaos):
    summary = dpchaos.run(MAP + "verify: true").stdout
    result = dp.open("a.h5")
    flipped = result.flip_outcome == 1
    assert (
        f"{(flipped & result.flip_trusted).sum().item()} of {flipped.sum().item()} flip times"
        in summary
    )
    assert "use a smaller integrator.dt, or verify: refine" in summary

    dpchaos("image", "a.h5", "--mark-untrusted", "-o", "marked.png")
    changed = (np.array(Image.open("marked.png")) != np.array(Image.open("a.png"))).any(axis=2)
    assert changed.any()
    np.testing.assert_array_equal(changed[::-1], (result.flip_trusted == 0) & (result.failed == 0))
    drawn = [
        dp.plot(result, mark_untrusted=mark).axes[0].images[0].get_array() for mark in (False, True)
    ]
    np.testing.assert_array_equal((drawn[0] != drawn[1]).any(axis=2), changed[::-1])


def test_an_unverified_map_cannot_be_marked(dpchaos):
    dpchaos.run(MAP)
    assert "verify" in dpchaos.refusal("image", "a.h5", "--mark-untrusted")
    assert "verify" in dpchaos.refusal("plot", "a.h5", "--mark-untrusted")


def test_a_trajectory_says_how_long_it_can_be_believed(dpchaos):
    summary = dpchaos.run(
        "{start: {theta1: 2, theta2: 2}, duration: 50, measure: trajectory, verify: true}"
    ).stdout
    until = dp.open("a.h5").trusted_until.item()
    assert f"believed until {until:.4g} s of its 50 s" in summary
    assert dp.plot(dp.open("a.h5")).axes[0].patches[0].get_x() == until


def test_a_zoom_whose_picture_is_only_noise_says_how_to_sharpen_it(dpchaos):
    zoom = """
sweep:
  theta1: {center: 1.3, width: 1e-14, count: 12}
  theta2: {center: 1.6, width: 1e-14, count: 12}
integrator: {method: taylor}
duration: 40
measure: flip
verify: refine
"""
    (advice,) = re.findall(r"speckle; use verify: (.*)\.", dpchaos.run(zoom).stdout)
    assert "speckle" not in dpchaos.run(zoom, "--force", "--set", f"verify={advice}").stdout


BEYOND_REACH = {
    "cases": {"calm": {"theta1": 0.3}, "wild": {"theta1": 2.5, "theta2": 2.9}},
    "duration": 120,
    "measure": {"trajectory": {"every": 0.05}},
}
ADVICE = "verify: refine"


@pytest.fixture(scope="module")
def withheld():
    return dp.run(BEYOND_REACH)


def test_the_summary_prints_only_digits_that_are_right(dpchaos):
    config = "{start: {theta1: 120 deg, theta2: -10 deg}, duration: 22, measure: trajectory}"
    (printed,) = re.findall(r"final theta2 \(rad\) +(\S+)", dpchaos.run(config).stdout)
    dpchaos.run(config, "--force", "--set", "verify={within: 1e-10}")
    decimals = len(printed.split(".")[1])
    assert 2 <= decimals <= 4
    assert abs(float(printed) - dp.open("a.h5").theta2[-1]) <= 10.0**-decimals
    marked = dpchaos.run(config, "--force", "--set", "verify=true", "--set", "duration=60").stdout
    assert re.search(r"final theta2 \(rad\) +untrusted", marked)
    assert "not checked" in dpchaos.run(config, "--force", "--set", "verify=false").stdout


def test_whoever_meets_a_withheld_value_is_told_how_to_keep_typical_ones(dpchaos, withheld):
    summary = dpchaos.run(json.dumps(BEYOND_REACH)).stdout
    assert re.search(r"wild .* unresolved", summary) and ADVICE in summary
    assert ADVICE in dpchaos("export", "a.h5").stderr
    wild = withheld.sel(case="wild")
    with pytest.warns(UserWarning, match=ADVICE):
        figure = dp.plot(wild)
    assert "withheld" in [
        each.get_text() for legend in figure.findobj(Legend) for each in legend.texts
    ]
    with pytest.warns(UserWarning, match=ADVICE):
        assert "withheld" in dp.plot(withheld).get_suptitle()
    with pytest.raises(dp.InputError, match=ADVICE):
        dp.power_spectrum(wild)
    assert dp.power_spectrum(wild.sel(time=slice(0, 50))).power.notnull().all()
    with pytest.warns(UserWarning, match=ADVICE):
        peaks = dp.power_spectrum(withheld).peak_frequency.isel(peak=0)
    assert peaks.notnull().values.tolist() == [True, False]


def test_compare_counts_a_withheld_value_as_neither_same_nor_different(withheld):
    kept = dp.run(BEYOND_REACH | {"verify": "refine"})
    found = dp.compare(withheld, kept, "theta2")
    assert found.withheld.sel(variable="theta2") == withheld.theta2.isnull().sum() > 0
    assert not found.differing.any() and ADVICE in found.summary


def test_a_map_shows_unresolved_cells_in_grey(dpchaos):
    config = """
sweep: {theta1: [0.1, 1.75, 3], theta2: [2.3, 2.31]}
duration: 300
measure: {flip: {arm: 1}}
"""
    done = dpchaos.run(config)
    result = dp.open("a.h5")
    is_gone = (result.flip_outcome == 4).values
    assert is_gone.any() and "grey is unresolved" in done.stderr and ADVICE in done.stdout
    for name in ("flip_time", "flip_arm"):
        dpchaos("image", "a.h5", "--variable", name, "-o", "b.png")
        is_grey = (np.array(Image.open("b.png").convert("RGB")) == (0x8D, 0x99, 0xA6)).all(axis=2)
        np.testing.assert_array_equal(is_grey[::-1], is_gone)


def test_sensitivity_leaves_out_what_is_withheld():
    config = {
        "start": {"theta1": 2, "theta2": 2},
        "ensemble": {"count": 32, "spread": {"theta1": 0.5, "theta2": 0.5}},
        "duration": 24,
        "measure": "divergence",
    }
    summary = dp.sensitivity(config).summary
    assert "were withheld" in summary and ADVICE in summary and "trusted_until" not in summary
