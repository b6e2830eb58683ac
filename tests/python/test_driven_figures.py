"""The figures and the statistics of driven pendulums."""

from pathlib import Path

import numpy as np
import pytest
from figure_checks import assert_tidy, legend_of, texts
from PIL import Image

import dpchaos as dp

CONFIGS = Path(__file__).resolve().parents[2] / "configs"


def run(name, *overrides):
    return dp.run(CONFIGS / f"{name}.yaml", overrides=overrides)


def test_a_bifurcation_diagram_gets_its_exponents_even_if_the_run_has_none():
    whole = run("cascade", "sweep.gamma.count=28")
    alone = run("cascade", "sweep.gamma.count=28", "measure.lyapunov=null")
    for result in (whole, alone):
        figure = dp.plot(result, width=3.375, font_size=8)
        assert_tidy(figure)
        diagram, exponent = figure.axes
        x, y = diagram.collections[0].get_offsets().T
        branches = [np.unique(y[np.isclose(x, at)].round(4)).size for at in (1.06, 1.078, 1.081)]
        assert branches == [1, 2, 4]
        assert any(
            np.array_equal(line.get_ydata(), whole.lyapunov) for line in exponent.get_lines()
        )


def test_a_few_values_get_a_section_each():
    figure = dp.plot(run("cascade", "sweep.gamma=[1.06, 1.105]", "measure.lyapunov=null"))
    assert_tidy(figure)
    assert "angular velocity" in figure.axes[0].get_ylabel().replace("\n", " ")


def test_the_summary_of_a_strobe_is_short(dpchaos):
    printed = dpchaos.run("drive: {frequency: 3, shake_x: 0.1}\nmeasure: strobe").stdout
    assert "strobe_theta1[199]" in printed
    assert len(printed.splitlines()) < 20


def test_mathieus_bounds_are_drawn_only_for_a_start_near_upright():
    line = ["sweep.frequency=null", "sweep.shake_y.count=13", "duration=1"]
    figure = dp.plot(run("upside-down", *line), y="divergence_rate")
    bounds = [each.get_xdata()[0] for each in figure.axes[0].lines if len(each.get_xdata()) == 2]
    assert bounds == pytest.approx([0.0965232, 0.1375457], abs=3e-5)
    small = ["sweep.frequency.count=12", "sweep.shake_y.count=12", "duration=1"]
    assert "Mathieu's bounds" in legend_of(dp.plot(run("upside-down", *small)))
    assert "Mathieu's bounds" not in legend_of(
        dp.plot(run("upside-down", *small, "start.theta1=1"))
    )


def test_basins_are_named_after_their_attractors():
    result = run("basins", "sweep.theta1.count=24", "sweep.omega1.count=24")
    figure = dp.plot(result)
    assert_tidy(figure)
    names = {"period 1 with rotation −1", "period 1 swing (A)", "period 1 swing (B)"}
    assert names <= set(legend_of(figure))
    colors = np.asarray(figure.axes[0].images[0].get_array())
    for rotation in (-1, 1):
        assert len(np.unique(colors[result.rotation1.values == rotation], axis=0)) == 1
    assert "basin" not in result


def test_each_case_has_its_own_basins_and_shares():
    cases = "cases={weak: {torque1: 0.9}, strong: {torque1: 1.07}}"
    small = ["sweep.theta1.count=12", "sweep.omega1.count=12", cases]
    result = run("basins", *small, "pendulum.damping1=0.5", "drive.frequency=2/3")
    share = dp.basins(result).share
    assert share.sel(case="weak", attractor="period 1 swing") == 1
    mirrored = share.sel(case="strong", attractor=["period 2 swing (A)", "period 2 swing (B)"])
    assert mirrored.sum() == pytest.approx(1)
    assert mirrored.min() > 0.3
    assert_tidy(dp.plot(result))


