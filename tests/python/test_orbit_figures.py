"""The figures of periodic orbits and their families, and their results in files."""

from pathlib import Path

import numpy as np
import pytest
from figure_checks import assert_tidy, legend_of

import dpchaos as dp

CONFIGS = Path(__file__).resolve().parents[2] / "configs"


@pytest.fixture(scope="module")
def modes():
    return [dp.run(CONFIGS / f"{name}-mode.yaml") for name in ("slow", "fast")]


def test_both_modes_and_the_chaotic_fraction_share_the_energy_axis(modes):
    shells = dp.run(
        "sweep: {energy_ratio: [0.1, 0.5]}\nensemble: {count: 4}\nduration: 90\nmeasure: chaos"
    )
    figure = dp.plot(modes[0], beside=[modes[1], shells], width=3.375, font_size=8)
    assert_tidy(figure)
    periods, _, fraction = figure.axes
    assert {"slow mode", "fast mode", "unstable", "pitchfork", "linear theory"} <= set(
        legend_of(figure)
    )
    unstable = [line.get_xdata()[0] for line in periods.lines if line.get_linestyle() == "--"]
    assert unstable == pytest.approx([39.626169, 14.035999])
    theory = [line.get_ydata()[0] for line in periods.lines if line.get_linestyle() == ":"]
    assert theory == pytest.approx(2 * np.pi / np.sqrt(9.81 * (2 + np.sqrt(2) * np.array([-1, 1]))))
    assert fraction.lines[0].get_xdata() == pytest.approx([5.886, 29.43])
    assert fraction.get_xlim() == periods.get_xlim()


def test_shells_of_another_pendulum_are_refused(modes):
    shells = dp.run(
        "pendulum: {g: 2}\nsweep: {energy: [1, 2]}\nensemble: {count: 2}\n"
        "measure: flip\nduration: 1"
    )
    with pytest.raises(dp.InputError, match="own pendulum"):
        dp.plot(modes[0], beside=shells)


def test_the_period_can_be_drawn_against_the_amplitude(modes):
    axes = dp.plot(modes[1], x="amplitude", angles="deg").axes
    assert axes[1].get_xlabel().startswith("amplitude of arm 1")
    assert axes[0].lines[0].get_xdata()[-1] == pytest.approx(
        np.degrees(modes[1].bifurcation_theta1[0])
    )


@pytest.mark.parametrize("width", [3.375, 7])
def test_an_orbit_is_drawn_closed_and_marked_on_its_section(modes, width):
    figure = dp.plot(modes[1].isel(orbit=120), width=width, font_size=8)
    assert_tidy(figure)
    _, portrait, section = figure.axes
    assert portrait.lines[0].get_xydata()[-1] == pytest.approx(
        portrait.lines[0].get_xydata()[0], abs=1e-8
    )
    # A mode passes through the vertical with both arms at once.
    assert section.lines[-1].get_xdata()[0] == pytest.approx(0, abs=1e-8)
    assert "unstable orbit" in legend_of(figure)
    with pytest.raises(dp.InputError, match="no orbit to draw"):
        dp.plot(dp.run("duration: 1\nmeasure: periodic"))


def test_a_section_marks_the_orbits_that_its_run_found():
    result = dp.run(
        CONFIGS / "section-orbits.yaml",
        overrides=["ensemble.count=16", "measure.poincare.points=5"],
    )
    figure = dp.plot(result, "section_theta2")
    assert {"stable orbit", "unstable orbit"} <= set(legend_of(figure))


def test_bifurcations_over_a_sweep_survive_shards_and_are_drawn_by_kind(dpchaos, bits):
    config = "sweep: {m2: {from: 0.5, to: 1, count: 9}}\n"
    config += "measure: {family: {from: fast, energy: 20, points: 2}}"
    assert "pitchfork" in dpchaos.run(config).stdout
    for shard in "01":
        dpchaos("run", "a.yaml", "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    dpchaos("merge", "0.h5", "1.h5", "-o", "b.h5")
    assert bits("a.h5") == bits("b.h5")
    result = dp.open("b.h5")
    assert result.bifurcation_kind.isnull().equals(result.bifurcation_energy.isnull())
    figure = dp.plot(result)
    assert "pitchfork" in legend_of(figure)
    assert figure.axes[0].collections[0].get_offsets()[-1].tolist() == pytest.approx([1, 14.035999])


def test_the_amplitude_counts_from_where_a_counterweight_hangs():
    pendulum = "{shape: rigid, com1: -2, com2: 0.5, inertia1: 0.1, inertia2: 0.1}"
    result = dp.run(
        f"pendulum: {pendulum}\nmeasure: {{family: {{from: fast, energy: 1, points: 9}}}}"
    )
    figure = dp.plot(result, x="amplitude")
    assert figure.axes[0].lines[0].get_xdata()[0] == pytest.approx(0, abs=0.01)
    assert "linear theory" in legend_of(figure)


def test_studies_of_a_family_are_not_taken_for_one(dpchaos):
    config = "ensemble: {count: 32, spread: {m2: 2%, l2: 1%}}\n"
    config += "measure: {family: {from: fast, energy: 16, points: 1}}"
    assert dp.sensitivity(config, "bifurcation_energy").bifurcation_energy_total_order.dims == (
        "input",
    )
    for name, mass in (("a", 1), ("b", 1.1)):
        dp.run(CONFIGS / "fast-mode.yaml", overrides=[f"pendulum.m2={mass}"], output=f"{name}.h5")
    dp.compare("a.h5", "b.h5", output="difference.h5")
    assert_tidy(dp.plot(dp.open("difference.h5")))
