"""Steering a figure, and defaults that do not mislead."""

import re
from functools import cache
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from figure_checks import assert_tidy, flat, legend_of, texts
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

import dpchaos as dp

CONFIGS = Path(__file__).resolve().parents[2] / "configs"
WIDTHS = pytest.mark.parametrize("width", [3.375, 7])


@cache
def ready(name, *overrides):
    return dp.run(CONFIGS / f"{name}.yaml", overrides=overrides)


def paper(result, width=3.375, **options):
    figure = dp.plot(result, width=width, font_size=8, **options)
    assert_tidy(figure, "".join(side for side in "xy" if f"{side}_range" in options))
    assert figure.get_figwidth() == width
    return figure


def ticks(axis):
    low, high = axis.get_view_interval()
    return [
        each.get_text()
        for at, each in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
        if low <= at <= high
    ]


@pytest.fixture(scope="module")
def shells():
    return ready(
        "mass-and-energy",
        "ensemble.count=12",
        "measure.lyapunov.duration=150",
        "sweep.energy_ratio=[0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10]",
    )


@pytest.fixture(scope="module")
def swings():
    return dp.run(
        {
            "sweep": {"theta1": {"from": "1 deg", "to": "30 deg", "count": 30}},
            "duration": 5,
            "measure": "trajectory",
        }
    )


@WIDTHS
def test_a_short_list_gives_curves_with_their_intervals(shells, width):
    figure = paper(shells, width, variable="chaotic_fraction")
    (axes,) = figure.axes
    assert axes.get_xscale() == "log"
    assert legend_of(figure)[:3] == ["m2 = 0.3 kg", "m2 = 1 kg", "m2 = 3 kg"]
    for i, (line, band) in enumerate(zip(axes.lines[::2], axes.collections, strict=True)):
        np.testing.assert_array_equal(
            line.get_xydata().T, [shells.shell_energy_ratio, shells.chaotic_fraction[i]]
        )
        assert set(band.get_paths()[0].vertices[:, 1]) == {
            *shells.chaotic_fraction_low[i].values,
            *shells.chaotic_fraction_high[i].values,
        }
    bar = paper(shells, width, x="energy_ratio", y="m2", color="chaotic_fraction").axes[-1]
    assert bar.get_ylim() == (0, 1) and not bar.patches, "a fraction cannot overflow"


@WIDTHS
@pytest.mark.parametrize("with_verdict", [True, False])
def test_chaotic_members_are_averaged_apart_from_regular_ones(shells, width, with_verdict):
    result = shells.sel(m2=1)
    has_shown = (result.verdict == 2) & (result.lyapunov_outcome != 1)
    chaotic = result.lyapunov.where(has_shown if with_verdict else result.lyapunov > 18 / 150)
    figure = paper(
        result if with_verdict else result.drop_vars("verdict"), width, variable="lyapunov"
    )
    axes = figure.axes[0]
    means = [line.get_ydata() for line in axes.lines if line.get_ms() < 8]  # Not the rings.
    np.testing.assert_allclose(means[0], chaotic.mean("member"))
    assert np.nanmax(means[1]) < 0.12
    regular_band = axes.collections[1].get_paths()[0].vertices[:, 1]
    assert regular_band.min() == 0
    bar = axes.collections[0].get_segments()[4][:, 1]
    assert np.ptp(bar) / 2 == pytest.approx(chaotic[4].std(ddof=1) / np.sqrt(chaotic[4].count()))
    assert legend_of(figure)[0].startswith("chaotic members")


@WIDTHS
def test_sections_take_the_colour_of_their_orbits_exponent(width):
    result = ready(
        "sections",
        "ensemble.count=6",
        "measure.poincare.points=300",
        "measure.lyapunov.duration=100",
    )
    *panels, bar = paper(result, width, color="lyapunov", colors="plasma", color_range=(0, 2)).axes
    assert [flat(each.get_title()) for each in panels] == [
        f"energy_ratio = {each}" for each in (0.1, 0.2, 0.3, 3)
    ]
    dots, last = panels[3].collections[0], result.isel(shell_energy_ratio=3)
    crossed = last.section_p2.notnull().values
    np.testing.assert_array_equal(
        dots.get_offsets().T, [last.section_theta2.values[crossed], last.section_p2.values[crossed]]
    )
    expected = mpl.colormaps["plasma"](np.repeat(last.lyapunov.values / 2, last.section_count))
    np.testing.assert_allclose(dots.get_facecolors(), expected, atol=0.02)
    assert "Lyapunov" in bar.get_xlabel() + bar.get_ylabel()


