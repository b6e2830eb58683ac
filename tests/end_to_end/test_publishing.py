"""A finished file is never harmed, whatever the locks, the streams and the signals."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

import dpchaos as dp

SLOW = "start: {theta1: 2}\nintegrator: {dt: 0.001}\nmeasure: {trajectory: {every: 1e6}}\n"
SLOW += "duration: 5000"
LONG_HISTORY = "{start: {theta1: 2}, duration: 400, measure: {trajectory: {every: 1e-4}}}"
WIDE_MAP = """
sweep: {theta1: {from: 1, to: 3, count: 1500}, theta2: {from: 1, to: 3, count: 1500}}
duration: 0.01
measure: flip
"""


@pytest.fixture
def on(root):
    """The environment for a kind of file system, of those in odd_file_system.cpp."""
    shim = str(root / "build/tests/libodd_file_system.so")
    return lambda kind: os.environ | {"LD_PRELOAD": shim, "ODD_FILE_SYSTEM": kind}


def wait_for(pattern, process, size=0):
    def sizes():
        for path in Path().glob(pattern):
            try:
                yield path.stat().st_size
            except FileNotFoundError:
                continue

    while max(sizes(), default=-1) < size:
        assert process.poll() is None, process.communicate()
        time.sleep(0.001)


def shell(dpchaos, line):
    command = ["bash", "-o", "pipefail", "-c", f'"$0" {line}', dpchaos.path]
    return subprocess.run(command, capture_output=True).returncode


@pytest.mark.parametrize("closed", ["2>&-", ">&-", ">&- 2>&- <&-", "2>&1 | head -c 1"])
def test_a_run_is_whole_when_nobody_listens(dpchaos, window, bits, closed):
    dpchaos.run(window, "-o", "heard.h5")
    assert shell(dpchaos, f"run a.yaml {closed}") == 0
    assert bits("a.h5") == bits("heard.h5")
    assert Path("a.png").read_bytes() == Path("heard.png").read_bytes()
    assert sorted(map(str, Path().glob("a.*"))) == ["a.h5", "a.png", "a.yaml"]


@pytest.mark.parametrize("command", ["image a.h5 -o b.png", "plot a.h5 -o b.png"])
def test_a_picture_is_whole_when_nobody_listens(dpchaos, window, command):
    dpchaos.run(window)
    assert shell(dpchaos, f"{command} >&- 2>&-") == 0
    assert Path("b.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("kind", ["no_locks", "local_locks"])
def test_two_runs_that_cannot_see_each_other_both_keep_their_result(
    dpchaos, window, bits, on, kind
):
    dpchaos.run(SLOW, name="slow")
    first = dpchaos.start("run", "slow.yaml", "-o", "a.h5", env=on(kind))
    wait_for("a.h5.checkpoint", first)
    first.send_signal(signal.SIGSTOP)
    try:
        dpchaos.run(window, env=on(kind))
        second = bits("a.h5")
    finally:
        first.send_signal(signal.SIGCONT)
    said = first.communicate()[1]
    assert first.returncode == 1 and "another run has written a.h5" in said
    assert bits("a.h5") == second
    assert bits(said.split()[-1]) == bits("slow.h5")


@pytest.mark.parametrize("kind", ["no_locks", "mandatory", "forced"])
def test_every_command_works_whatever_the_locks(dpchaos, window, on, kind):
    env = os.environ | {"HDF5_USE_FILE_LOCKING": "TRUE"} if kind == "forced" else on(kind)
    dpchaos.run(window, env=env)
    for line in (
        "run a.yaml --force",
        "run a.yaml --shard 0/1",
        "merge a.0-of-1.h5 -o merged.h5",
        "info a.h5",
        "export a.h5 -o a.csv",
        "plot a.h5",
    ):
        dpchaos(*line.split(), env=env)
    script = "import dpchaos; dpchaos.open('a.h5').load(); dpchaos.run('a.yaml')"
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
    assert not list(Path().glob("*partial*"))


def test_what_a_killed_run_left_is_cleared_by_the_next(dpchaos, window):
    Path("a.yaml").write_text(SLOW)
    killed = dpchaos.start("run", "a.yaml")
    wait_for("a.h5.checkpoint", killed)
    killed.kill()
    killed.communicate()
    assert list(Path().glob("*.partial"))
    dpchaos.run(window)
    assert sorted(os.listdir()) == ["a.h5", "a.png", "a.yaml"]


def test_a_picture_or_table_never_replaces_a_result(dpchaos, window):
    dpchaos.run(window, "-o", "a.dat")
    dpchaos("run", "a.yaml")
    assert "would replace a result" in dpchaos.refusal("export", "a.h5", "-o", "a.dat")
    h5py.File("a.dat").close()


@pytest.mark.parametrize(
    ("config", "before", "line", "busy_with"),
    [
        (LONG_HISTORY, "check a.yaml", "run a.yaml", "a.h5.*.partial"),
        (WIDE_MAP, "run a.yaml --shard 0/1", "merge a.0-of-1.h5 -o b.h5", "b.h5.*.partial"),
        (WIDE_MAP, "run a.yaml", "export a.h5 -o b.csv", "b.csv.*.partial"),
        (WIDE_MAP, "run a.yaml", "image a.h5 -o b.png", "b.png.*.partial"),
        (WIDE_MAP, "run a.yaml", "plot a.h5 -o b.pdf", "b.pdf.*.partial"),
        (SLOW, "run a.yaml --set measure.trajectory.every=9", "plot a.h5 -o b.gif", "b.*.partial"),
    ],
    ids=["run", "merge", "export", "image", "plot", "film"],
)
def test_ctrl_c_leaves_nothing_but_a_checkpoint(dpchaos, config, before, line, busy_with):
    Path("a.yaml").write_text(config)
    dpchaos(*before.split())
    files = set(os.listdir())
    process = dpchaos.start(*line.split())
    wait_for(busy_with, process, 1_000_000 if config == LONG_HISTORY else 0)
    process.send_signal(signal.SIGINT)
    said = process.communicate()[1]
    assert process.returncode == 128 + signal.SIGINT
    assert "Traceback" not in said
    assert set(os.listdir()) - {"a.h5.checkpoint"} == files


def test_a_result_with_a_very_long_listed_axis_opens(dpchaos):
    angles = np.random.default_rng(1).uniform(0, 1, 220_000)
    config = {"sweep": {"theta1": angles}, "duration": 0.01, "measure": "flip"}
    with dp.run(config, output="a.h5") as result:
        assert len(result.attrs["config"]) > 4 * 2**20
        np.testing.assert_array_equal(result.start_theta1, angles)
    assert "220,000" in dpchaos("info", "a.h5").stdout


def test_a_map_too_wide_for_a_picture_is_a_finished_run(dpchaos):
    sweep = "sweep: {theta1: {from: 0, to: 0.1, count: 1200000}, theta2: [0, 0.1]}"
    said = dpchaos.run(sweep + "\nduration: 1\nmeasure: flip").stderr
    advice = said.split("draw it with dpchaos ")[1].split()
    dpchaos(*advice)
    assert sorted(os.listdir()) == ["a.h5", "a.png", "a.yaml"]


def test_a_dot_in_a_name_is_not_taken_for_its_extension(dpchaos, window):
    for name in ("m2=0.5", "m2=0.7"):
        dpchaos.run(window, "-o", name, "--set", f"pendulum.{name}")
    assert Path("m2=0.5.png").read_bytes() != Path("m2=0.7.png").read_bytes()
