"""Films of maps, and the colours that they share with images and figures."""

import json
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from figure_checks import assert_tidy
from PIL import Image

import dpchaos as dp
from dpchaos import _films
from dpchaos._films import in_time
from dpchaos._films.course import Course, Window

CONFIGS = Path(__file__).resolve().parents[2] / "configs"
GREYS = {"colors": "#000,#fff"}
AROUND_A_START = {
    "sweep": {name: {"center": 1, "width": 0.01, "count": 5} for name in "ab"},
    "start": {"theta1": "a", "theta2": "b"},
    "measure": {"divergence": {"against": "start", "duration": 1}},
}


def grid(columns=24, rows=17, low=-3, **more):
    sides = {"theta1": columns, "theta2": rows}
    sweep = {key: {"from": low, "to": 3, "count": count} for key, count in sides.items()}
    return {"sweep": sweep | more, "duration": 3, "measure": "flip"}


@pytest.fixture
def frames(dpchaos, monkeypatch):
    """Films into an array, in batches of a few frames."""
    monkeypatch.setattr(in_time, "_MOST_IN_BATCH", 3)

    def film(config, **options):
        found = []
        monkeypatch.setattr(
            _films, "write_film", lambda _, shots, *rest: found.extend(map(np.copy, shots))
        )
        film.summary = dp.film(config, "a.gif", **options)
        return np.array(found, int)

    return film


def image(dpchaos, result, *flags):
    dpchaos("image", result, *flags, "-o", "image.png")
    return np.asarray(Image.open("image.png"), int)


@pytest.mark.parametrize(
    ("config", "variable"),
    [
        (grid(), "theta2"),
        (grid(301, 61), "theta2"),
        (grid(low=1), "y2"),
        (grid() | {"pendulum": {"damping1": 0.1}}, "y2"),
        (grid() | {"integrator": {"dt": 0.001}}, "omega1"),
        (grid() | {"integrator": {"precision": "double-double"}}, "omega1"),
    ],
)
def test_frames_in_time_show_the_values_of_a_trajectory(frames, config, variable):
    found = frames(config, variable=variable, color_range=(-15, 15), fps=10, seconds=1, **GREYS)
    run = dp.run(config | {"measure": {"trajectory": {"every": 1 / 3}}})
    grey = np.clip((run[variable].transpose("time", ...).values[:, ::-1] + 15) / 30, 0, 1) * 255
    assert np.abs(found - grey[..., None]).max() < 1.1
    assert (
        "all stay within" if "dt" in config.get("integrator", "") else "all pass verify"
    ) in frames.summary


def test_angles_have_one_colour_in_films_images_and_figures_and_no_seam(dpchaos, frames):
    config = grid() | {"measure": {"trajectory": {"every": 0.5}}}
    result = dp.run(config, output="a.h5")
    still = image(dpchaos, "a.h5", "--colors", "angles", "--slice", "time=2.5")
    np.testing.assert_array_equal(frames(config, fps=7, seconds=1)[5], still)
    figure = dp.plot(result.sel(time=2.5), colors="angles")
    assert_tidy(figure)
    np.testing.assert_array_equal(figure.axes[0].images[0].get_array()[::-1, :, :3], still)
    two_turns = {key: {"from": "-2pi", "to": "2pi", "count": 257} for key in ("theta1", "theta2")}
    first = frames(
        {"sweep": two_turns, "duration": 0.01, "measure": "trajectory"}, fps=1, key=False
    )[0]
    np.testing.assert_array_equal(first[:128, :128], first[128:256, 128:256])
    assert max(np.abs(np.diff(first, axis=axis)).max() for axis in (0, 1)) < 40
    assert len(np.unique(first[:128:4, :128:4].reshape(-1, 3), axis=0)) > 0.99 * 32 * 32


