"""Ensembles, held to calculations that share nothing with the library."""

import numpy as np
import pytest
import xarray as xr
from scipy import stats

KEYS = ["theta1", "theta2", "omega1", "omega2"]


def drawn(dpchaos, ensemble, rest="duration: 1e-3\nmeasure: flip"):
    dpchaos.run(f"ensemble: {ensemble}\n{rest}", "--force")
    return xr.load_dataset("a.h5")


def thin_shell(energy):
    """Liouville's measure by definition: uniform in angles and momenta, kept near the energy."""
    random = np.random.default_rng(1)
    theta1, theta2 = random.uniform(-np.pi, np.pi, (2, 4_000_000))
    p1, p2 = random.uniform(-1, 1, (2, theta1.size)) * np.sqrt([[4.1 * energy], [2.1 * energy]])
    c = np.cos(theta1 - theta2)
    omega1, omega2 = (p1 - c * p2) / (2 - c**2), (2 * p2 - c * p1) / (2 - c**2)
    potential = 9.81 * (3 - 2 * np.cos(theta1) - np.cos(theta2))
    near = abs((p1 * omega1 + p2 * omega2) / 2 + potential - energy) < 0.01 * energy
    return np.array([theta1, theta2, omega1, omega2])[:, near]


@pytest.mark.parametrize("energy", [15, 70])
def test_a_shell_is_uniform_in_liouvilles_measure(dpchaos, energy):
    result = drawn(dpchaos, f"{{count: 30000, seed: 3, energy: {energy}}}")
    np.testing.assert_allclose(result.initial_energy, energy, rtol=1e-13)
    ours = np.array([result[f"initial_{key}"] for key in KEYS])

    def features(s):
        return [*s, np.cos(s[0] - s[1]) ** 2, s[2] * s[3] * np.cos(s[0] - s[1])]

    for a, b in zip(features(ours), features(thin_shell(energy)), strict=True):
        assert stats.ks_2samp(a, b).pvalue > 1e-3


def test_a_tiny_shell_is_drawn_at_once(dpchaos):
    result = drawn(dpchaos, "{count: 1000, energy: 1e-12}")
    np.testing.assert_allclose(result.initial_energy, 1e-12, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "law"), [("normal", stats.norm(1, 0.1)), ("uniform", stats.uniform(0.9, 0.2))]
)
def test_a_cloud_has_its_distribution(dpchaos, name, law):
    result = drawn(
        dpchaos, f"{{count: 9999, spread: {{theta1: 0.1, m2: 0.1}}, distribution: {name}}}"
    )
    assert stats.kstest(result.initial_theta1 + 1, law.cdf).pvalue > 1e-3
    assert stats.kstest(result.drawn_m2, law.cdf).pvalue > 1e-3
    assert abs(np.corrcoef(result.initial_theta1, result.drawn_m2)[0, 1]) < 0.04


def test_the_horizon_is_that_of_the_members(dpchaos):
    rest = (
        "cases: {calm: , wild: {theta1: 2}}\nduration: 20\nmeasure: {divergence: {against: start}}"
    )
    result = drawn(dpchaos, "{count: 200, spread: {theta1: 1e-3}}", rest)
    times = np.sort(result.divergence_time.sel(case="wild"))
    found = result[["horizon_least", "horizon_5_percent", "horizon_median"]].to_array()
    assert list(found.sel(case="wild")) == [times[0], times[9], times[99]]
    assert found.sel(case="calm").isnull().all()
    assert list(result.never_diverged) == [200, 0]
    assert "horizon_median" in dpchaos("info", "a.h5").stdout


def test_the_chaotic_fraction_has_wilsons_interval(dpchaos):
    rest = "sweep: {energy_ratio: [0.01, 0.22, 0.6]}\nduration: 200\nmeasure: chaos"
    result = drawn(dpchaos, "{count: 60}", rest)
    low, middle, high = result.chaotic_fraction.values
    assert low == 0 < middle < 0.9 < high
    for _, shell in result.groupby("shell_energy_ratio"):
        undecided, _, chaotic = np.bincount(shell.verdict.values.ravel(), minlength=3)
        least, most = (
            stats.binomtest(min(count, 60), 60).proportion_ci(method="wilson")
            for count in (chaotic, chaotic + 3 * undecided)
        )
        bounds = (shell.chaotic_fraction_low.item(), shell.chaotic_fraction_high.item())
        assert bounds == pytest.approx((least.low, most.high), abs=1e-12)
