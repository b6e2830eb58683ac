"""What `run` stores, and how it fails."""

import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr
import yaml

import dpchaos as dp

ENDLESS = "start: {theta1: 2}\nintegrator: {dt: 0.001}\nduration: 1e6\n"
ENDLESS += "measure: {trajectory: {every: 1e6}}"


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_xarray_reads_named_axes_text_and_floats(dpchaos, window, engine):
    dpchaos.run(window + "cases: {légère: {m2: 0.5}, b: }", "--set", "measure=[flip, trajectory]")
    with xr.open_dataset("a.h5", engine=engine) as result:
        assert result.flip_time.dims == ("case", "start_theta2", "start_theta1")
        assert result.theta1.dims == (*result.flip_time.dims, "time")
        assert list(result.case.values) == ["légère", "b"]
        assert list(result.start_theta2.values) == [-1, 0.5, 2]
        assert result.flip_time.dtype == result.time.dtype == np.float64
        assert result.flip_time.units == "s"
        assert (
            result.flip_outcome.flag_meanings
            == "none_in_time flipped impossible failed unresolved balanced"
        )
        assert result.format_version == 1
        assert yaml.safe_load(result.config)["integrator"]["dt"] == 0.005
        cell = result.sel(case="b", start_theta1=2.5, start_theta2=-1)
        assert float(cell.flip_time) == pytest.approx(2.78244013565, abs=1e-4)


def test_h5py_and_h5dump_read_it(dpchaos, window):
    dpchaos.run(window, "--set", "integrator.dt=1e-4")
    with h5py.File("a.h5") as file:
        assert file["flip_time"].compression == "gzip"
        assert file["flip_time"].attrs["units"] == "s"
        assert yaml.safe_load(file.attrs["config"])["integrator"]["dt"] == 1e-4
    assert b"flip_time" in subprocess.check_output(["h5dump", "a.h5"])


def test_the_stored_config_reproduces_the_bits(dpchaos, window, bits):
    summary = dpchaos.run(window, "--set", "pendulum.shape=rod").stdout
    assert "uniform rods" in summary
    assert dpchaos("info", "a.h5").stdout == summary
    dpchaos.run(dpchaos("info", "--config", "a.h5").stdout, name="again")
    assert bits("again.h5") == bits("a.h5")


def test_bits_summary_and_image_are_the_same_on_any_threads_and_libm(dpchaos, window, bits):
    config = window.replace("count: 5", "count: 4000")
    first = dpchaos.run(config, "--threads", 1, "-o", "first.h5").stdout
    old_processor = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2"}
    for arguments, env in [(["--threads", 8], None), (["--isa", "scalar"], old_processor)]:
        if env:
            config, first = window, dpchaos.run(window, "-f", "-o", "first.h5").stdout
        assert dpchaos.run(config, "--force", *arguments, env=env).stdout == first
        assert bits("a.h5") == bits("first.h5")
        assert Path("a.png").read_bytes() == Path("first.png").read_bytes()


def test_a_result_is_replaced_only_with_force_and_even_while_it_is_open(dpchaos, window):
    dpchaos.run(window)
    assert "--force" in dpchaos.refusal("run", "a.yaml")
    with h5py.File("a.h5") as held:
        dpchaos("run", "a.yaml", "--force", "--set", "sweep.theta1.count=7")
        assert held["flip_time"][()].shape == (3, 5)
    with h5py.File("a.h5") as file:
        assert file["flip_time"].shape == (3, 7)