@pytest.mark.filterwarnings("ignore:.*failed")
def test_failed_and_untrusted_cells_keep_their_colours(frames):
    coarse = grid() | {"integrator": {"dt": 0.1}}
    is_red = (
        frames(coarse, colors="angles", code_colors=["failed=#f00"], fps=4) == (255, 0, 0)
    ).all(-1)
    assert (np.diff(is_red.astype(int), axis=0) >= 0).all() and 0 < is_red[-1].mean() < 1
    assert f"failed in {is_red[-1].sum()} cells" in frames.summary
    drifting = grid() | {"integrator": {"dt": 0.04}, "duration": 8, "measure": "trajectory"}
    frames(drifting, fps=10, seconds=3)
    failures = int(frames.summary.split("failed in ")[1].split()[0])
    assert 1 <= failures / int(dp.run(drifting).failed.sum()) < 3, "errors add up over batches"
    config = grid() | {"integrator": {"dt": 0.03}, "verify": True}
    marks = {"code_colors": ["untrusted=#f00"], "mark_untrusted": True}
    is_red = (frames(config, colors="angles", fps=7, seconds=1, **marks) == (255, 0, 0)).all(-1)
    run = dp.run(
        config | {"measure": {"trajectory": {"every": 0.5, "variables": ["theta1", "theta2"]}}}
    )
    expected = (run.trusted_until < 3) & run.theta1.notnull().all("time")
    # A run also holds an error at an earlier sample against the later ones.
    assert (is_red[-1][::-1] <= expected).all() and is_red[-1].sum() > 0.8 * expected.sum()


def test_a_film_carries_its_digits_from_batch_to_batch(frames):
    config = grid(6, 4, low=1) | {"duration": 60}
    found = frames(config, variable="omega1", color_range=(-15, 15), fps=10, seconds=6, **GREYS)
    run = dp.run(config | {"measure": {"trajectory": {"every": 60 / 59}}})
    assert run.trajectory_refined.mean() > 0.5
    grey = np.clip((run.omega1.transpose("time", ...).values[:, ::-1] + 15) / 30, 0, 1) * 255
    assert np.abs(found - grey[..., None]).max() < 1.3


def test_a_film_greys_what_is_beyond_reach(frames):
    config = grid(2, 2, low=2) | {"duration": 200}
    found = frames(config, colors="angles", code_colors=["unresolved=#f00"], fps=5, seconds=4)
    is_red = (found == (255, 0, 0)).all(-1)
    assert (
        not is_red[:6].any()
        and is_red[-1].all()
        and (np.diff(is_red.astype(int), axis=0) >= 0).all()
    )
    assert "verify: refine" in frames.summary


def test_a_flip_map_fills_in_and_ends_as_its_image(dpchaos, frames):
    found = frames(grid(), fps=10, seconds=1)
    dp.run(grid(), output="a.h5")
    np.testing.assert_array_equal(found[-1], image(dpchaos, "a.h5"))
    times = dp.open("a.h5").flip_time.values[::-1]
    for frame in found:
        is_waiting = (frame != found[-1]).any(axis=-1)
        assert (frame[is_waiting] == 255).all()
        assert np.nanmax(times[~is_waiting]) < times[is_waiting].min(initial=np.inf)
    assert len({frame.tobytes() for frame in found}) > 5


def test_each_frame_along_an_axis_is_that_slices_image(dpchaos, frames):
    config = grid(m2=[0.5, 1, 2], l2=[1, 2])
    found = frames(config, over="m2", slices=["l2=2"], color_range=(0.1, 3), fps=2)
    dp.run(config, output="a.h5")
    for i, mass in enumerate((0.5, 0.5, 1, 1, 2, 2)):
        flags = f"--slice m2={mass} --slice l2=2 --color-range 0.1,3".split()
        np.testing.assert_array_equal(found[i], image(dpchaos, "a.h5", *flags))


def test_a_zooms_frames_show_their_own_windows(frames):
    """At a time so short that the map is the ramp of the starting angle itself."""
    config = grid(64, 48) | {"duration": 1e-9}
    for variable, target, axis in (("theta1", 2, 1), ("theta2", -1, 0)):
        found = frames(
            config,
            variable=variable,
            color_range=(-3, 3),
            zoom=0.9,
            toward=(2, -1),
            fps=23,
            seconds=1,
            **GREYS,
        )
        ramps = found[..., 0].mean(axis=2 - axis)[:, :: 1 if axis else -1] / 255 * 6 - 3
        places = np.linspace(-0.5, 0.5, ramps.shape[1])
        widths, centers = np.polyfit(places, ramps.T, 1)
        np.testing.assert_allclose(widths, np.geomspace(6, 0.9, 23), atol=0.03)
        np.testing.assert_allclose(centers[[0, -1]], [0, target], atol=0.02)
        assert np.abs(ramps - widths[:, None] * places - centers[:, None]).max() < 0.06, "a seam"
        assert np.abs(np.diff(centers, 2)).max() < 0.05


