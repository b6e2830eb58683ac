"""Figures and animations for a projector or a notebook."""

import io
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from figure_checks import assert_tidy
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence

import dpchaos as dp
from dpchaos._video import film_file, motion

SLIDE = {"width": 13.33, "height": 7.5, "font_size": 14, "style": "dark_background"}
TWINS = {"sweep": {"theta1": ["120 deg", "120.001 deg"]}, "duration": 0.2, "measure": "trajectory"}


def frames_of(film):
    with Image.open(io.BytesIO(film.data)) as gif:
        return np.array([each.convert("RGB") for each in ImageSequence.Iterator(gif)], int)


@pytest.mark.parametrize("name", ["regimes", "fast-mode", "swing", "beats"])
def test_a_slide_has_its_size_and_lines_that_show_on_black(root, name):
    figure = dp.plot(dp.run(root / f"configs/{name}.yaml"), **SLIDE)
    assert_tidy(figure, cropped="y" if name == "regimes" else "")
    assert figure.get_size_inches().tolist() == [13.33, 7.5]
    for line in (each for axes in figure.axes for each in axes.lines):
        assert np.dot(to_rgb(line.get_color()), [0.21, 0.72, 0.07]) > 0.25


def test_a_poster_keeps_square_cells_and_regimes_fit_a_large_font(root):
    counts = ["sweep.theta1.count=21", "sweep.theta2.count=30"]
    poster = dp.run(root / "configs/poster.yaml", overrides=counts)
    box = dp.plot(poster, width="297mm", height="420mm", font_size=24).axes[0].bbox
    assert box.height / box.width == pytest.approx(420 / 297, 0.03)
    assert_tidy(dp.plot(dp.run(root / "configs/regimes.yaml"), **SLIDE | {"font_size": 18}), "y")


def test_lines_and_marks_grow_with_the_font_unless_a_style_sets_them(tmp_path):
    swing = dp.run({"start": {"theta1": 2}, "duration": 1, "measure": "trajectory"})

    def sizes(**options):
        lines = [each for axes in dp.plot(swing, **options).axes for each in axes.lines]
        return np.array([[each.get_linewidth(), each.get_markersize()] for each in lines])

    assert sizes(font_size=20) == pytest.approx(2 * sizes())
    (style := tmp_path / "a.mplstyle").write_text("lines.linewidth: 1.1")
    assert sizes(font_size=20, style=style)[:, 0] == pytest.approx(sizes()[:, 0])
    assert dp.plot(swing, height="10 cm").get_figheight() == pytest.approx(10 / 2.54)


def test_log_scales_are_given_or_refused(window):
    result = dp.run(window)
    axes = dp.plot(result.isel(start_theta2=2), log="x,y").axes[0]
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    exponents = dp.run(window, overrides=["measure=lyapunov", "duration=100"])
    cells, bar = dp.plot(exponents, log=["x", "color"]).axes
    assert (cells.get_xscale(), bar.get_yscale()) == ("log", "log")
    for log, cause in {"y": "all its values above 0", "z": "x, y and color"}.items():
        with pytest.raises(dp.InputError, match=cause):
            dp.plot(result, log=log)
    with pytest.raises(dp.InputError, match="no color that can take a log scale"):
        dp.plot(dp.run(TWINS), log="color")


def test_an_animation_has_its_size_style_and_both_twins(dpchaos):
    twins = dp.run(TWINS, output="a.h5")
    dpchaos("plot", "a.h5", "--size", "641x360", "--style", "dark_background", "-o", "a.gif")
    with Image.open("a.gif") as gif:
        assert gif.size == (641, 360) and gif.convert("RGB").getpixel((0, 0)) == (0, 0, 0)
    frames = frames_of(dp.animate(twins, "b.gif", title="$ </b>"))
    assert len(frames) == 10 and (frames[:, 0, 0] == 255).all()
    for color in ([0, 114, 178], [230, 159, 0]):
        assert (abs(frames[0, :450] - color).max(axis=2) < 12).sum() > 50
    assert "sides of 200" in dpchaos.refusal("plot", "a.h5", "--size", "9x9", "-o", "c.gif")
    assert "--size" in dpchaos.refusal("plot", "a.h5", "--width", "9", "-o", "c.gif")
    names = dp.plot(twins, "theta1").legends[0].get_texts()
    assert [each.get_text() for each in names] == ["theta1 = 120°", "theta1 = 120.001°"]


def test_a_periodic_orbit_loops_without_a_seam(tmp_path):
    mode = dp.run({"measure": {"family": {"from": "fast", "energy": 5, "points": 2}}})
    frames = frames_of(dp.animate(mode.isel(orbit=1), tmp_path / "a.gif", size=(300, 300)))
    assert len(frames) == round(50 * mode.family_period.values[1])
    steps = abs(frames - np.roll(frames, 1, axis=0)).sum(axis=(1, 2, 3))
    assert 0 < steps[0] <= 1.2 * steps[-1]  # The orbit is symmetric about its first frame.


def test_frames_between_samples_are_right_or_are_samples():
    time, moments = np.linspace(0, 4, 41), np.linspace(0, 4, 201)

    def circling(rate, at):
        return np.stack([np.cos(rate * at), np.sin(rate * at)], -1)[None, :, None]

    assert motion.at_moments(circling(3, time), time, moments) == pytest.approx(
        circling(3, moments), abs=1e-3
    )
    coarse = motion.at_moments(circling(20, time), time, moments)
    assert np.isin(coarse, circling(20, time)).all()


def test_without_a_path_a_film_is_inline_with_or_without_ffmpeg(dpchaos, monkeypatch):
    twins, real = dp.run(TWINS), film_file.find_ffmpeg()
    monkeypatch.setenv("PATH", "")
    assert 'src="data:image/gif;base64,R0lGOD' in dp.animate(twins)._repr_html_()
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", SimpleNamespace(get_ffmpeg_exe=lambda: real))
    assert dp.animate(twins).data[4:8] == b"ftyp"


def test_a_result_carries_the_summary_that_the_command_prints(dpchaos, window):
    printed = dpchaos.run(window).stdout
    assert dp.run(window).summary == dp.open("a.h5").summary
    assert "flip" in dp.run(window).summary and dp.run(window).summary in printed