@pytest.mark.parametrize("limit", [100, 30_000, 300_000])
def test_a_failed_write_says_so_and_keeps_the_earlier_result(dpchaos, window, limit):
    dpchaos.run(window)
    before = Path("a.h5").read_bytes()
    line = dpchaos.refusal(
        *("run", "a.yaml", "--force", "--set", "sweep.theta1.count=20000"),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert line.startswith("cannot write a.h5") and "File too large" in line
    assert Path("a.h5").read_bytes() == before
    assert not list(Path().glob("*partial*"))


def test_bad_usage_gets_one_line_and_leaves_nothing(dpchaos, window):
    Path("a.yaml").write_text(window.replace("0.005", "-0.01"))
    assert (
        dpchaos.refusal("run", "a.yaml") == "a.yaml:5:18: integrator.dt must be above 0, got -0.01"
    )
    Path("a.yaml").write_text(window)
    assert "folder does not exist" in dpchaos.refusal("run", "a.yaml", "-o", "nowhere/a.h5")
    assert "it is an input" in dpchaos.refusal("run", "a.yaml", "-f", "-o", "a.yaml")
    assert "No such file" in dpchaos.refusal("run", "b.yaml")
    assert "--threads" in dpchaos.refusal("run", "a.yaml", "--threads", 0)
    assert "not available" in dpchaos.refusal("run", "a.yaml", "--isa", "sse")
    assert os.listdir() == ["a.yaml"]


def test_an_interrupted_run_exits_with_the_signal_and_a_second_run_is_refused(dpchaos):
    Path("a.yaml").write_text(ENDLESS)
    with dpchaos.start("run", "a.yaml") as process:
        while not list(Path().glob("a.h5.*")):
            time.sleep(0.01)
        time.sleep(0.1)
        line = dpchaos.refusal("run", "a.yaml")
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 128 + signal.SIGTERM
    assert "another run" in line
    assert not Path("a.h5").exists()


def test_a_blow_up_is_counted_in_a_warning_that_names_dt(dpchaos):
    config = "pendulum: {l1: 0.001, l2: 0.001}\nstart: {theta1: 2, theta2: 2}\nmeasure: flip\n"
    done = dpchaos.run(config + "integrator: {dt: 0.05}\nduration: 1", "--quiet")
    assert "1 of 1 start failed" in done.stderr and "integrator.dt" in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("command", ["info", "image", "export"])
def test_what_is_not_a_whole_result_gets_one_line(dpchaos, window, command):
    dpchaos.run(window)
    Path("short.h5").write_bytes(Path("a.h5").read_bytes()[:9000])
    h5py.File("foreign.h5", "w").close()
    with h5py.File("a.h5", "r+") as file:
        file.attrs["format_version"] = 99
    assert "not a dpchaos result" in dpchaos.refusal(command, "a.yaml")
    assert "not a dpchaos result" in dpchaos.refusal(command, "foreign.h5")
    assert "cut short" in dpchaos.refusal(command, "short.h5")
    assert "format_version is 99" in dpchaos.refusal(command, "a.h5")


def test_every_ready_config_passes_check_with_no_warning(dpchaos, root):
    for path in (root / "configs").glob("*.yaml"):
        done = dpchaos("check", path)
        assert done.stderr == "", path
        assert "measure" in yaml.safe_load(done.stdout) and "# Time: about" in done.stdout


def test_a_start_that_would_take_for_ever_gives_up_and_names_the_bound(dpchaos):
    done = dpchaos.run("start: {omega1: 1e20}\nduration: 1\nmeasure: trajectory")
    assert "1 of 1 start failed" in done.stderr and "integrator.max_steps" in done.stderr


def test_times_are_labelled_as_they_would_be_typed(dpchaos):
    dpchaos.run("{start: {theta1: 2}, duration: 1, measure: trajectory}")
    assert list(xr.open_dataset("a.h5").time.values) == [i / 100 for i in range(101)]


def test_the_threads_that_ran_are_reported(dpchaos, window):
    said = dpchaos.run(window, "--threads", 8, env=os.environ | {"OMP_THREAD_LIMIT": "1"}).stderr
    assert "1 thread with" in said


def test_a_mistyped_command_or_flag_gets_a_suggestion(dpchaos):
    assert "did you mean run?" in dpchaos.refusal("rnu", "a.yaml")
    assert "did you mean --threads?" in dpchaos.refusal("run", "a.yaml", "--thread=2")


@pytest.mark.parametrize("command", ["image", "plot"])
def test_a_colour_range_may_begin_below_zero(dpchaos, window, command):
    dpchaos.run(window, "--set", "measure=lyapunov")
    dpchaos(command, "a.h5", "--color-range", "-1,1", "-o", "b.png")
    dpchaos(command, "a.h5", "--color-range=-1,1", "-o", "c.png")
    assert Path("b.png").read_bytes() == Path("c.png").read_bytes()


def test_an_unstable_step_at_rest_gets_a_warning_that_names_dt(dpchaos):
    config = "{pendulum: {m2: 1000}, integrator: {dt: 0.025}, duration: 100, measure: chaos}"
    assert "use a smaller integrator.dt" in dpchaos.run(config).stderr


@pytest.mark.parametrize(
    "columns, rows", [(128, 128), (301, 45), (1021, 37), (20011, 3), (40009, 1)]
)
def test_hdf5s_own_filters_read_what_the_workers_packed(dpchaos, columns, rows):
    half = {"from": -3, "to": 3}
    sweep = {
        "theta1": half | {"count": columns},
        "theta2": half | {"count": rows} if rows > 1 else [0],
    }
    config = {
        "sweep": sweep,
        "duration": 0.3,
        "measure": {"flip": None, "trajectory": {"every": 0.3}},
    }
    dpchaos.run(json.dumps(config))
    with h5py.File("a.h5") as file:
        assert (file["flip_time"].compression, file["flip_time"].fletcher32) == ("gzip", True)
        for name, expected in dp.run(config).items():
            assert file[name][()].tobytes() == expected.values.tobytes(), name


@pytest.mark.parametrize("members", [60, 3000], ids=["one chunk", "several"])
def test_a_file_has_the_values_and_statistics_of_a_run_in_memory(dpchaos, members):
    config = {"sweep": {"theta1": [1, 2, 3]}, "duration": 12, "measure": ["divergence", "chaos"]}
    config["ensemble"] = {"count": members, "spread": {"theta2": 0.1}}
    assert dp.run(config, output="a.h5").equals(dp.run(config))