def test_the_next_key_frame_leaves_no_seam_while_the_colour_range_drifts(frames):
    config = grid(64, 64) | {"duration": 1e-9}
    found = frames(config, variable="theta1", zoom=1e-3, toward=(1, 1), fps=30, seconds=1, **GREYS)
    assert np.ptp(found, axis=1).max() <= 1, "the map is the same in every row"


def test_every_window_of_a_zoom_lies_inside_the_earlier_ones():
    random = np.random.default_rng(1)
    for shrinking in 10 ** random.uniform(-12, -0.01, 100):
        target = random.uniform(-0.5, 0.5, 2) * (1 - shrinking)
        course = Course(Window(np.zeros(2), np.ones(2)), target, shrinking)
        center, width = np.array(
            [course.offset(at) for at in np.linspace(0, course.octaves, 200)]
        ).transpose(1, 0, 2)
        assert (np.abs(np.diff(center, axis=0)) <= -np.diff(width, axis=0) / 2 * (1 + 1e-6)).all()
        assert not center[-1].any()


def test_a_deep_zoom_finds_structure_and_its_key_frames_are_verified_runs(dpchaos, frames, bits):
    config = grid(16, 16) | {"duration": 50}
    found = frames(config, zoom=1e-10, toward="auto", fps=5)
    assert "100% of the cells can be believed" in frames.summary
    keys = sorted(Path("a.keys").iterdir())
    assert len(keys) == 37
    x, y = frames.summary.split(" at ")[1].split(".\n")[0].split(",")
    last = dp.open(keys[-1])
    assert np.ptp(last.start_theta1.values) == pytest.approx(1e-10, rel=1e-4)
    window = {
        key: {"center": at, "width": 1e-10, "count": 16}
        for key, at in (("theta1", x), ("theta2", y))
    }
    dp.run(config | {"sweep": window}, output="last.h5")
    assert bits("last.h5") == bits(keys[-1])
    assert (abs(last.flip_time.diff("start_theta1")) > 0.1).mean() > 0.1
    assert found[-1].std(axis=(0, 1)).min() > 10


def test_the_ready_zoom_has_structure_at_every_depth():
    for width in (1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12):
        sizes = [
            f"sweep.theta{arm}.{key}" for arm in "12" for key in (f"width={width}", "count=24")
        ]
        steps = abs(
            dp.run(CONFIGS / "flip-zoom.yaml", overrides=sizes).flip_time.diff("start_theta2")
        )
        assert 0.1 < (steps > 0.3).mean() < 0.9, width


def test_an_interrupted_zoom_goes_on_from_its_key_frames(dpchaos):
    Path("a.yaml").write_text(json.dumps(grid(48, 48) | {"duration": 30}))
    command = ["film", "a.yaml", "--zoom", "0.001", "--toward", "1.87,1.94", "--seconds", "0.2"]
    process = dpchaos.start(*command)
    while not (done := list(Path().glob("a.keys/01-*.h5"))):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert not list(Path().glob("a.mp4*"))
    written = done[0].stat().st_mtime_ns
    dpchaos(*command)
    assert done[0].stat().st_mtime_ns == written and Path("a.mp4").exists()


