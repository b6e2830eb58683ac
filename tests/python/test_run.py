import _thread
import ctypes
import platform
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
import yaml

import dpchaos as dp

FLIP = {"duration": 6, "measure": "flip"}
ENDLESS = {
    "start": {"theta1": 2},
    "duration": 1e9,
    "integrator": {"dt": 0.1, "max_energy_error": 1e9},
    "measure": "lyapunov",
}


@pytest.mark.parametrize("name", ["regimes", "cloud", "swing-steps"])
def test_a_file_and_a_dict_give_the_bits_of_the_command(dpchaos, root, name):
    path = root / f"configs/{name}.yaml"
    dpchaos("run", path)
    stored = dp.open(f"{name}.h5")
    for result in dp.run(path), dp.run(yaml.safe_load(path.read_text())):
        xr.testing.assert_equal(result, stored)
        assert result.attrs["config"] == stored.attrs["config"]
        assert all(
            result[each].values.tobytes() == stored[each].values.tobytes() for each in stored
        )


def test_arrays_are_axes_to_the_last_bit():
    angles = np.random.default_rng(1).uniform(1, 3, 2000)
    result = dp.run(
        FLIP | {"sweep": {"theta1": angles, "m2": np.float32([0.1])}, "duration": np.int64(1)}
    )
    assert result.start_theta1.values.tobytes() == angles.tobytes()
    assert result.m2.item() == float(np.float32(0.1))


def test_starts_replace_the_swept_angles_and_meet_the_reference(root):
    starts = np.asfortranarray([[2, 2, 0, 0], [2.5, -1, 0, 0], [3, 0.5, 0, 0]])
    result = dp.run(root / "configs/flip-fractal.yaml", starts=starts)
    assert result.flip_time.dims == ("start",)
    np.testing.assert_allclose(
        result.flip_time, [4.82498551935, 2.78244013565, 1.82182695078], atol=1e-9
    )
    np.testing.assert_array_equal(result.initial_theta2, starts[:, 1])


def test_starts_go_with_a_swept_pendulum():
    result = dp.run(
        FLIP | {"sweep": {"g": [9.81, 4 * 9.81]}}, starts=[[2, 2, 0, 0], [3, 0.5, 0, 0]]
    )
    np.testing.assert_allclose(result.flip_time[0], 2 * result.flip_time[1])


def test_stored_starts_reproduce_the_file_or_say_where_they_are(dpchaos, bits):
    starts = np.random.default_rng(2).uniform(-6, 6, (10_001, 4))
    for count in (50, 10_001):
        dp.run(FLIP | {"duration": 0.1}, starts=starts[:count], output=f"{count}.h5").close()
        Path(f"{count}.yaml").write_text(dpchaos("info", "--config", f"{count}.h5").stdout)
    dpchaos("run", "50.yaml", "-o", "again.h5")
    assert bits("again.h5") == bits("50.h5")
    assert "initial_*" in dpchaos.refusal("check", "10001.yaml")


@pytest.mark.parametrize(
    ("starts", "cause"),
    [
        ([1, 2, 3, 4], r"shape \(n, 4\)"),
        (np.zeros((0, 4)), "at least one row"),
        ([[0, np.nan, 0, 0]], "theta2 at index 0"),
        ([[1j, 0, 0, 0]], "real numbers"),
    ],
)
def test_bad_starts_are_refused(starts, cause):
    with pytest.raises(dp.InputError, match=cause):
        dp.run(FLIP, starts=starts)


def test_errors_and_warnings_are_the_commands(dpchaos):
    Path("a.yaml").write_text("duration: 1\nmeasure: flip\nstart: {thetal: 1}\n")
    with pytest.raises(ValueError) as caught:
        dp.run("a.yaml")
    assert str(caught.value) == dpchaos.refusal("run", "a.yaml")
    with pytest.raises(dp.InputError, match="^config: start.theta1"):
        dp.run(FLIP | {"start": {"theta1": float("nan")}})
    with pytest.raises(dp.InputError, match="120 deg"):
        dp.run(FLIP | {"start": {"theta1": 120}})
    with pytest.warns(UserWarning, match="not degrees"):
        dp.run(FLIP, starts=[[120, 90, 0, 0]])
    with pytest.warns(UserWarning, match="not degrees"):
        swept = dp.run(FLIP | {"sweep": {"theta1": np.array([1, 7.1])}})
    assert swept.start_theta1.values.tolist() == [1, 7.1]
    with pytest.warns(UserWarning, match="duration is not used"):
        dp.run(FLIP | {"measure": {"flip": {"duration": 1}}})
    with pytest.warns(UserWarning, match="omega1 is not used"):
        dp.run(FLIP | {"start": {"omega1": 3}, "starts": [[2, 2, 0, 0]]})
    with pytest.warns(UserWarning, match="failed"):
        dp.run(
            FLIP | {"pendulum": {"l1": 0.001, "l2": 0.001}, "integrator": {"dt": 0.05}},
            starts=[[2, 2, 0, 0]],
        )


def test_other_threads_run_and_ctrl_c_stops(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)

    def interrupt():
        while "left" not in capsys.readouterr().err:
            time.sleep(0.05)
        _thread.interrupt_main()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        dp.run(ENDLESS | {"start": {"theta1": 0.1}})


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the modes' numbers are x86's")
@pytest.mark.parametrize("mode", [0x4000, 0x8040], ids=["upward", "fast-math"])
def test_the_callers_floating_point_modes_change_no_bit(mode):
    config = {
        "sweep": {"theta1": {"from": 0.1, "to": 3, "count": 7}, "omega1": [0.0, 1e-310]},
        "cases": {"tiny": {"g": 0}, "usual": {"theta2": 0.1}},
        "duration": 5,
        "measure": ["trajectory", "lyapunov"],
    }
    expected = dp.run(config)
    libm = ctypes.CDLL("libm.so.6")
    usual = (ctypes.c_uint32 * 2)()  # The control words of the x87 and of SSE.
    libm.fegetmode(usual)
    changed = (ctypes.c_uint32 * 2)(usual[0] | (mode & 0x6000) >> 3, usual[1] | mode)
    libm.fesetmode(changed)
    try:
        found = dp.run(config)
    finally:
        libm.fesetmode(usual)
    assert [
        each for each in found if found[each].values.tobytes() != expected[each].values.tobytes()
    ] == []


def test_a_run_in_memory_is_identical_to_one_in_a_file(tmp_path):
    config = {
        "cases": {"θ small": {"theta1": 0.1}, "large": {"theta1": 2}},
        "sweep": {"m2": {"from": 1, "to": 4, "count": 3, "scale": "log"}},
        "ensemble": {"count": 4, "spread": {"theta2": 0.1}},
        "measure": {
            "flip": None,
            "chaos": None,
            "poincare": {"points": 3},
            "trajectory": {"every": 1},
        },
        "duration": 2,
        "verify": True,
    }
    in_memory, in_file = dp.run(config), dp.run(config, output=tmp_path / "a.h5")
    for name in ("wall_time", "lanes_busy"):
        in_memory.attrs[name] = in_file.attrs[name]
    assert in_memory.identical(in_file)
    assert list(in_memory) == list(in_file)
    assert in_memory.dtypes == in_file.dtypes
    in_memory.flip_time.values[:] = 0  # The arrays are the user's own.
