"""The fit finds the pendulum of a simulated record, and says so when it cannot."""

import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from PIL import Image
from records import RIG, markers, motion, random_rig, rough_record, save, truth

import dpchaos as dp
from dpchaos._fitting.reading import Choices, read_record

pytestmark = pytest.mark.usefixtures("dpchaos")  # For its empty folder.
CONFIGS = Path(__file__).resolve().parents[2] / "configs"


def assert_is_the_rig(result, rig=RIG):
    assert not result.fit_verdict
    for name, value in truth(rig).items():
        is_untried = not np.any(value) and np.isnan(result[name])
        assert is_untried or (abs(result[name] - value) <= 5 * result[f"{name}_stderr"]).all(), name
    assert result.mode_frequency.values == pytest.approx(truth(rig)["mode_frequency"], rel=5e-3)


def complaint(*arguments, **options):
    """Of a fit that is poor, or refused."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            assert dp.fit(*arguments, **options).fit_verdict
        except dp.InputError as error:
            return str(error)
    assert {each.category for each in caught} == {UserWarning}
    return " ".join(str(each.message) for each in caught)


def test_a_record_without_noise_gives_its_pendulum_to_many_digits(dpchaos):
    config = {"pendulum": RIG, "start": {"theta1": 2.5, "theta2": 2}, "duration": 6}
    dpchaos.run(yaml.dump(config | {"measure": "trajectory"}))
    dpchaos("export", "a.h5", "-o", "a.csv")
    result = dp.fit("a.csv")
    for name, value in truth(RIG).items():
        assert result[name].values == pytest.approx(value, rel=1e-6)
    again, original = dp.run(yaml.safe_load(result.config)), dp.open("a.h5")
    assert again.theta2.values[:200] == pytest.approx(original.theta2.values[:200], abs=1e-5)


def test_the_intervals_hold_the_truth_for_random_pendulums():
    hits = []
    for seed, rate in enumerate((30, 60, 400, 120, 240, 60, 60, 120)):
        random = np.random.default_rng(seed)
        rig = random_rig(random)
        start = random.uniform(2, 3, 2) if seed % 2 else random.uniform(0.3, 0.8, 2) * [1, -1]
        result = dp.fit(save(*motion(rig, start, rate, 12, 0.003, seed)), friction="viscous")
        assert_is_the_rig(result, rig)
        assert result.fit_rms == pytest.approx(0.003, rel=0.15)
        for name, value in truth(rig).items():
            if np.all(value):
                hits += list(np.ravel(abs(result[name] - value) / result[f"{name}_stderr"]))
    # The errors are neither too small nor too large: half of Student's t lies within 0.7.
    assert np.mean(np.array(hits) < 2.2) > 0.85
    assert 0.45 < np.median(hits) < 1.1


def test_the_errors_allow_for_noise_that_is_correlated():
    time, angles = motion(rate=200, seconds=12, noise=0)
    random = np.random.default_rng(0)
    white = random.normal(0, 0.002, angles.shape)
    held = np.repeat(white, 8, axis=0)[: len(white)]
    one, other = (dp.fit(save(time, angles + each)) for each in (white, held))
    assert_is_the_rig(other)
    assert (other.mode_frequency_stderr > 1.5 * one.mode_frequency_stderr).all()


def test_the_manuals_record_goes_from_the_file_to_a_config_a_figure_and_a_film(dpchaos):
    done = dpchaos("fit", CONFIGS / "simulated-track.txt", "-o", "rig.h5")
    assert done.stderr == ""
    assert "cannot tell the masses" in done.stdout
    result = dp.open("rig.h5")
    assert_is_the_rig(
        result, yaml.safe_load((CONFIGS / "simulated-rig.yaml").read_text())["pendulum"]
    )
    assert abs(result.angle_zero - np.radians(3)).max() < 0.003
    assert result.summary in dpchaos("info", "rig.h5").stdout
    assert Image.open("rig.png").width > 1000
    dpchaos("run", "rig.yaml", "-o", "again.h5", "--set", "measure=lyapunov")
    assert "exists" in dpchaos.refusal("fit", CONFIGS / "simulated-track.txt", "-o", "rig.h5")
    dp.animate(result.isel(sample=slice(40)), "rig.gif")
    assert Image.open("rig.gif").n_frames > 5


def test_a_prediction_holds_about_as_long_as_chaos_and_noise_allow():
    rig = RIG | {"damping1": 0, "damping2": 0}
    noisy, clean = (dp.fit(save(*motion(rig, (2.4, 2.8), 200, 15, each))) for each in (5e-3, 5e-5))
    for result in (noisy, clean):
        assert 0.4 < result.horizon / result.allowed_horizon < 1.6
    # A hundredth of the noise buys ln(100) / exponent.
    gained = clean.horizon - noisy.horizon
    assert gained == pytest.approx(np.log(100) / noisy.lyapunov.item(), rel=0.4)


def test_what_is_known_of_the_pendulum_is_kept_and_gives_the_rest():
    known = {key: RIG[key] for key in ("shape", "m1", "m2", "l1", "l2", "com2")} | {"g": 9.81}
    result = dp.fit(save(*motion()), config={"pendulum": known})
    assert_is_the_rig(result)
    found = yaml.safe_load(result.config)["pendulum"]
    for key in ("m1", "m2", "l1", "l2", "com1", "com2", "inertia1", "inertia2", "damping1"):
        assert found[key] == pytest.approx(RIG[key], rel=1e-9 if key in ("l1", "m2") else 0.1), key


def test_an_encoders_record_has_wrapped_angles_gaps_and_trials():
    trials = [motion(start=each, rate=200, seconds=4) for each in ((2.6, 2), (1, -1))]
    time, angles = map(np.concatenate, zip(*trials, strict=True))
    counts = np.degrees([angles[:, 0] + np.pi, angles[:, 1] - angles[:, 0]]).T % 360
    kept = np.arange(time.size) % 300 >= 20
    record = save(time[kept], counts[kept], header="stamp,a,b")
    result = dp.fit(record, time="stamp", angles="a,b", degrees=True, relative=True)
    assert_is_the_rig(result)
    assert "in 2 trials" in result.summary


def test_uneven_times_stray_frames_and_a_hand_do_no_harm():
    times = (np.arange(1000) + np.random.default_rng(0).uniform(0, 0.6, 1000)) / 100
    time, angles = motion(times=times)
    angles[100::170, 1] += 0.8
    held = np.random.default_rng(1).normal([1.4, 0.3], 0.002, (100, 2))
    result = dp.fit(save(np.r_[np.arange(-100, 0) / 100, time], np.r_[held, angles]))
    assert_is_the_rig(result)
    assert "stray frames" in result.summary
    assert "a hand" in result.summary


def test_pixels_with_a_downward_y_a_tilt_and_no_header_need_no_care():
    _, angles = motion(start=(2.2, 2.6), rate=240, noise=0)
    pixels = np.round(markers(angles, tilt=-0.2) * [2000, -2000, 2000, -2000] + 960)
    result = dp.fit(save(pixels, header="", separator=" "), rate=240, joint=(1, 2), tip=(3, 4))
    assert_is_the_rig(result)
    assert result.measured_theta1.values[0] == pytest.approx(2.2, abs=0.01)


def tracker(rows, separator="\t"):
    head = [["#multi:"], ["", "mass_A", "", "mass_B", "", ""], [*"txyxy", ""]]
    cells = [[f"{x:.9E}".replace("E-0", "E-").replace("NAN", "") for x in row] for row in rows]
    return "".join(separator.join(row) + "\r\n" for row in head + [[*row, ""] for row in cells])


@pytest.fixture(scope="module")
def tracked(tmp_path_factory):
    """Rows with some frames lost, and the fit of a plain file of the others."""
    time, angles = motion(rate=50, seconds=4)
    rows = np.column_stack([time, markers(angles)])
    rows[30::45, 3:] = np.nan
    name = tmp_path_factory.mktemp("clean") / "record.csv"
    seen = np.isfinite(rows).all(axis=1)
    return rows, dp.fit(save(rows[seen], header="t,x1,y1,x2,y2", name=name))


def logger_pro(rows):
    names = ("Time (s)", "X (m)", "Y (m)", "X 2 (m)", "Y 2 (m)")
    head = ",".join(f'"VideoAnalysis: {name}"' for name in names)
    return head + "\n" + tracker(rows, ",").split("\r\n", 3)[3]


@pytest.mark.parametrize(
    "written",
    [
        lambda rows: tracker(rows),
        lambda rows: "\ufeff" + tracker(rows, ";").replace(".", ","),
        lambda rows: tracker(rows[:, [0, 3, 4, 1, 2]], ","),
        lambda rows: tracker(rows[::-1]).replace("\r\n", "\r"),
        logger_pro,
        lambda rows: logger_pro(rows).replace("VideoAnalysis: ", "Data Set 1:").replace(" (", "("),
        lambda rows: logger_pro(rows).replace("VideoAnalysis: ", "").replace(")", ") Run #1"),
        lambda rows: tracker(rows).replace("mass_A", "1").replace("mass_B", "2"),
        lambda rows: tracker(rows).replace(".", ",").replace("E", "×10^").replace("-", "−"),
        lambda rows: "t,x_m1,y_m1,x_m2,y_m2\n" + logger_pro(rows).split("\n", 1)[1],
        lambda rows: (
            "frame,t,x1,y1,x2,y2\n-,ms,px,px,px,px\n"
            + "".join(
                ",".join(map(str, [i, *row * 1e3])).replace("nan", "") + "\n"
                for i, row in enumerate(rows)
            )
        ),
        lambda rows: (
            logger_pro(rows * [1e3, 100, 100, 100, 100])
            .replace("(s)", "(ms)")
            .replace("(m)", "(cm)")
        ),
    ],
    ids=[
        "tracker",
        "decimal commas",
        "tip first",
        "newest first",
        "logger pro",
        "vernier",
        "pasco",
        "numbered tracks",
        "swedish tracker",
        "named masses",
        "a row of units",
        "other units",
    ],
)
def test_a_file_as_people_save_it_gives_the_fit_of_a_clean_one(tracked, written):
    rows, clean = tracked
    Path("saved.txt").write_text(written(rows), newline="")
    assert dp.fit("saved.txt").mode_frequency.values == pytest.approx(clean.mode_frequency, 1e-6)
    assert_is_the_rig(clean)


@pytest.mark.parametrize(
    ("header", "per_second"),
    [
        ("t (msec),theta1 (degree),theta2 (degree)", 1e3),
        ("t (\u03bcs),theta1_deg,theta2_deg", 1e6),
        ("t / \u00b5s,theta1 / deg,theta2 / deg", 1e6),
        ("time_min,θ1 [°],θ2 [°]", 1 / 60),
    ],
)
def test_units_in_a_heading_are_used(header, per_second):
    time, angles = motion(rate=50, seconds=4)
    record = read_record(save(per_second * time, np.degrees(angles), header=header), Choices())
    assert record.time == pytest.approx(time, abs=1e-7)
    assert record.angles == pytest.approx(angles, abs=1e-7)


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda t, a: (t, a[:, ::-1]), {}, "swapped"),
        (lambda t, a: (t, np.degrees(a)), {}, "add --degrees"),
        (lambda t, a: (t, np.round(382 * a)), {}, "encoder's counts"),
        (lambda t, a: (t, a), {"degrees": True}, "leave out --degrees"),
        (lambda t, a: (t, a - [0, 1] * a[:, :1]), {}, "add --relative"),
        (lambda t, a: (1000 * t, a), {}, "seems to be ms"),
        (lambda t, a: (np.round(100 * t), a), {}, "counts frames; give their rate, with --rate"),
        (lambda t, a: (t, a * [1, -1]), {}, "round; add --reverse"),
        (lambda t, a: (t, a * [1, -1] + [0, 1] * a[:, :1]), {}, "add --relative, and the second"),
        (lambda t, a: (2 * t, a), {"config": {"pendulum": {"l1": 0.25}}}, "rate is probably wrong"),
        (lambda t, a: (t[::19], a[::19]), {}, "too coarse"),
        (lambda t, a: (t, np.random.default_rng(0).normal(0, 0.1, a.shape)), {}, "noise"),
        (lambda t, a: (t, 0 * a), {}, "noise"),
    ],
)
def test_a_mistake_is_called_poor_with_its_cause(change, options, cause):
    assert cause in complaint(save(*change(*motion(seconds=12))), **options)


def test_a_column_of_frames_shows_the_gaps_and_tracks_must_share_their_times():
    time, angles = motion(rate=50, seconds=4)
    kept = np.arange(time.size) % 30 != 9
    counted = save(np.flatnonzero(kept), angles[kept], header="frame,theta1,theta2")
    assert read_record(counted, Choices(rate=50)).time == pytest.approx(time[kept])
    joint, tip = np.hsplit(markers(angles), 2)
    read_record(save(time, joint, time, tip, header="t,x,y,t,x,y"), Choices())
    with pytest.raises(dp.InputError, match="a row is not one frame"):
        read_record(save(time, joint, time + 0.02, tip, header="t,x,y,t,x,y"), Choices(time=1))


def test_a_coarse_record_that_still_fits_gives_the_right_pendulum():
    assert_is_the_rig(dp.fit(save(*motion(rate=8, seconds=12))))


def test_a_ruler_that_is_slightly_off_does_not_pull_the_fit():
    record = save(*motion())
    with pytest.warns(UserWarning, match="the config has g = 9.8[89]"):
        result = dp.fit(record, config={"pendulum": {"l1": 0.252, "g": 9.81}})
    assert_is_the_rig(result)
    assert result.implied_l1 == pytest.approx(0.25, abs=3e-4)
    assert "must be in m" in complaint(record, config={"pendulum": {"l1": 25}})


def test_a_rate_replaces_a_slow_clock_and_keeps_its_gaps():
    time, angles = motion()
    seen = np.random.default_rng(0).random(time.size) > 0.05
    with pytest.warns(UserWarning, match="overrules"):
        assert_is_the_rig(dp.fit(save(4 * time[seen] / 3, angles[seen]), rate=100))


def test_times_that_are_rounded_together_need_a_rate():
    time, angles = motion(rate=120)
    record = save(time.round(2), angles)
    assert "rounded" in complaint(record)
    with pytest.warns(UserWarning, match="overrules"):
        assert_is_the_rig(dp.fit(record, rate=120))


def test_a_marker_at_the_origin_is_lost():
    time, angles = motion()
    positions = markers(angles) + 1
    positions[::15, :2] = 0
    assert_is_the_rig(dp.fit(save(time, positions, header="t,x1,y1,x2,y2")))


@pytest.mark.parametrize(
    "scales", [[0.94, 1, 0.94, 1], [1, 1, 1.01, 1.01]], ids=["aside", "tip nearer"]
)
def test_the_intervals_allow_for_a_camera_that_distorts(scales):
    time, angles = motion(start=(2.27, 2.79), seconds=20, noise=0.001)
    result = dp.fit(save(time, markers(angles) * scales, header="t,x1,y1,x2,y2"))
    assert result.fit_rms > 2 * result.fit_noise
    assert result.b_over_a_low < truth(RIG)["b_over_a"] < result.b_over_a_high


def test_swapped_markers_are_called_so():
    time, angles = motion()
    assert "swapped" in complaint(
        save(time, markers(angles), header=""), time=1, joint="4,5", tip="2,3"
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_kinds_of_friction_are_found_with_their_sizes(seed):
    rig, kinds, table = rough_record(seed)
    result = dp.fit(table)
    assert result.friction.split(",") == kinds
    assert_is_the_rig(result, rig)


DRY = RIG | {"damping1": 0, "damping2": 0, "friction1": 1.5e-3, "friction2": 3e-4, "drag2": 2e-4}


def test_the_config_dies_down_as_the_record_and_the_figure_do():
    time, angles = motion(DRY, (1, 0.6), 50, 60, 0.001)
    result = dp.fit(save(time, angles))
    assert result.friction.startswith("dry")
    config = yaml.safe_load(result.config)
    config["measure"] = {"trajectory": {"times": [*result.piece_time.values]}}
    own = dp.run(config).energy.values
    assert own / own[0] == pytest.approx(result.modelled_energy, rel=0.01)
    assert own / own[0] == pytest.approx(result.measured_energy, rel=0.05)
    assert own[-1] < 0.3 * own[0]
    assert "leave out --friction" in complaint(
        save(*motion(DRY, (1, 0.6), 50, 130)), friction="air"
    )
    with pytest.raises(dp.InputError, match="viscous, dry, air or none, got 'wet'"):
        dp.fit(save(time, angles), friction="dry,wet")


@pytest.mark.parametrize("seconds", [4, 12])
def test_a_long_lift_and_hold_before_the_release_is_left_out(seconds):
    time, angles = motion()
    before = np.arange(-100 * seconds, 0) / 100
    lift = np.clip(2 * (1 + before / seconds), 0, 1)[:, None] * [1.4, 0.3]
    lift += 0.005 * np.sin(np.outer(before, [20, 31])) + np.random.default_rng(0).normal(
        0, 0.002, lift.shape
    )
    result = dp.fit(save(np.r_[before, time], np.r_[lift, angles]))
    assert_is_the_rig(result)
    assert abs(result.sample_time[0]) < 0.2


def test_a_kind_that_was_not_tried_has_no_value():
    rig = RIG | {"damping1": 0, "damping2": 0}
    result = dp.fit(save(*motion(rig)), friction="none")
    assert_is_the_rig(result, rig)
    assert np.isnan([result.d1_over_a, result.drag2_over_a_high]).all()


def test_a_record_that_ends_stuck_is_fitted():
    rig = DRY | {"friction1": 0.02, "friction2": 0.006}
    result = dp.fit(save(*motion(rig, (2, 1), 100, 60, seed=2)))
    assert_is_the_rig(result, rig)
    assert "frames at rest" in result.summary
    assert result.horizon < 16


def test_a_poor_fit_gives_its_figure_and_its_cause_but_no_numbers(dpchaos):
    time, angles = motion()
    record = save(time, angles - [0, 1] * angles[:, :1])
    done = dpchaos("fit", record, status=1)
    assert "add --relative" in done.stderr
    assert "B/A" not in done.stdout
    assert sorted(each.suffix for each in Path().glob("record.fit.*")) == [".h5", ".png"]
    result = dp.open("record.fit.h5")
    assert np.isnan([result.b_over_a, result.d1_over_a_high, result.lyapunov]).all()
    assert "rigid" not in result.config
    assert "poor" in dp.plot(result).get_suptitle().lower()


@pytest.mark.parametrize("source_rate", [40, 50])
def test_frames_that_a_converted_video_repeats_are_dropped(source_rate):
    _, angles = motion(start=(0.9, 0.5), rate=source_rate, seconds=12)
    shown = (np.arange(12 * 120) * source_rate) // 120
    result = dp.fit(
        save(np.arange(shown.size) / 120, markers(angles[shown]), header="t,x1,y1,x2,y2")
    )
    assert_is_the_rig(result)
    assert "repeated frames" in result.summary
    assert result.horizon > 6


def test_a_camera_that_stalls_keeps_its_clock_and_a_slow_encoder_its_rows():
    time, angles = motion(noise=0.0005)
    stalled = np.where(np.random.default_rng(0).random(time.size) < 0.1, 0, np.arange(time.size))
    assert_is_the_rig(dp.fit(save(time, angles[np.maximum.accumulate(stalled)])))
    time, angles = motion(start=(0.1, 0.1), rate=1000, seconds=2, noise=0)
    assert read_record(save(time, np.round(angles * 650) / 650), Choices()).repeated == 0


@pytest.mark.parametrize("leap", [14, 3 * 86400])
def test_a_clock_that_leaps_forward_begins_a_trial(leap):
    (time, first), (_, second) = (
        motion(start=each, seconds=6) for each in ((0.8, 0.2), (1.4, 0.3))
    )
    result = dp.fit(save(np.r_[time, time + 6 + leap], np.r_[first, second]))
    assert_is_the_rig(result)
    assert "in 2 trials" in result.summary


def test_several_files_have_their_own_zeros_and_rates_and_a_window_cuts_each(dpchaos):
    files = []
    for i, (start, rate) in enumerate((((1.4, 0.3), 100), ((0.6, -0.8), 60))):
        time, angles = motion(start=start, rate=rate)
        angles[time < 1] = 0.3 * np.sin(5 * time[time < 1, None])  # A hand moves it.
        files.append(save(time, angles + 0.5 * i, name=f"trial{i}.csv"))
    dpchaos("fit", *files, "--from", "1", "--to", "7", "--no-figure", "-o", "both.h5")
    result = dp.open("both.h5")
    assert_is_the_rig(result)
    assert result.angle_zero.values == pytest.approx(np.array([[0, 0], [0.5, 0.5]]), abs=0.002)
    assert (result.sample_time.min(), result.sample_time.max()) == pytest.approx((1, 7), abs=0.02)
    again = dp.fit([pd.read_csv(each) for each in files], since=1, until=7)
    assert again.b_over_a.item() == pytest.approx(result.b_over_a.item(), rel=1e-6)
    assert "times go from 0 to 8 s" in dpchaos.refusal("fit", files[0], "--from", "20")


def test_a_record_that_calms_down_names_its_chaotic_stretch_with_that_stretchs_exponent():
    rig = RIG | {"damping1": 1.5e-3, "damping2": 2e-4}
    result = dp.fit(save(*motion(rig, (2.6, 2.9), 100, 70)))
    since, until = map(
        float, re.search(r"chaotic\s+from\s+(\S+)\s+to\s+(\S+)\s+s", result.summary).groups()
    )
    assert since == 0
    assert 8 < until < 40
    free = {"pendulum": rig | {"damping1": 0, "damping2": 0}, "start": {"theta1": 1.9, "theta2": 2}}
    typical = dp.run(free | {"duration": 500, "measure": "lyapunov"}).lyapunov.item()
    assert result.lyapunov == pytest.approx(typical, rel=0.4)


def test_a_motor_gets_no_false_advice():
    config = {"pendulum": RIG, "drive": {"frequency": 5.5, "torque1": 0.1}, "verify": False}
    run = dp.run(
        config
        | {"start": {"theta1": 0.2}, "duration": 15, "measure": {"trajectory": {"every": 0.01}}}
    )
    noise = np.random.default_rng(0).normal(0, 0.002, (1501, 2))
    words = complaint(save(run.time, np.stack([run.theta1, run.theta2], 1) + noise))
    assert not re.search("--(relative|reverse|degrees|angles|rate)", words)


@pytest.mark.parametrize(
    ("name", "cause"), [("lab.MP4", "is a video"), ("lab.trk", "File > Export")]
)
def test_a_video_or_a_project_is_told_from_a_table(name, cause):
    Path(name).write_bytes(b"<?xml\0")
    assert cause in complaint(name)


def test_a_pivot_that_was_tracked_undoes_a_camera_that_moves():
    time, angles = motion()
    drift = 0.03 * np.sin(np.outer(time, [1, 2]))
    header = "t," + ",".join(f"point_{i}_{side}" for i in range(3) for side in "xy")
    result = dp.fit(save(time, drift, markers(angles) + np.tile(drift, 2), header=header))
    assert "pivot in columns 2" in result.summary
    assert_is_the_rig(result)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("a,b,c\n" + "1,2,3\n" * 99, {}, "--angles A,B or --joint X,Y --tip X,Y.*1 \\('a'\\), 2"),
        ("theta1,theta2\n" + "1,2\n" * 99, {}, "--time COLUMN or --rate HZ"),
        ("t,x,y\n" + "1,2,3\n" * 99, {}, "both arms"),
        ("t,x,y,x,y\n" + "1,2,3,4,5\n" * 99, {"joint": "x,y", "tip": "4,5"}, "more than one"),
        ("t,theta1,theta2\n" + "1,2,3\n" * 20, {}, "a fit needs 60"),
        ("t,theta1,theta2\n" + "1,2,3\n" * 99 + "1,2o,3\n", {}, 'row 101, column 2 .* got "2o"'),
        ("t (jiffy),theta1,theta2\n" + "1,2,3\n" * 99, {}, 'the units "jiffy"'),
        ("t,theta1 (°),theta2 (°)\n" + "1,2,3\n" * 99, {}, "column 2 .* save it as CSV UTF-8"),
        ("t,theta1,theta2\ns,°,°\n" + "1,2,3\n" * 99, {}, "column 2 .* save it as CSV UTF-8"),
        ("t,theta1 (deg),theta2\n" + "1,2,3\n" * 99, {}, "column 3 .* has no units"),
        ("t,x1 (m),y1 (m),x2 (px),y2 (px)\n" + "1,2,3,4,5\n" * 99, {}, 'the units "m"'),
        ("% t theta1 theta2 w\n" + "0 1 2 3 4 5\n" * 99, {}, "1 to 6, with no names"),
        ("% o1 o2 w1 w2\n" + "0 1 2 3 4 5\n" * 99, {"angles": "o1,o2"}, "no column 'o1'"),
        ("n t theta1 theta2\n" + "0 1 2\n" * 99, {}, "with no names"),
        ("t,theta1,theta2\n" + "1,5,2,5,3,5\n" * 99, {}, "decimal commas"),
        ("t,theta1,theta2\n" + "1,2,3\n" * 1_000_200, {}, "1,000,000 rows"),
        ("", {}, "no rows of numbers"),
    ],
    ids=lambda each: re.sub(r"\W", "", str(each)[:24]),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(text, options, words):
    Path("a.csv").write_text(text, "cp1252")
    with pytest.raises(dp.InputError, match=words):
        dp.fit("a.csv", **options)