def test_the_files_hold_the_frames_in_a_form_that_browsers_play(dpchaos):
    Path("a.yaml").write_text(json.dumps(grid(171, 165) | {"duration": 0.3}))
    name = "-a $(b) %d.mp4"
    for output in ("a.gif", f"./{name}"):
        dpchaos("film", "a.yaml", "--colors", "angles", "--seconds", "0.2", "-o", output)
    gif = Image.open("a.gif")
    delays = [gif.seek(i) or gif.info["duration"] for i in range(gif.n_frames)]
    assert (gif.size, len(delays), sum(delays)) == ((171, 165), 6, 200)
    Path(name).rename("a.mp4")
    probe = subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_streams", "-of", "json", "a.mp4"]
    )
    about = json.loads(probe)["streams"][0]
    assert [about[key] for key in ("codec_name", "pix_fmt", "width", "nb_frames")] == [
        "h264",
        "yuv420p",
        172,
        "6",
    ]
    data = Path("a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    raw = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", "a.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    )
    last = np.frombuffer(raw, np.uint8).reshape(6, 166, 172, 3)[-1, :165, :171]
    assert np.abs(last.astype(int) - gif.convert("RGB")).mean() < 9


def test_a_missing_ffmpeg_is_said_before_any_work(dpchaos, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(dp.InputError, match='needs ffmpeg; run "pip install imageio-ffmpeg"'):
        dp.film(grid(8000, 8000), "a.mp4")


@pytest.mark.parametrize(
    ("config", "options", "message"),
    [
        (grid(m2=[1, 2]), {}, "as in --slice m2=VALUE"),
        ({"duration": 1, "measure": "trajectory"}, {}, "dpchaos plot animates"),
        (grid() | {"measure": "lyapunov"}, {}, "does not change with time"),
        (grid(), {"over": "m2"}, "no axis 'm2'"),
        (grid(), {"zoom": 7}, "below the map's width"),
        (grid(), {"zoom": 1e-16, "toward": (2, 2)}, "too deep"),
        (grid(), {"zoom": 1, "toward": (2.9, 0)}, "inside the config's map"),
        (grid(), {"toward": (1, 1)}, "for a zoom"),
        (grid(), {"zoom": 1e-6, "toward": "auto", "overrides": ["pendulum.g=0"]}, "no boundary"),
        (grid(), {"colors": "#12,#fff"}, "written as in #f80"),
        (grid(), {"code_colors": ["imposible=#000"]}, "did you mean impossible"),
        (grid(), {"variable": "flip_tme"}, "did you mean flip_time"),
        (grid() | {"verify": False}, {"mark_untrusted": True}, "verify has checked"),
        (
            grid(),
            {"variable": "tension1", "overrides": ["pendulum.shape=rod"]},
            "only point masses",
        ),
        (grid(), {"variable": "flip_arm", "colors": "magma", "zoom": 1}, "takes --code-colors"),
        (grid() | {"ensemble": {"count": 2, "spread": {"m2": 0.1}}}, {}, "remove the ensemble"),
        (grid() | {"measure": {"lyapunov": {"every": 1}}}, {}, "--variable lyapunov_history"),
        (AROUND_A_START, {"zoom": 0.001}, "would move the start"),
        (grid(), {"seconds": 0}, "from 2 to"),
    ],
)
def test_what_cannot_be_filmed_is_refused_and_leaves_nothing(dpchaos, config, options, message):
    with pytest.raises(dp.InputError, match=message):
        dp.film(config, "a.gif", **options)
    assert not list(Path().glob("a.*"))


@pytest.mark.parametrize("colors", ["viridis_r", "#001,#f80,#fff", "heyl"])
def test_an_image_and_a_figure_have_the_same_colours(dpchaos, colors):
    result = dp.run(grid() | {"duration": 10}, output="a.h5")
    still = image(
        dpchaos, "a.h5", "--colors", colors, "--code-colors", "impossible=#123,none_in_time=#0f0"
    )
    figure = dp.plot(result, colors=colors, code_colors=["impossible=#123", "none in time=#0f0"])
    assert np.abs(figure.axes[0].images[0].get_array()[::-1, :, :3] - still).max() <= 1
    assert (still[result.flip_outcome.values[::-1] == 2] == (0x11, 0x22, 0x33)).all()
    ends = {"viridis_r": (0xFD, 0xE7, 0x25), "heyl": (0x2C, 0xA0, 0x2C)}
    assert tuple(still[::-1].reshape(-1, 3)[np.nanargmin(result.flip_time)]) == ends.get(
        colors, (0, 0, 0x11)
    )


def test_a_zoom_computes_key_frames_again_unless_they_are_its_own(frames, bits):
    options = {"zoom": 3, "seconds": 0.2}
    expected = frames(grid(), **options)
    first, second = sorted(Path("a.keys").iterdir())
    own = bits(first)
    dp.run(grid() | {"duration": 1}, output=first, force=True)
    with h5py.File(second, "r+") as file:
        file.attrs["source_digest"] = "of another version"
        file["flip_time"][...] = 1
    np.testing.assert_array_equal(frames(grid(), **options), expected)
    assert bits(first) == own
