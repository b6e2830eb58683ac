import warnings
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import dpchaos as dp
from dpchaos._numerics.uncertainty import _fit


def test_a_small_swing_peaks_at_the_normal_modes_and_keeps_its_variance():
    swing = dp.run({"start": {"theta1": 0.001}, "duration": 200.005, "measure": "trajectory"})
    spectrum = dp.power_spectrum(swing)
    modes = np.sqrt(9.81 * (2 + np.sqrt(2) * np.array([-1, 1])))
    np.testing.assert_allclose(np.sort(spectrum.peak_frequency[:2]), modes, rtol=1e-5)
    assert spectrum.peak_frequency[2:].isnull().all()
    assert spectrum.power.integrate("frequency").item() == pytest.approx(
        swing.omega2.values.var(), rel=0.01
    )


def window(duration):
    span = {"from": -3, "to": 3, "count": 2}
    return {"sweep": {"theta1": span, "theta2": span}, "duration": duration, "measure": "flip"}


def test_a_straight_boundary_has_dimension_one_and_buffons_share():
    # Without gravity both arms turn as one, so the flips within 1 s end at theta = pi - 1.
    config = {
        "pendulum": {"g": 0, "m2": 1e-9},
        "start": {"omega1": 1},
        "sweep": {"theta1": [1.5, 2.5], "theta2": [-0.5, 0.5]},
        "measure": {"flip": {"duration": 1, "arm": 1}},
    }
    fit = dp.uncertainty_exponent(config, [0.003, 0.01, 0.03, 0.1], pairs=40_000)
    assert abs(fit.dimension - 1) < 3 * fit.exponent_stderr < 0.1
    off = fit.uncertain_fraction - 2 / np.pi * fit.epsilon
    assert (abs(off) < 4 * fit.uncertain_fraction_stderr).all()


def test_the_flip_fractal_has_no_one_exponent():
    with pytest.warns(UserWarning, match="no one exponent holds"):
        fit = dp.uncertainty_exponent(dp.run(window(60)), [1e-5, 1e-3, 0.1], pairs=10_000)
    assert fit.exponent.isnull() and fit.dimension.isnull()
    assert 0 < fit.local_slope[0] < fit.local_slope[1] - 0.1 < 0.5
    assert len(dp.plot(fit).axes) == 2


def test_the_exponent_of_a_power_law_is_covered_19_times_in_20():
    sizes, pairs = np.logspace(-6, -2, 5), np.full(5, 20_000)
    counts = np.random.default_rng(0).binomial(pairs, 0.1 * sizes**0.2, (300, 5))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        fits = xr.concat([_fit(sizes, each, pairs, 2) for each in counts], "trial")
    assert 0.92 < (abs(fits.exponent - 0.2) < 1.96 * fits.exponent_stderr).mean() < 0.99
    assert len(dp.plot(fits.isel(trial=0)).axes) == 2


@pytest.mark.parametrize(
    ("change", "epsilons", "cause"),
    [
        ({"sweep": {"m2": [1, 2]}}, [1e-3, 1e-2, 0.1], "start keys"),
        ({}, [0, 0.01, 0.1], "three epsilons"),
        ({}, [1e-9, 1e-8, 1e-7], "more pairs"),
    ],
)
def test_an_exponent_that_would_mean_nothing_is_refused(change, epsilons, cause):
    with pytest.raises(dp.InputError, match=cause):
        dp.uncertainty_exponent(window(1) | change, epsilons, pairs=100)


def test_the_first_peak_is_the_highest_point_even_next_to_zero_frequency():
    config = {"pendulum": {"l1": 2}, "duration": 8, "measure": "trajectory"}
    spectrum = dp.power_spectrum(dp.run(config, starts=[[3, 0.5, 0, 0], [0, 0, 0, 0]]))
    assert spectrum.peak_power[0, 0] == spectrum.power[0].max()
    assert spectrum.peak_frequency[1].isnull().all()


def test_a_spectrum_is_withheld_for_samples_too_far_apart_for_the_motion():
    def peaks(every):
        config = {"pendulum": {"l1": 0.01, "l2": 0.01}, "start": {"theta1": 0.01}, "duration": 50}
        return dp.power_spectrum(dp.run(config | {"measure": {"trajectory": {"every": every}}}))

    with pytest.warns(UserWarning, match="too far apart"):
        assert peaks(0.1).to_array().isnull().all()
    fast_mode = np.sqrt((2 + np.sqrt(2)) * 9.81 / 0.01)
    assert peaks(0.05).peak_frequency[0] == pytest.approx(fast_mode, rel=1e-3)


def test_the_onset_of_chaos_is_that_of_long_runs():
    def shell(*overrides):
        onset = Path(__file__).parents[2] / "configs/chaos-onset.yaml"
        return dp.run(onset, overrides=["sweep.energy=[10]", *overrides]).squeeze()

    truth = 0.175  # Of the same members after 5,000 s. Within 300 s, only 0.025 show their chaos.
    assert shell().chaotic_fraction == pytest.approx(truth, abs=0.025)
    short = shell("duration=300")
    assert short.chaotic_fraction < 0.05 and short.chaotic_fraction_high > truth
