"""The units, stored configs and figures of the user's own questions."""

import numpy as np
import pytest
from figure_checks import assert_tidy, legend_of

import dpchaos as dp
from dpchaos._recipes.survival import survival


def test_units_follow_from_a_formula_and_a_stored_config_runs_again(dpchaos):
    units = {
        "sqrt(2 * kinetic_energy2 / m2)": "m/s",
        "tension1 - m1 * g": "N",
        "abs(omega1) + 1": "rad/s",
        "cos(theta1 * size)": "1",
        "x1 + energy": "1",
        "theta1 / size": "1",
    }
    questions = {f"q{i}": {"most": formula} for i, formula in enumerate(units)}
    questions["action"] = {"integral": "energy"}
    config = {"start": {"theta1": "size"}, "sweep": {"size": [1, 2]}, "duration": 2}
    result = dp.run(config | {"measure": {"observe": questions}}, output="a.h5")
    assert [result[name].units for name in questions] == [*units.values(), "J s"]
    dpchaos("run", "a.h5", "-o", "b.h5")
    assert np.array_equal(dp.open("b.h5").q3, result.q3)


def test_a_survival_curve_is_that_of_wheels_whose_speeds_are_known():
    speeds = np.linspace(0.1, 4, 40)
    config = {"pendulum": {"g": 0}, "start": {"omega2": "omega1"}, "duration": 5}
    result = dp.run(config | {"sweep": {"omega1": speeds.tolist()}, "measure": "flip"})
    times, share, low, high = survival(result, "flip_time")
    assert share == pytest.approx([np.mean(np.pi / speeds > time + 1e-9) for time in times])
    assert ((low <= share) & (share <= high) & (low < high)).all()
    assert low[0] == pytest.approx(0.912, abs=1e-3)  # Clopper and Pearson's, for 40 of 40.


def test_each_swept_value_has_its_survival_curve():
    config = {"sweep": {"energy": [10, 30]}, "ensemble": {"count": 30, "seed": 1}, "duration": 5}
    result = dp.run(config | {"measure": {"observe": {"high": {"first": "y2 > 0"}}}})
    figure = dp.plot(result, kind="survival")
    assert_tidy(figure)
    assert legend_of(figure) == ["energy = 10 J", "energy = 30 J"]
    assert (figure.axes[0].lines[0].get_ydata() == 1).all()  # Bob 2 needs 14.7 J to get there.


def test_a_long_sweep_of_sections_is_a_bifurcation_diagram():
    sweep = {"theta1": {"from": 0.2, "to": 2.5, "count": 12}}
    result = dp.run({"sweep": sweep, "duration": 200, "measure": {"poincare": {"points": 40}}})
    figure = dp.plot(result)
    assert_tidy(figure)
    assert "Lyapunov" in figure.axes[1].get_ylabel()


def test_the_past_has_negative_times_and_is_withheld_like_the_future():
    config = {"start": {"theta1": 2, "theta2": 2}, "duration": 300}
    past, future = (
        dp.run(config | {"measure": {"trajectory": {"every": 10, "time": way}}})
        for way in ("backward", "forward")
    )
    assert np.array_equal(past.time, -future.time)
    assert np.array_equal(past.omega1, -future.omega1, equal_nan=True)
    with pytest.warns(UserWarning, match="withheld"):
        assert "withheld" in legend_of(dp.plot(past))
    with pytest.raises(dp.InputError, match="only runs forward"):
        dp.animate(past, "past.gif")
