"""Maps on a section, trees of families and manifolds, in files and figures."""

from pathlib import Path

import numpy as np
import pytest
from figure_checks import assert_tidy, legend_of
from PIL import Image

import dpchaos as dp
from dpchaos._figures.additions.manifold import meetings

CONFIGS = Path(__file__).resolve().parents[2] / "configs"
COARSE = ["sweep.theta1.count=30", "sweep.momentum1.count=30"]


@pytest.fixture(scope="module")
def fractal():
    return dp.run(CONFIGS / "why-fractal.yaml", overrides=COARSE)


@pytest.fixture(scope="module")
def tubes():
    return dp.run(CONFIGS / "tubes.yaml")


def test_cells_off_the_section_are_no_failures_and_no_missing_flips(dpchaos, fractal):
    sets = [word for each in COARSE for word in ("--set", each)]
    summary = dpchaos("run", CONFIGS / "why-fractal.yaml", "-o", "a.h5", *sets).stdout
    result = dp.open("a.h5")
    energy = result.start_momentum1**2 / 4 + 2 * 9.81 * (1 - np.cos(result.start_theta1))
    assert (result.on_section == (energy <= 22)).all()
    assert (result.flip_outcome.isnull() == (energy > 22)).all() and not result.failed.any()
    assert result.flip_outcome.equals(fractal.flip_outcome)
    assert f"leaving out {int((result.flip_outcome == 0).sum())}: no flip" in summary
    assert "changed" not in dpchaos("info", "a.h5").stdout
    assert Image.open("a.png").convert("RGB").getpixel((0, 0)) == (0xDF, 0xE3, 0xE8)
    dpchaos("run", "a.h5", "-o", "b.h5")
    assert dp.open("b.h5").flip_time.equals(result.flip_time)


def test_shards_of_a_manifold_merge_to_its_bits(dpchaos, bits):
    config = "sweep: {m2: [0.8, 1]}\nmeasure: {manifold: {from: down-up, energy: 22, cuts: 2}}"
    dpchaos.run(config)
    for index in range(2):
        dpchaos("run", "a.yaml", "--shard", f"{index}/2")
    dpchaos("merge", *Path().glob("a.*-of-2.h5"), "-o", "m.h5")
    assert bits("m.h5") == bits("a.h5")
    assert dp.open("m.h5").manifold_time.dims == ("m2", "side", "cut", "point")


def test_a_map_of_a_section_takes_its_edge_its_points_and_its_tubes(fractal, tubes):
    figure = dp.plot(fractal, overlay=["points", "down-up", tubes])
    assert_tidy(figure)
    assert {"off section", "edge of the shell", "stable manifold", "unstable manifold"} <= set(
        legend_of(figure)
    )
    angle, momentum = figure.axes[0].lines[0].get_data()
    assert np.nanmax(momentum**2 / 4 + 2 * 9.81 * (1 - np.cos(angle))) <= 22 + 1e-6


@pytest.mark.parametrize(
    ("change", "what"),
    [
        ("section.energy=23", "energy"),
        ("section.at=0.1", "section"),
        ("pendulum.l2=0.9", "pendulum"),
    ],
)
def test_a_manifold_lies_only_over_its_own_section(tubes, change, what):
    other = dp.run(CONFIGS / "why-fractal.yaml", overrides=[*COARSE, change])
    with pytest.raises(dp.InputError, match=f"another {what}"):
        dp.plot(other, overlay=tubes)


def test_the_first_cuts_meet_where_the_orbit_is_its_own_reversed_mirror_image(tubes):
    figure = dp.plot(tubes.isel(cut=[0]))
    assert_tidy(figure)
    (marks,) = (line for line in figure.axes[0].lines if line.get_marker() == "o")
    angles = np.sort(marks.get_xdata())
    assert angles == pytest.approx(-angles[::-1], abs=1e-4) and abs(angles).min() < 1e-4


def test_two_circles_meet_twice():
    def circle(center, count):
        points = center + np.exp(2j * np.pi * (np.arange(count)[:, None] + [0.3, 1.3]) / count)
        return np.stack([points.real, points.imag], -1)

    found = meetings(circle(0, 500), circle(1, 3000))
    assert found[np.argsort(found[:, 1])] == pytest.approx(
        np.array([[1, -(3**0.5)], [1, 3**0.5]]) / 2, abs=1e-4
    )


def test_a_tree_is_one_figure_in_which_each_branch_begins_on_its_parent():
    tree = dp.run("measure: {family: {from: fast, energy: 30.2, branches: 3}}\n")
    figure = dp.plot(tree)
    assert_tidy(figure)
    assert {"fast mode", "generation 3", "period doubling"} <= set(legend_of(figure))
    for number in (1, 2, 3):
        branch = tree.sel(branch=number)
        born = tree.sel(branch=branch.branch_parent, bifurcation=branch.branch_bifurcation)
        assert branch.family_energy[0] == born.bifurcation_energy


def test_a_few_first_flips_only_touch_the_top():
    result = dp.run(
        "ensemble: {count: 4000, energy: 22}\nduration: 20\n"
        "measure: {flip: , trajectory: {every: 0.02, variables: theta2}}"
    )
    # Those that start beside the saddle have come through no tube.
    result = result.sel(member=(result.flip_time < 15) & (abs(result.initial_theta2) < 2))
    later = abs(result.theta2).where(result.time > result.flip_time)
    leaves = (abs(later - np.pi) > 1).argmax("time")
    assert (later.isel(time=leaves) < np.pi).mean() == pytest.approx(0.04, abs=0.015)
