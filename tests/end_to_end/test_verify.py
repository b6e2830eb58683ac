import re

import numpy as np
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
