from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from matplotlib.text import Text
from scipy import stats

import dpchaos as dp
from dpchaos._numerics.members import mean_with_error, percentiles
from dpchaos._numerics.sobol import TOO_FEW_VARY, sobol_indices

WIDTHS = {"m2": 0.8, "l1": 0.5, "l2": 0.6, "theta1": 0.01}


SINGLE = dict(shape="rigid", m1=0.5, m2=0.5, com1=1, com2=0, inertia1=0, inertia2=1, damping1=0.5)


def config(measure, count=512, start=2, **spread):
    return {
        "start": {"theta1": start, "theta2": start},
        "ensemble": {"count": count, "spread": spread or {"theta1": 1e-3, "l1": "0.01%"}},
        "measure": measure,
    }


def exact_indices(sign):
    """Of a mode's frequency in closed form, by Gauss-Legendre quadrature over m2, l1 and l2."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    m2, l1, l2 = np.meshgrid(
        *(1 + WIDTHS[key] * nodes for key in ("m2", "l1", "l2")), indexing="ij"
    )
    half = (1 + m2) * (l1 + l2) / 2
    f = np.sqrt(9.81 * (half + sign * np.sqrt(half**2 - (1 + m2) * l1 * l2)) / (l1 * l2))

    def mean(values, *axes):
        for axis in sorted(axes, reverse=True):
            values = np.average(values, axis, weights)
        return values

    f = f - mean(f, 0, 1, 2)
    first = [mean(mean(f, *{0, 1, 2} - {i}) ** 2, 0) for i in range(3)]
    rest = [mean(mean(f, i) ** 2, 0, 1) for i in range(3)]
    variance = mean(f**2, 0, 1, 2)
    return {"first": np.append(first / variance, 0), "total": np.append(1 - rest / variance, 0)}


def mode_study(count, seed):
    ensemble = {"count": count, "seed": seed, "spread": WIDTHS, "distribution": "uniform"}
    return dp.sensitivity(
        {"ensemble": ensemble, "duration": 0.01, "measure": "linear"}, "mode_frequency"
    )


def test_the_intervals_hold_the_closed_form_of_the_mode_frequencies_19_times_in_20():
    exact = [exact_indices(sign) for sign in (-1, 1)]
    inside = []
    for seed in range(40):
        study = mode_study(1000, seed)
        for order in ("first", "total"):
            low, high = (study[f"mode_frequency_{order}_order_{end}"] for end in ("low", "high"))
            truth = np.transpose([each[order] for each in exact])
            inside.append(((low <= truth) & (truth <= high)).values[:3])
    assert 0.92 < np.mean(inside) < 0.98
    large = mode_study(50_000, 0).mode_frequency_total_order
    assert large.dims == ("input", "mode")
    np.testing.assert_allclose(large.T, [each["total"] for each in exact], atol=0.015)
    assert (large.sel(input="theta1") == 0).all()


def test_rows_that_are_left_out_change_nothing_and_the_intervals_are_scipys_bootstrap():
    a, b = np.random.default_rng(2).uniform(-1, 1, (2, 2, 1024))
    f = np.array([x + y + 2 * x * y + 5 for x, y in (a, b, (b[0], a[1]), (a[0], b[1]))])[:, None]
    expected = stats.sobol_indices(
        func={"f_A": f[0].copy(), "f_B": f[1].copy(), "f_AB": f[2:].copy()}, n=1024
    )
    gaps = np.ones((4, 1, 50))
    gaps[2] = np.nan
    found = sobol_indices(np.concatenate([gaps, f], axis=2))
    np.testing.assert_allclose(found.total[0, 0], expected.total_order, rtol=1e-12)
    np.testing.assert_allclose(found.first[0, 0], expected.first_order, rtol=1e-12)
    np.random.seed(1)
    np.testing.assert_allclose(
        found.total[1:, 0], tuple(expected.bootstrap().total_order.confidence_interval), atol=0.02
    )


def test_a_history_is_ranked_until_chaos_makes_every_input_matter():
    study = dp.sensitivity(config({"trajectory": {"times": [0, 0.5, 1, 2, 30, 40]}}), "omega2")
    meanings = np.array(study.omega2_ranking.flag_meanings.split())[study.omega2_ranking]
    assert list(meanings) == ["constant", *["meaningful"] * 3, *["every_input_matters"] * 2]
    assert "From time = 30 s on, chaos has made every input matter completely" in study.summary
    assert not any(str(name).startswith("theta") for name in study)
    (axes,) = dp.plot(study).axes
    np.testing.assert_array_equal(
        axes.lines[1].get_ydata(), study.omega2_total_order.sel(input="l1")
    )


def test_it_says_how_it_treats_starts_that_never_flip_or_that_fail():
    flips = config({"flip": {"duration": 3}}, theta1=0.5, theta2=0.5)
    study = dp.sensitivity(flips)
    assert "had no flip in time, and count as the duration, 3 s" in study.summary
    assert study.flip_time_samples == 512
    with pytest.warns(UserWarning, match="failed"):
        study = dp.sensitivity(flips | {"integrator": {"dt": 0.05, "max_energy_error": 1e-4}})
    assert "failed. The rows" in study.summary
    assert study.flip_time_samples < 460
    assert study.flip_time_total_order.isnull().all()


def test_the_command_writes_a_result_that_every_reader_opens(dpchaos):
    Path("a.yaml").write_text(
        "start: {theta1: 0.1}\ncases: {light: {m2: 0.1}, heavy: }\nduration: 1\nmeasure: linear\n"
        "ensemble: {count: 100, spread: {m1: 0.1%, l1: 5%}}"
    )
    printed = dpchaos("sensitivity", "a.yaml", "-o", "s.h5").stdout
    assert "mode_frequency, heavy, mode = 1" in printed and "l1 matters most" in printed
    assert Path("s.png").exists()
    assert printed.split("\nWrote")[0] in dpchaos("info", "s.h5").stdout
    xr.testing.assert_equal(dp.open("s.h5"), dp.sensitivity("s.h5"))
    assert (
        len(dpchaos("export", "s.h5", "--variable", "linear_error_total_order").stdout.splitlines())
        == 5
    )
    assert "l1" in [
        text.get_text() for text in dp.plot(dp.open("s.h5"), "linear_error").findobj(Text)
    ]
    assert "--force" in dpchaos.refusal("sensitivity", "a.yaml", "-o", "s.h5")


@pytest.mark.parametrize(
    ("given", "variable", "message"),
    [
        (config({"flip": {"duration": 1}}, theta1=0.1), None, "needs at least two"),
        (config({"flip": {"duration": 1}}, count=8), None, "at least 32"),
        (config({"flip": {"duration": 1}}), "flip_arm", "not a number.*choose from flip_time"),
        (config({"trajectory": {"duration": 1000}}), None, "GiB"),
    ],
)
def test_what_makes_no_sense_is_refused_before_any_work(given, variable, message):
    with pytest.raises(dp.InputError, match=message):
        dp.sensitivity(given, variable)


@pytest.mark.parametrize("block", [0, 3])
def test_a_rare_event_gives_no_ranking(block):
    values = np.full((4, 1, 512), 10.0)
    values[block, 0, :2] = 3
    found = sobol_indices(values)
    assert found.ranking == TOO_FEW_VARY and np.isnan(found.total).all()


def test_an_angle_that_straddles_pi_has_the_statistics_of_the_unwrapped_one(dpchaos):
    standing = {
        "pendulum": SINGLE,
        "drive": {"frequency": 60, "shake_y": 0.1},
        "start": {"theta1": "pi"},
        "ensemble": {"count": 4096, "spread": {"theta1": 0.02, "omega1": 0.03}},
        "measure": {"strobe": {"points": 6}, "trajectory": {"times": [np.pi / 6]}},
    }
    study = dp.sensitivity(standing, ["strobe_theta1", "theta1"]).isel(cycle=5, time=0)
    np.testing.assert_allclose(study.strobe_theta1_total_order, [0.071, 0.929], rtol=0.01)
    for end in ("total_order", "first_order_low", "spread"):
        np.testing.assert_allclose(study[f"strobe_theta1_{end}"], study[f"theta1_{end}"], 1e-3)
    assert abs(study.strobe_theta1_mean) == pytest.approx(np.pi, abs=1e-3)

    cloud = dp.run(standing, output="cloud.h5")
    true = cloud.theta1.isel(time=0)
    (line,) = (
        each
        for each in dpchaos("info", "cloud.h5").stdout.splitlines()
        if "strobe_theta1[5]" in each
    )
    printed = np.array(line.split()[2:], float) % (2 * np.pi)
    np.testing.assert_allclose(printed, true.quantile([0, 0.05, 0.5, 0.95, 1]), atol=1e-3)
    angle = cloud.strobe_theta1.isel(cycle=5)
    assert np.ptp(percentiles(angle, [0.05, 0.95], ["member"])) < 4 * true.std()
    _, error = mean_with_error(angle, None, ["member"])
    assert float(error) == pytest.approx(float(true.std()) / 64, rel=1e-3)


def test_what_is_left_of_a_transient_is_not_ranked():
    one_swing = {
        "pendulum": SINGLE | {"g": 1},
        "drive": {"frequency": "2/3", "torque1": 0.5},
        "start": {"theta1": 0.2},
        "ensemble": {"count": 512, "spread": {"theta1": 0.05, "omega1": 0.05}},
        "duration": 500,
        "measure": "attractor",
    }
    study = dp.sensitivity(one_swing, ["attractor_theta1", "attractor_omega1"])
    assert study.attractor_theta1_spread > 0
    assert study.summary.count("does not vary") == 2 and "matters" not in study.summary


def test_the_mean_and_spread_are_those_of_the_variable():
    study = dp.sensitivity(
        config({"trajectory": {"times": [1e-6]}}, theta1=0.01, theta2=0.5), "theta1"
    )
    assert study.theta1_spread.item() == pytest.approx(0.01, rel=0.07)
    assert study.theta1_mean.item() == pytest.approx(2, abs=1e-3)
    assert "The mean is 2 rad, and the standard deviation 0.0" in study.summary


def test_angles_all_round_the_circle_have_no_mean():
    even = np.random.default_rng(1).uniform(-np.pi, np.pi, (4, 1, 500))
    assert np.isnan(sobol_indices(even, circular=True).mean).all()
    assert sobol_indices(even / 10 + 3, circular=True).mean == pytest.approx(3, abs=0.02)
