"""The window under Xvfb, with real keys and clicks."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture
def display(monkeypatch):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1200x680x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


def xdotool(*arguments):
    subprocess.run(
        ["xdotool", *map(str, arguments)], check=True, timeout=60, stdout=subprocess.DEVNULL
    )


def test_space_changes_the_start_and_a_clicked_cell_flips_at_its_time(dpchaos, display):
    view = subprocess.Popen(
        ["timeout", "120", dpchaos.path, "view", "--seed", "7"], stdout=subprocess.PIPE, text=True
    )

    def line(beginning):
        return next(each for each in view.stdout if each.startswith(beginning))

    def screenshot():
        xdotool("key", "s")
        return Image.open(line("Saved").split()[1])

    first = line("Random start")
    xdotool("search", "--sync", "--onlyvisible", "--name", "dpchaos", "windowfocus", "--sync")
    xdotool("mousemove", 1060, 250, "key", "space")
    assert line("Random start") != first

    Path("dpchaos-1.png").write_text("mine")
    while screenshot().getpixel((1060, 250)) in {(0x1F, 0x24, 0x2C), (0x14, 0x17, 0x1C)}:
        time.sleep(0.1)
    xdotool("click", 1, "key", "plus", "key", "plus")
    on_map = re.search(r"flip_time (\S+) s", line("Released"))[1]
    assert f"{float(line('Flipped').split()[2]):.5g}" == on_map

    xdotool("click", 4, "key", "w")
    saved = line("Saved").split()[1]
    xdotool("key", "q")
    assert view.wait() == 0
    assert Path("dpchaos-1.png").read_text() == "mine"
    assert "1,048,576 starts" in dpchaos("check", saved).stdout


@pytest.mark.parametrize(
    ("layout", "w", "bracket"), [("ru", 25, 34), ("de", 25, "ISO_Level3_Shift+17")]
)
def test_keys_work_under_other_layouts_and_a_signal_is_in_the_status(
    dpchaos, display, layout, w, bracket
):
    """xdotool takes a number for the code of a physical key."""
    view = dpchaos.start("view", "--seed", "7")
    try:
        xdotool("search", "--sync", "--onlyvisible", "--name", "dpchaos", "windowfocus", "--sync")
        # The server forgets its layout when its keyboard changes, as at xdotool's first key.
        xdotool("key", "Shift_L")
        subprocess.run(["setxkbmap", layout], check=True)
        xdotool("key", "--delay", 100, bracket, w)
        saved = next(line for line in view.stdout if line.startswith("Saved")).split()[1]
        assert "duration: 15" in Path(saved).read_text()
    finally:
        view.terminate()
    assert view.wait() == 128 + signal.SIGTERM


def test_without_a_display_there_is_one_clear_line(dpchaos):
    env = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    assert "there is no display" in dpchaos.refusal("view", env=env)
    assert "cannot read none.yaml" in dpchaos.refusal("view", "none.yaml", env=env)


def test_the_command_itself_loads_no_window_cluster_or_python(dpchaos):
    libraries = subprocess.check_output(["ldd", dpchaos.path], text=True)
    assert "libhdf5" in libraries
    assert not re.search("SDL|libmpi|python", libraries)
