"""Fixtures for the tests of the built command."""

import gc
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import warm_start
from same_bits import bits_of

ROOT = Path(__file__).resolve().parent.parent
BUILT = ROOT / "build/bin/dpchaos"

# A shell starts background jobs with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The commands set these for themselves as they start, which is too late for a fork.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# As in the commands. By default, much of a figure's time goes to searching for reference cycles.
gc.set_threshold(200_000)


class Command:
    """The built dpchaos, run in a folder of its own."""

    def __init__(self, path):
        self.path = path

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


@pytest.fixture(autouse=True)
def _close_figures():
    """Once a test has made matplotlib load pyplot, that keeps every figure, and warns at twenty."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def root():
    return ROOT


@pytest.fixture(scope="session")
def warm_copy():
    """A copy of the command, beside launchers that fork a Python with everything imported."""
    environment = dict(os.environ)
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener,
    ):
        listener.bind(address := f"{folder}/socket")
        listener.listen()
        for real in BUILT.parent.glob("dpchaos-*"):
            launcher, command = Path(folder, real.name), real.name.removeprefix("dpchaos-")
            if command not in warm_start.COMMANDS:
                launcher.symlink_to(real)
                continue
            launcher.touch(0o700)
            launcher.write_text(
                f"#!{sys.executable} -SIB\nimport sys\nsys.path.append({str(ROOT / 'tests')!r})\n"
                f"from warm_start import launch\nlaunch{address, command, str(real), environment}"
            )
        with subprocess.Popen(
            [sys.executable, warm_start.__file__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=environment | {"PYTHONPATH": str(ROOT / "build/python")},
        ):
            listener.close()  # Should the server die, a launcher then fails and does not hang.
            yield Path(shutil.copy(BUILT, folder))


@pytest.fixture
def dpchaos(tmp_path, monkeypatch, warm_copy):
    monkeypatch.chdir(tmp_path)
    return Command(warm_copy)


@pytest.fixture
def cold_dpchaos(dpchaos):
    """The command as users run it, which starts a new Python for each hand-over."""
    return Command(BUILT)


@pytest.fixture
def bits():
    return bits_of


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