@WIDTHS
def test_a_phase_portrait_and_the_two_energies(width):
    result = ready("wide-swing")
    (axes,) = paper(result, width, x="theta1", y="omega1").axes
    np.testing.assert_allclose(
        axes.lines[0].get_xydata().T, np.degrees([result.theta1, result.omega1])
    )
    assert (flat(axes.get_xlabel()), flat(axes.get_ylabel())) == (
        "angle of arm 1 (deg)",
        "angular velocity of arm 1 (deg/s)",
    )
    figure = paper(
        result, width, y=["kinetic_energy", "potential_energy"], x_range=(1, 6), y_range=(0, 9)
    )
    (axes,) = figure.axes
    assert (axes.get_xlim(), axes.get_ylim(), flat(axes.get_ylabel())) == (
        (1, 6),
        (0, 9),
        "energy (J)",
    )
    np.testing.assert_allclose(
        np.add(*(line.get_ydata() for line in axes.lines)), result.potential_energy[0]
    )
    assert legend_of(figure) == ["kinetic energy", "potential energy"]


@WIDTHS
def test_beats_and_the_diagonal(width):
    beats = ready("beats")
    angles, energies = paper(beats, width).axes
    np.testing.assert_array_equal(energies.lines[1].get_ydata(), beats.energy2)
    assert angles.get_xlim() == energies.get_xlim() == (0, 40)
    diagonal = ready("diagonal")
    figure = paper(diagonal, width)
    times, gaps = figure.axes[0].lines
    np.testing.assert_allclose(
        times.get_xydata().T, [np.linspace(75, 179, 2000), diagonal.flip_time]
    )
    assert times.get_linestyle() == "None", "a line would join the points of a fractal"
    assert legend_of(figure) == [f"no flip: {gaps.get_xdata().size} of 2,000"]


def test_rounding_noise_is_flat_and_a_deep_zoom_keeps_its_values():
    swing = dp.run({"start": {"theta1": 2}, "duration": 10, "measure": "trajectory"})
    figure = paper(swing, variable="energy")
    assert figure.axes[0].get_ylim() == pytest.approx((0, 1.25 * float(swing.energy[0])))
    assert re.search(r"is constant, but for a relative \de-1\d", flat(figure.get_suptitle()))
    window = {
        key: {"center": at, "width": 1e-10, "count": 8}
        for key, at in (("theta1", 1.8), ("theta2", 2))
    }
    zoom = dp.run({"sweep": window, "duration": 20, "measure": "flip"})
    axes, bar = paper(zoom).axes
    assert flat(axes.get_xlabel()) == "starting angle of arm 1 − 1.8 rad (10⁻¹¹ rad)"
    offset, power = re.search(r"− ([\d.]+) s \(10⁻(.)", flat(bar.get_ylabel())).groups()
    shown = float(offset) + np.array(bar.get_ylim()) / 10 ** "⁰¹²³⁴⁵⁶⁷⁸⁹".index(power)
    np.testing.assert_allclose(shown, [zoom.flip_time.min(), zoom.flip_time.max()], rtol=1e-13)


def test_regimes_show_whole_beats_and_a_trajectory_can_be_asked_for():
    result = ready("beats", "measure={trajectory: {}, linear: {every: 0.01}}")
    assert dp.plot(result).axes[0].get_xlim() == (0, 40)
    assert len(paper(result, kind="trajectory").axes) == 4
    longer = dp.plot(
        ready("beats", "measure={trajectory: {}, linear: {every: 0.01}}", "duration=200")
    )
    assert "the first 28.3 of 200 s" in longer.get_suptitle()


def test_angles_are_shown_as_the_config_wrote_them(swings, dpchaos):
    few = swings.isel(start_theta1=[0, 9])
    assert legend_of(paper(few, variable="theta1")) == ["theta1 = 1°", "theta1 = 10°"]
    assert legend_of(paper(few, variable="theta1", angles="rad"))[0] == "theta1 = 0.01745 rad"
    dpchaos.run((CONFIGS / "flip-fractal.yaml").read_text().replace("1024", "16"))
    dpchaos("run", "a.h5", "-o", "b.h5")
    axes = paper(dp.open("b.h5"), x_range=("-pi/2", "90 deg")).axes[0]
    assert ticks(axes.yaxis) == ["−π", "−π/2", "0", "π/2", "π"]
    assert axes.get_xlim() == (-np.pi / 2, np.pi / 2)
    assert paper(dp.open("b.h5"), angles="deg", x_range=(0, 90)).axes[
        0
    ].get_xlim() == pytest.approx((0, 90))


