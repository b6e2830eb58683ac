import io
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from figure_checks import assert_tidy, texts
from PIL import Image

import dpchaos as dp

NAMES = ["$a_b$ <x>", "_under", r"\frac $"]
CASES = {name: {"theta1": 1 + i / 2} for i, name in enumerate(NAMES)}
LINE = {"from": 1, "to": 3, "count": 10}
STARTS = {
    "rest": {},
    "cases": {"cases": CASES},
    "curve": {"sweep": {"theta1": LINE}},
    "panels": {"sweep": {"theta1": LINE, "m2": [2, 0.5, 1], "omega2": [0, 1]}},
    "clouds": {"cases": CASES, "ensemble": {"count": 9, "spread": {"theta2": 0.1}}},
    "shells": {"sweep": {"energy": [1, 40]}, "ensemble": {"count": 3}},
}
MEASURES = {
    "trajectory": {},
    "flip": {},
    "divergence": {"every": 0.5},
    "lyapunov": {"every": 0.5, "spectrum": True},
    "chaos": {},
    "poincare": {"points": 5},
    "linear": {"every": 0.5},
}


@pytest.mark.parametrize("starts", STARTS)
def test_every_measure_on_every_kind_of_starts_is_labelled_and_not_cut_off(starts):
    result = dp.run(STARTS[starts] | {"duration": 4, "measure": MEASURES})
    assert_tidy(dp.plot(result, kind="overview"))
    assert_tidy(dp.plot(result, ["flip_time", "separation"], width=3.375, font_size=8))
    assert_tidy(dp.plot(result, ["lyapunov_spectrum", "energy_error"]))


@pytest.mark.parametrize("name", ["swing", "real-rig", "swing-steps", "regimes"])
def test_the_ready_configs_get_their_own_figures(root, name):
    figure = dp.plot(dp.run(root / f"configs/{name}.yaml"))
    assert_tidy(figure)
    expected = {"swing-steps": "fourth order", "regimes": "verdict: chaotic"}.get(
        name, "angular velocity"
    )
    assert expected in texts(figure)


@pytest.mark.parametrize(
    "measure", ["trajectory", "flip", {"divergence": {"every": 1}}, "poincare"]
)
def test_case_names_are_shown_as_typed(measure):
    drawn = texts(dp.plot(dp.run({"cases": CASES, "duration": 3, "measure": measure})))
    assert all(f">{name}" in drawn for name in NAMES)


def test_each_cell_lies_at_its_coordinates_and_the_boundary_at_its_energy():
    span = {"from": 3, "to": -1, "count": 5}
    result = dp.run(
        {"sweep": {"theta1": span, "theta2": span | {"count": 3}}, "duration": 6, "measure": "flip"}
    )
    figure = dp.plot(result, "flip_outcome")
    axes = figure.axes[0]
    figure.savefig(png := io.BytesIO(), format="png")
    image = Image.open(png)
    for cell in result.flip_outcome.stack(cell=result.flip_outcome.dims):
        x, y = axes.transData.transform((cell.start_theta1.item(), cell.start_theta2.item()))
        assert image.getpixel((x, image.height - y))[0] == [0xFF, 0x00, 0x26][cell.item()]
    theta1, theta2 = axes.collections[0].get_paths()[0].vertices.T
    np.testing.assert_allclose(2 * np.cos(theta1) + np.cos(theta2), 1, atol=1e-3)


def test_the_command_writes_each_format(dpchaos):
    dpchaos.run("cases: {a: {theta1: 1}, b: {theta1: 2}}\nduration: 0.4\nmeasure: trajectory")
    dpchaos("plot", "a.h5")
    assert Image.open("a.figure.png").width > 1000
    dpchaos("plot", "a.h5", "-o", "a.pdf", "--slice", "case=b")
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")
    dpchaos("plot", "a.h5", "-o", "a.gif")
    assert Image.open("a.gif").n_frames == 20
    dpchaos("plot", "a.h5", "-o", "a.mp4")
    count = "ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 a.mp4"
    assert int(subprocess.check_output(count.split())) == 20
    assert "no such axis" in dpchaos.refusal("plot", "a.h5", "--slice", "m2=1")
    assert "must end in" in dpchaos.refusal("plot", "a.h5", "-o", "a.jpg")


def spoil(how):
    whole = Path("a.h5").read_bytes()
    Path("bad.h5").write_bytes(
        {"text": b"hello", "short": whole[: len(whole) // 2]}.get(how, whole)
    )
    if how == "newer":
        with h5py.File("bad.h5", "r+") as file:
            file.attrs["format_version"] = 99
    if how == "chunk":
        with h5py.File("a.h5") as file, open("bad.h5", "r+b") as out:
            out.seek(file["flip_time"].id.get_chunk_info(0).byte_offset + 8)
            out.write(b"rot")


@pytest.mark.parametrize("how", ["text", "short", "newer", "chunk"])
def test_every_reader_refuses_a_bad_file_with_the_same_line(dpchaos, window, how):
    dpchaos.run(window)
    spoil(how)
    lines = {dpchaos.refusal(command, "bad.h5") for command in ("info", "image", "export", "plot")}
    assert len(lines) == 1
    assert lines.pop().startswith("cannot read bad.h5: ")


def test_without_python_the_command_computes_and_plot_says_what_to_install(dpchaos, window):
    Path("a.yaml").write_text(window)
    alone = shutil.copy(dpchaos.path, "./dpchaos")
    options = {"env": {"PATH": "/nowhere"}, "capture_output": True, "text": True}
    assert subprocess.run([alone, "run", "a.yaml"], **options).returncode == 0
    done = subprocess.run([alone, "plot", "a.h5"], **options)
    assert done.returncode == 2
    assert "pip install" in done.stderr


@pytest.mark.parametrize(("dt", "best"), [(0.01, "taylor"), (1e-4, "rk4")])
def test_integrators_are_compared_with_the_one_that_is_really_more_accurate(dt, best):
    cases = {"rk4": {"integrator": {"dt": dt}}, "taylor": {"integrator": {"tolerance": 1e-6}}}
    result = dp.run(
        {
            "start": {"theta1": 2, "theta2": 2},
            "cases": cases,
            "duration": 5,
            "measure": "trajectory",
        }
    )
    assert dp.plot(result).axes[0].get_ylabel() == f"distance from {best} (rad)"


def test_failures_and_uneven_lists_are_shown_for_what_they_are():
    sweep = {"theta1": LINE, "l1": [1, 1e-5, 0.5, 9]}
    with pytest.warns(UserWarning, match="failed"):
        result = dp.run(
            {"sweep": sweep, "integrator": {"dt": 0.1}, "duration": 2, "measure": "flip"}
        )
    figure = dp.plot(result, "flip_arm")
    assert f"{result.failed.sum().item()} of 40 starts failed" in figure.get_suptitle()
    assert ">failed<" in texts(figure)
    assert [tick.get_text() for tick in figure.axes[0].get_yticklabels()] == [
        "1e-05",
        "0.5",
        "1",
        "9",
    ]
    for part in (result[["flip_time"]], result.sel(start_theta1=slice(5, 6)), result.flip_time):
        with pytest.raises(dp.InputError):
            dp.plot(part)
