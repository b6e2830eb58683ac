"""Damage to a result is noticed, and forked processes read a sound one rightly."""

import multiprocessing
import pickle
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr

import dpchaos as dp

CASES = """
cases: {small: {theta1: 0.1}, large: {theta1: 2}}
sweep: {m2: [1, 2, 3]}
duration: 2
measure: [flip, trajectory]
"""
SINGLE = "start: {theta1: 2}\nduration: 1\nmeasure: [flip, lyapunov]"


def damaged(data, random):
    data = bytearray(data)
    at, size = random.integers(len(data)), random.integers(1, 4096)
    kind = random.integers(4)
    if kind == 0:
        data[at] ^= 1 << random.integers(8)
    elif kind == 3:
        del data[at:]
    else:
        size = len(data[at : at + size])
        data[at : at + size] = bytes(size) if kind == 1 else random.bytes(size)
    return data


@pytest.mark.parametrize("name", ["a.h5", "single.h5", "diff.h5", "a.0-of-1.h5"])
def test_all_damage_to_a_small_file_is_refused(dpchaos, name):
    dpchaos.run(CASES)
    dpchaos("run", "a.yaml", "--shard", "0/1")
    dpchaos.run(SINGLE, name="single")
    dp.compare("a.h5", "a.h5", output="diff.h5")
    whole, random = Path(name).read_bytes(), np.random.default_rng(len(name))
    for _ in range(60):
        data = damaged(whole, random)
        Path("damaged.h5").write_bytes(data)
        if data != whole:
            assert "cannot read damaged.h5" in dpchaos.refusal("info", "damaged.h5", timeout=20)


def test_damage_among_the_chunks_of_a_large_file_is_noticed_when_they_are_read(dpchaos):
    sweep = {"theta1": np.linspace(1, 3, 40)}
    config = {"sweep": sweep, "duration": 10, "measure": {"trajectory": {"every": 1e-3}}}
    expected = dp.run(config, output="a.h5").load()
    whole, random = Path("a.h5").read_bytes(), np.random.default_rng(0)
    assert len(whole) > 20e6, "the seal must leave the chunks out"
    refusals = []
    for _ in range(12):
        Path("damaged.h5").write_bytes(damaged(whole, random))
        with pytest.raises((dp.InputError, OSError)) as caught, dp.open("damaged.h5") as found:
            assert found.load().identical(expected)
        refusals.append(caught.type)
    assert set(refusals) == {dp.InputError, OSError}


def test_a_result_that_h5py_has_changed_in_place_still_opens(dpchaos):
    dpchaos.run(CASES)
    with h5py.File("a.h5", "r+") as file:
        file.attrs["lab"] = "room 4"
        file["flip_time"].attrs["long_name"] = "first flip"
    assert dp.open("a.h5").flip_time.long_name == "first flip"
    with h5py.File("a.h5", "r+"):
        pass
    dpchaos("info", "a.h5")


def mismatches(seed):
    random = np.random.default_rng(seed)
    names = random.choice(list(EXPECTED.variables), 150)
    return [
        name
        for name in names
        if not OPENED[name].variable[...].copy().equals(EXPECTED[name].variable)
    ]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_processes_read_the_right_values(dpchaos):
    global OPENED, EXPECTED
    dpchaos.run(CASES.replace("duration: 2", "duration: 20"))
    EXPECTED, OPENED = xr.load_dataset("a.h5", decode_timedelta=False), dp.open("a.h5")
    with multiprocessing.get_context("fork").Pool(4) as pool:
        assert pool.map(mismatches, range(8)) == [[]] * 8


def test_an_open_result_can_be_sent_to_a_new_process(dpchaos):
    dpchaos.run(SINGLE)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).lyapunov.item())"
    sent = pickle.dumps(dp.open("a.h5"))
    done = subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True)
    assert float(done.stdout) == dp.open("a.h5").lyapunov