def test_listed_starts_are_a_curve_along_a_line_and_a_map_elsewhere():
    config = {"duration": 10, "measure": "flip"}
    line = dp.run(config, starts=[[each, 5 - each, 0, 0] for each in np.linspace(3, 2, 20)])
    np.testing.assert_array_equal(
        paper(line).axes[0].lines[0].get_xydata().T,
        [line.initial_theta1[::-1], line.flip_time[::-1]],
    )
    starts = np.random.default_rng(1).uniform(0, 3, (50, 4)) * [1, 1, 0, 0]
    np.testing.assert_array_equal(
        paper(dp.run(config, starts=starts)).axes[0].collections[0].get_offsets(), starts[:, :2]
    )


def test_a_periodic_orbits_section_is_one_large_dot():
    result = dp.run(
        {
            "start": {"theta1": 1e-3, "theta2": "sqrt(2) * theta1"},
            "duration": 100,
            "measure": "poincare",
        }
    )
    (axes,) = paper(result).axes
    (dots,) = axes.collections
    assert np.ptp(axes.transData.transform(dots.get_offsets()), axis=0).max() < 1
    assert dots.get_sizes()[0] >= 10


def test_any_axis_or_variable_goes_anywhere(swings):
    axes, bar = paper(swings, y="x2", color="start_theta1").axes
    assert len(axes.lines) == 30 and bar.get_ylim() == pytest.approx((1, 30))
    image = paper(swings, x="time", y="start_theta1", color="omega2").axes[0].images[0]
    assert image.get_array().shape == (30, 501, 4)
    axes, _ = paper(swings.isel(start_theta1=-1), x="x2", y="y2", color="time").axes
    assert len(axes.collections[0].get_segments()) == 500 and axes.get_aspect() == 1
    last = swings.isel(time=[100, 500])
    figure = paper(last, x="start_theta1", y="theta2", lines="time")
    assert legend_of(figure) == ["time = 1 s", "time = 5 s"]
    np.testing.assert_allclose(figure.axes[0].lines[1].get_ydata(), np.degrees(last.theta2[:, 1]))


def test_the_users_settings_hold_and_are_left_as_they_were(swings, tmp_path):
    one = swings.isel(start_theta1=0)
    with mpl.rc_context({"font.size": 13, "axes.prop_cycle": mpl.cycler(color=["red"])}):
        before = dict(mpl.rcParams)
        (axes,) = dp.plot(one, "theta1").axes
        assert dict(mpl.rcParams) == before
    assert (axes.xaxis.label.get_size(), axes.lines[0].get_color()) == (13, "#ff0000")
    style = tmp_path / "journal.mplstyle"
    style.write_text("font.family: serif\naxes.labelsize: 20\nsavefig.bbox: tight\n")
    figure = paper(one, variable="theta1", style=style, title="$5 & \\frac $")
    assert {
        (each.get_size(), *each.get_family()) for each in figure.findobj(Text) if each.get_text()
    } == {(8, "serif")}
    assert "$5 &amp; \\frac $" in texts(figure)
    figure.savefig(tmp_path / "a.png")
    assert Image.open(tmp_path / "a.png").width == 3.375 * 400


def test_it_draws_into_the_users_axes(shells):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert dp.plot(shells, "chaotic_fraction", ax=right) is figure
    assert (len(left.lines), len(right.lines), figure.get_suptitle()) == (0, 6, "")
    with pytest.raises(dp.InputError, match="needs 2 Axes"):
        dp.plot(shells, ax=left)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variable": "theta1", "color_range": (0, 1)}, "color-range has no meaning for curves"),
        ({"variable": "x1", "colors": "viridis"}, "colors has no meaning"),
        ({"kind": "trajectory", "x": "theta1"}, "x has no meaning for the figure of a trajectory"),
        ({"y": "thta1"}, "did you mean theta1"),
        ({"y": "energy1"}, "did not store energy1"),
        ({"y": ["theta1", "x1"]}, "same units"),
        ({"lines": "theta1"}, "has only one value"),
        ({"x": "time", "y": "theta1", "lines": "time"}, "in two places"),
        ({"y": "theta1", "x_range": (7, 9)}, "outside time"),
        ({"variable": ["theta1", "energy"], "y_range": (0, 9)}, "whose units differ"),
        ({"width": "wide"}, "the width must be"),
        ({"style": "none.mplstyle"}, "no style file"),
    ],
)
def test_an_option_is_used_or_refused(swings, options, message):
    with pytest.raises(dp.InputError, match=message):
        dp.plot(swings.isel(start_theta1=0), **options)


def test_a_second_result_in_the_same_axes_has_another_colour_and_the_same_units(swings):
    axes = Figure().subplots()
    for i in (0, 9):
        dp.plot(swings.isel(start_theta1=i), y="theta1", ax=axes)
    assert len({line.get_color() for line in axes.lines}) == 2
    with pytest.raises(dp.InputError, match=r"already show angle of arm 1 \(deg\)"):
        dp.plot(swings.isel(start_theta1=5), y="theta1", angles="rad", ax=axes)


