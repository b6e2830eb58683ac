"""Fixtures for the tests of the built command."""

import signal
import subprocess
from pathlib import Path

import h5py
import pytest

ROOT = Path(__file__).resolve().parent.parent

# A shell starts background jobs with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Command:
    """The built dpchaos, run in a folder of its own."""

    path = ROOT / "build/bin/dpchaos"

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run(
            [self.path, *map(str, arguments)], capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def run(self, yaml, *arguments, name="a", **options):
        Path(f"{name}.yaml").write_text(yaml)
        return self("run", f"{name}.yaml", *arguments, **options)

    def refusal(self, *arguments, status=2, **options):
        """The one line with which the command stops."""
        (line,) = self(*arguments, status=status, **options).stderr.splitlines()
        return line

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [self.path, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def dpchaos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command()


@pytest.fixture
def bits():
    """Reads every numeric dataset of a result as bytes."""

    def read(path):
        with h5py.File(path) as file:
            names = set(file) - {"case", "table"} | {"table/values"}
            return {name: file[name][()].tobytes() for name in names if name in file}

    return read


@pytest.fixture
def window():
    """A map off centre, so that no turn or flip of it looks the same."""
    return """
sweep:
  theta1: {from: 1, to: 3, count: 5}
  theta2: {from: -1, to: 2, count: 3}
integrator: {dt: 0.005}
duration: 6
measure: flip
"""
