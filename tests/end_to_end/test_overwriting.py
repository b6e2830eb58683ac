"""No command costs the user a file, whatever name it is given and however full the disk is."""

import os
import resource
import shutil
from pathlib import Path

import pytest
from PIL import Image
from records import motion, save

SWING = "start: {theta1: 1}\nduration: 0.2\nmeasure: trajectory\n"
CLOUD = "ensemble: {count: 32, spread: {theta1: 0.1, m2: 1%}}\nduration: 1\nmeasure: lyapunov\n"
# Each command that writes, and its files.
WRITERS = {
    "run map.yaml -o out.h5": "out.h5 out.png",
    "merge map.0-of-1.h5 -o out.h5": "out.h5 out.png",
    "image map.h5 -o out.png": "out.png",
    "export map.h5 -o out.csv": "out.csv",
    "plot map.h5 -o out.png": "out.png",
    "plot map.h5 -o out.pdf": "out.pdf",
    "plot map.h5 -o out.svg": "out.svg",
    "plot swing.h5 -o out.gif": "out.gif",
    "film map.yaml --seconds 0.2 -o out.mp4": "out.mp4",
    "compare map.h5 map.h5 -o out.h5": "out.h5",
    "sensitivity cloud.yaml -o out.h5": "out.h5 out.png",
    "fit record.csv -o out.h5": "out.h5 out.yaml out.png",
}


@pytest.fixture
def prepared(dpchaos, window):
    dpchaos.run(window, name="map")
    dpchaos("run", "map.yaml", "--shard", "0/1")
    dpchaos.run(SWING, name="swing")
    Path("cloud.yaml").write_text(CLOUD)
    save(*motion(rate=50, seconds=3))
    return dpchaos


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("line", WRITERS)
def test_a_file_of_the_users_is_replaced_only_with_force_and_never_by_half(prepared, line):
    names = WRITERS[line].split()
    for name in names:
        Path(name).write_text("A day in the lab")
        before = contents()
        assert f"{name} exists" in prepared.refusal(*line.split())
        assert contents() == before
        Path(name).unlink()

    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    for name in names:
        Path(name).write_text("A day in the lab")
    before = contents()
    said = prepared.refusal(*line.split(), "--force", status=1, preexec_fn=full_disk)
    assert said.startswith("cannot write out.")
    assert contents() == before

    prepared(*line.split(), "--force")
    assert all(Path(name).stat().st_size > 100 for name in names)
    if "out.h5" in names:
        return
    prepared(*line.split())  # What can be made again needs no flag, unless it has been edited.
    edited = bytearray(Path(names[0]).read_bytes())
    edited[len(edited) // 3] ^= 1
    Path(names[0]).write_bytes(edited)
    assert "not as dpchaos wrote it" in prepared.refusal(*line.split())


@pytest.mark.parametrize(
    ("line", "given", "output"),
    [
        ("run map.yaml -o out.h5", "map.yaml", "out.h5"),
        ("run map.yaml -o out.h5", "map.yaml", "out.png"),
        ("run map.yaml -o out.h5", "map.yaml", "out.h5.checkpoint"),
        ("run table.yaml -o out.h5", "starts.csv", "out.h5"),
        ("merge map.0-of-1.h5 -o out.h5", "map.0-of-1.h5", "out.h5"),
        ("image map.h5 -o out.png", "map.h5", "out.png"),
        ("export map.h5 -o out.csv", "map.h5", "out.csv"),
        ("plot map.h5 --style own.mplstyle -o out.svg", "own.mplstyle", "out.svg"),
        ("film map.yaml -o out.gif", "map.yaml", "out.gif"),
        ("compare map.h5 swing.h5 -o out.h5", "swing.h5", "out.h5"),
        ("sensitivity cloud.yaml -o out.h5", "cloud.yaml", "out.h5"),
        ("sensitivity cloud.yaml -o out.h5", "cloud.yaml", "out.png"),
        ("fit record.csv -o out.h5", "record.csv", "out.png"),
        ("fit record.csv --config known.yaml -o out.h5", "known.yaml", "out.yaml"),
    ],
)
def test_an_input_is_never_replaced_under_any_name(prepared, line, given, output):
    Path("table.yaml").write_text("starts: starts.csv\nduration: 1\nmeasure: flip")
    Path("starts.csv").write_text("theta1\n1\n")
    Path("own.mplstyle").write_text("font.size: 8")
    Path("known.yaml").write_text("pendulum: {l1: 0.25}")
    os.symlink(given, output)
    before = contents()
    assert "is an input" in prepared.refusal(*line.split(), "--force")
    assert contents() == before


def test_another_programs_checkpoint_is_kept(dpchaos, window):
    Path("a.yaml").write_text(window)
    Path("a.h5.checkpoint").write_text("weights")
    assert "no checkpoint of dpchaos" in dpchaos.refusal("run", "a.yaml")


def test_pictures_of_release_2_are_drawn_again_without_a_flag(dpchaos, window, root):
    shutil.copy(root / "tests/data/release-2.png", "a.png")
    for name in ("a.figure.png", "own.png"):
        shutil.copy(root / "tests/data/release-2.figure.png", name)
    dpchaos.run(window)
    dpchaos("plot", "a.h5")
    assert "exists" in dpchaos.refusal("plot", "a.h5", "-o", "own.png")
    for name in ("a.png", "a.figure.png"):
        Image.open(name).verify()  # This checks the signature's chunk too.


def test_an_ending_is_honoured_or_refused(dpchaos, window):
    dpchaos.run(window)
    assert "must end in .csv or .tsv" in dpchaos.refusal("export", "a.h5", "-o", "a.npz")
    assert "must end in .h5" in dpchaos.refusal("run", "a.yaml", "-o", "a.csv")
    dpchaos("export", "a.h5", "-o", "a.tsv")
    assert Path("a.tsv").read_text() == dpchaos("export", "a.h5").stdout.replace(",", "\t")


def with_ffmpeg(script):
    """An environment in which this script runs before the real ffmpeg, which it has as $real."""
    Path("bin").mkdir()
    Path("bin/ffmpeg").write_text(f"#!/bin/bash\nreal={shutil.which('ffmpeg')}\n{script}\n")
    Path("bin/ffmpeg").chmod(0o755)
    return os.environ | {"PATH": f"{Path('bin').absolute()}:{os.environ['PATH']}"}


def test_a_film_that_ffmpeg_cuts_short_in_silence_is_not_published(dpchaos, window):
    Path("a.yaml").write_text(window)
    line = ["film", "a.yaml", "--seconds", "0.2"]
    dpchaos(*line)
    before = contents()
    env = with_ffmpeg('"$real" "$@"; [[ ${!#} == - ]] || truncate -s -9 "${!#}"')
    assert "unfinished" in dpchaos.refusal(*line, status=1, env=env)
    assert contents() == before


def test_an_ffmpeg_without_libx264_is_refused_before_any_work(dpchaos, window):
    Path("a.yaml").write_text(window)
    env = with_ffmpeg('exec "$real" "${@/libx264/libx_missing}"')
    assert "needs an ffmpeg with libx264" in dpchaos.refusal("film", "a.yaml", "--zoom", 1, env=env)
    assert not Path("a.keys").exists()