def test_a_variable_of_the_users_own_is_drawn_as_it_is(swings):
    one = swings.isel(start_theta1=-1)
    mine = one.assign(cosine=one.theta2.copy(data=np.cos(one.theta2.values)))
    (axes,) = paper(mine, y="cosine").axes
    assert axes.get_ylabel() == "cosine"
    np.testing.assert_array_equal(axes.lines[0].get_ydata(), mine.cosine)


def test_a_range_of_time_cuts_the_paths_too(swings):
    figure = paper(swings.isel(start_theta1=-1), 7, kind="trajectory", x_range=(0, 1))
    (paths,) = (axes for axes in figure.axes if axes.get_xlabel() == "x (m)")
    assert paths.lines[0].get_xdata().size == 101


def test_signed_differences_are_centred_on_0_and_a_cut_is_named(dpchaos):
    grid = {"from": 2, "to": 3, "count": 9}
    config = {"sweep": {"theta1": grid, "theta2": grid}, "duration": 5, "measure": "flip"}
    dp.compare(dp.run(config), dp.run(config | {"pendulum": {"g": 9.9}}), output="d.h5")
    low, high = paper(dp.open("d.h5"), variable="flip_time").axes[1].get_ylim()
    assert low == -high
    said = dpchaos("plot", "d.h5", "--slice", "theta2=2.3", "--title", "").stdout
    assert "at theta2 = 2.25 rad" in said
    dpchaos.run("sweep: {theta1: [1 deg, 2 deg], m2: [1, 2]}\nduration: 1\nmeasure: flip")
    assert "at m2 = 2 kg" in dpchaos("plot", "a.h5", "--slice", "m2=2").stdout


def test_what_is_left_out_is_said(swings):
    spectra = dp.power_spectrum(swings)
    with pytest.warns(UserWarning, match="12 of 30 spectra are shown"):
        assert "12 of 30 spectra" in dp.plot(spectra).get_suptitle()
    with pytest.warns(UserWarning, match="for the caption: ") as notes:
        assert dp.plot(spectra, title="").get_suptitle() == ""
    assert [str(each.message).partition(": ")[2] for each in notes] == [
        "12 of 30 spectra are shown",
        "spectra are cut off 90 dB below their peaks",
    ]
    with pytest.raises(dp.InputError, match="variable has no meaning for a spectrum"):
        dp.plot(spectra.isel(start_theta1=0), "theta1")


def test_sections_take_a_colour_map_and_are_rasterised_in_a_pdf(dpchaos):
    result = ready(
        "sections", "sweep.energy_ratio=[1]", "ensemble.count=30", "measure.lyapunov=null"
    )
    dots = dp.plot(result, colors=mpl.colormaps["gray"]).axes[0].collections[0]
    assert dots.get_rasterized() and np.ptp(dots.get_facecolors()[:, :3], axis=1).max() == 0


def test_the_command_has_the_same_options(dpchaos):
    dpchaos("run", CONFIGS / "wide-swing.yaml")
    flags = "--x theta1 --y omega1 --angles pi --x-range -pi/4,pi/4 --width 8.6cm"
    flags += " --font-size 8pt --style ggplot"
    dpchaos("plot", "wide-swing.h5", *flags.split(), "--title", "", "-o", "a.pdf")
    points = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", Path("a.pdf").read_bytes())[1])
    assert points == pytest.approx(8.6 / 2.54 * 72)
    assert b"/Type3" not in Path("a.pdf").read_bytes()
    assert "no meaning for a film" in dpchaos.refusal(
        "plot", "wide-swing.h5", "--x", "time", "-o", "a.gif"
    )


def test_orbits_of_different_energies_never_share_a_section():
    def sections(count):
        sweep = {"theta1": {"from": 0.2, "to": 1.5, "count": count}}
        return dp.plot(dp.run({"sweep": sweep, "duration": 60, "measure": "poincare"}))

    assert [each.get_title()[:6] for each in sections(3).axes] == ["theta1"] * 3
    assert "starting angle of arm 1" in sections(24).axes[-1].get_xlabel()


def test_a_mean_of_few_members_has_a_ring():
    config = {"sweep": {"energy_ratio": [0.1, 0.2, 1]}, "ensemble": {"count": 40}, "duration": 200}
    result = dp.run(config | {"measure": ["chaos", "lyapunov"]})
    few, many = (result.verdict == 2).sum("member").values[1:]
    assert 0 < few < 20 <= many
    figure = dp.plot(result, "lyapunov")
    assert "fewer than 20 members" in legend_of(figure)
    np.testing.assert_array_equal(figure.axes[0].lines[1].get_xdata(), [0.2])