def test_the_upright_rest_is_one_attractor(dpchaos):
    printed = dpchaos.run(
        "pendulum: {shape: rigid, com1: 1, com2: 0, inertia1: 0, inertia2: 1, damping1: 2}\n"
        "drive: {frequency: 40, shake_y: 0.2}\nsweep: {theta1: [-3, -2.9, 0.5, 2.9, 3]}\n"
        "duration: 100\nmeasure: attractor"
    ).stdout
    assert "a single pendulum" in printed
    assert "theta2 (rad)" not in printed
    angles = dp.open("a.h5").attractor_theta1.values
    assert angles == pytest.approx([np.pi, np.pi, 0, np.pi, np.pi], abs=1e-4)


def test_a_cloud_is_drawn_by_its_basins():
    cloud = run("basins", "sweep=null", "ensemble={count: 40, spread: {theta1: 2, omega1: 1}}")
    figure = dp.plot(cloud)
    assert_tidy(figure)
    assert "rotation +1" in " ".join(texts(figure).split())


def test_the_default_samples_show_a_fast_drive():
    result = dp.run("drive: {frequency: 100 Hz, shake_y: 0.01}\nduration: 0.1\nmeasure: trajectory")
    assert result.pivot_y.min() == pytest.approx(-0.01)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("drive: {torque1: 1}", "is constant"),
        ("drive: {shake_y: 1}", "shakes nothing"),
        ("drive: {frequency: 1}", "drives nothing"),
        ("drive: {shake_y: 0.1}\nsweep: {frequency: {from: 1 Hz, to: 3, count: 2}}", "3 rad/s"),
    ],
)
def test_a_likely_slip_in_a_drive_is_refused(config, words):
    with pytest.raises(dp.InputError, match=words):
        dp.run(config + "\nduration: 1\nmeasure: flip")


def test_a_table_sets_the_drive_in_the_units_that_people_type(dpchaos):
    Path("drives.csv").write_text("Frequency (Hz),Shake Y (cm)\n1.5,10\n2 Hz,5\n")
    result = dp.run("starts: drives.csv\nduration: 1\nmeasure: flip")
    assert result.drawn_frequency.values == pytest.approx([3 * np.pi, 4 * np.pi])
    assert result.drawn_shake_y.values == pytest.approx([0.1, 0.05])


def test_starts_that_have_not_settled_are_called_so():
    result = run("basins", "sweep.theta1.count=12", "sweep.omega1.count=12", "duration=50")
    assert legend_of(dp.plot(result)) == ["not settled"]


def test_the_boundaries_of_basins_are_fractal_under_a_drive_and_smooth_under_strong_friction():
    driven = dp.uncertainty_exponent(CONFIGS / "basins.yaml", [1e-5, 1e-4, 1e-3], pairs=600)
    assert 0 < driven.exponent < 0.3
    options = {"epsilons": [0.003, 0.01, 0.03], "pairs": 10_000}
    strong = ["pendulum={damping1: 1, damping2: 1}"]
    damped = dp.uncertainty_exponent(CONFIGS / "turns.yaml", overrides=strong, **options)
    assert damped.exponent == pytest.approx(1, abs=3 * damped.exponent_stderr.item())
    with pytest.raises(dp.InputError, match="settle only after the duration"):
        dp.uncertainty_exponent(CONFIGS / "turns.yaml", overrides=["duration=5"], **options)


def test_a_shaken_pendulum_is_drawn_from_its_pivot(tmp_path):
    result = run("standing", "duration=0.3")
    figure = dp.plot(result)
    assert_tidy(figure)
    assert "shake_y 0.12 m" in texts(figure)
    assert any(line.get_ydata()[0] == 0.12 for axes in figure.axes for line in axes.lines)
    dp.animate(result, tmp_path / "a.gif", progress=False)
    periods = 0.3 * 60 / (2 * np.pi)
    with Image.open(tmp_path / "a.gif") as film:
        assert film.n_frames >= 6 * periods
