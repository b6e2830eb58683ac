"""Whatever stops a run, the same command ends with the bits of an unbroken one."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
import zlib
from pathlib import Path

import pytest
import xarray as xr

CONFIG = """
sweep:
  theta1: {from: -pi, to: pi, count: 500}
  theta2: {from: -pi, to: pi, count: 400}
duration: 12
measure: flip
"""
VERIFIED = (
    CONFIG.replace("500", "200").replace("400", "150") + "verify: {refine: true, within: 1e-9}"
)
CLOUD = """
cases: {a: {theta1: 2}, b: {theta1: 1, integrator: {dt: 0.01}}}
ensemble: {count: 3000, spread: {theta2: 0.1}}
duration: 3
measure: {divergence: {against: start}, trajectory: {every: 0.05}}
"""
CHECKPOINT = Path("a.h5.checkpoint")
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "-n"]


@pytest.fixture(scope="module")
def whole_run(tmp_path_factory, warm_copy):
    folder = tmp_path_factory.mktemp("whole")
    (folder / "a.yaml").write_text(CONFIG)
    subprocess.run([warm_copy, "run", "a.yaml", "-o", "whole.h5"], cwd=folder, check=True)
    return folder


@pytest.fixture
def unbroken(dpchaos, bits, whole_run):
    shutil.copytree(whole_run, ".", dirs_exist_ok=True)
    return bits("whole.h5")


def wait_for_tiles(process, size=300_000):
    while not CHECKPOINT.exists() or CHECKPOINT.stat().st_size < size:
        assert process.poll() is None, "the run ended too soon"
        time.sleep(0.002)


def interrupt(dpchaos, how=signal.SIGINT):
    process = dpchaos.start("run", "a.yaml", "--threads", 1)
    wait_for_tiles(process, 600_000)
    process.send_signal(how)
    return process.communicate()[1], process.returncode


def tiles_in(text):
    return int(re.search(r"(\d+) of \d+ tiles", text)[1])


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_says_how_far_it_came_and_goes_on(dpchaos, bits, unbroken, how):
    said, status = interrupt(dpchaos, how)
    assert status == 128 + how
    assert tiles_in(dpchaos("info", "a.h5").stdout) == tiles_in(said) > 0
    assert "unfinished" in dpchaos.refusal("image", "a.h5")
    assert tiles_in(dpchaos("run", "a.yaml", "--isa", "auto").stderr) == tiles_in(said)
    assert bits("a.h5") == unbroken
    assert xr.open_dataset("a.h5").attrs["steps"] < xr.open_dataset("whole.h5").attrs["steps"]
    assert sorted(map(str, Path().glob("a.*"))) == ["a.h5", "a.png", "a.yaml"]


@pytest.mark.parametrize("config", [CONFIG, VERIFIED], ids=["map", "verified"])
def test_kills_at_random_moments_change_no_bit(dpchaos, bits, config):
    dpchaos.run(config, "-o", "whole.h5")
    chance = random.Random(1)
    span = xr.open_dataset("whole.h5").attrs["wall_time"]
    kills = 0
    while not Path("a.h5").exists() or CHECKPOINT.exists():
        process = dpchaos.start("run", "a.yaml")
        time.sleep(chance.uniform(0, span * 0.1 * (1 + kills / 3)))
        process.kill()
        said = process.communicate()[1]
        assert process.returncode in (0, -signal.SIGKILL), said
        kills += 1
    assert kills > 1
    assert bits("a.h5") == bits("whole.h5")
    assert Path("a.png").read_bytes() == Path("whole.png").read_bytes()


def test_a_kill_between_the_result_and_its_picture_is_made_good(dpchaos, bits, unbroken):
    Path("a.png.partial.lock").mkdir()  # This stops it just where the picture begins.
    dpchaos("run", "a.yaml", status=2)
    Path("a.png.partial.lock").rmdir()
    assert "(100%)" in dpchaos("run", "a.yaml").stderr
    assert bits("a.h5") == unbroken


@pytest.mark.parametrize("where", ["cut", "header", "middle", "zeros"])
def test_a_damaged_checkpoint_is_noticed_and_made_good(dpchaos, bits, unbroken, where):
    before = tiles_in(interrupt(dpchaos)[0])
    data = bytearray(CHECKPOINT.read_bytes())
    if where == "cut":
        del data[-1000:]
    elif where == "zeros":
        data[100_000:300_000] = bytes(200_000)
    else:
        data[200 if where == "header" else 5000] ^= 1
    CHECKPOINT.write_bytes(data)
    said = dpchaos("run", "a.yaml").stderr
    assert "damaged" in said
    assert where in ("header", "zeros") or tiles_in(said) == before - 1
    assert bits("a.h5") == unbroken


def test_a_file_size_limit_loses_nothing(dpchaos, bits, unbroken):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))

    line = dpchaos.refusal("run", "a.yaml", status=1, preexec_fn=limit)
    assert "File too large" in line
    assert tiles_in(dpchaos("run", "a.yaml").stderr) == tiles_in(line) > 0
    assert bits("a.h5") == unbroken


def test_another_config_is_never_mixed_in(dpchaos, bits):
    Path("a.yaml").write_text(CONFIG)
    interrupt(dpchaos)
    kept = CHECKPOINT.read_bytes()
    other = ["run", "a.yaml", "--set", "duration=1"]
    assert "another config" in dpchaos.refusal(*other)
    assert CHECKPOINT.read_bytes() == kept
    dpchaos(*other, "--force")
    dpchaos(*other, "-o", "b.h5")
    assert bits("a.h5") == bits("b.h5")


def test_another_version_is_never_mixed_in(dpchaos):
    Path("a.yaml").write_text(CONFIG)
    interrupt(dpchaos)
    line, rest = CHECKPOINT.read_bytes().split(b"\n", 1)
    size = int(line.split()[1])
    rest = b"0" * 40 + rest[40:]
    CHECKPOINT.write_bytes(b"dpchaos-checkpoint %d %d\n" % (size, zlib.crc32(rest[:size])) + rest)
    assert "another version" in dpchaos.refusal("run", "a.yaml")
    assert "only the version" in dpchaos("info", "a.h5").stdout


def test_a_second_run_is_refused_while_the_first_lives(dpchaos, bits, unbroken):
    first = dpchaos.start("run", "a.yaml", "--threads", 1)
    wait_for_tiles(first)
    first.send_signal(signal.SIGSTOP)
    try:
        assert "another run is writing it" in dpchaos.refusal("run", "a.yaml", "--force")
    finally:
        first.send_signal(signal.SIGCONT)
    first.communicate()
    assert bits("a.h5") == unbroken


OBSERVED = """
sweep: {theta1: {from: 0.1, to: 3, count: 60}, theta2: {from: -3, to: 2, count: 60}}
duration: 5
measure: {observe: {low: {least: tension2}, mean: {mean: y2}, ups: {count: y2 > 0}}}
"""


@pytest.mark.parametrize(
    "config", [VERIFIED, CLOUD, OBSERVED], ids=["verified", "cloud", "observed"]
)
def test_ranks_and_shards_give_the_same_bits(dpchaos, bits, config):
    summary = dpchaos.run(config).stdout
    for ranks in "123":
        command = [
            *MPIRUN,
            ranks,
            dpchaos.path,
            "run",
            "a.yaml",
            "-o",
            f"{ranks}.h5",
            "--threads",
            "1",
        ]
        assert subprocess.check_output(command, text=True) == summary
        assert bits(f"{ranks}.h5") == bits("a.h5")
        assert xr.open_dataset(f"{ranks}.h5").attrs["threads"] == int(ranks)
    for index in range(5):
        dpchaos("run", "a.yaml", "--shard", f"{index}/5")
    assert dpchaos("merge", *Path().glob("a.*-of-5.h5"), "-o", "m.h5").stdout == summary
    assert bits("m.h5") == bits("a.h5")


def test_after_a_rank_dies_any_number_of_ranks_goes_on(dpchaos, bits, unbroken):
    script = f'echo $$ > rank$OMPI_COMM_WORLD_RANK; exec "{dpchaos.path}" run a.yaml --isa scalar'
    job = subprocess.Popen([*MPIRUN, "3", "sh", "-c", script], stderr=subprocess.DEVNULL)
    wait_for_tiles(job, 100_000)
    os.kill(int(Path("rank2").read_text()), signal.SIGKILL)
    assert job.wait() != 0
    done = subprocess.run(
        [*MPIRUN, "2", dpchaos.path, "run", "a.yaml"], capture_output=True, text=True
    )
    assert "Resuming" in done.stderr
    assert bits("a.h5") == unbroken


def test_under_mpirun_errors_come_once_and_a_build_without_mpi_says_so(dpchaos):
    Path("a.yaml").write_text("measure: flap")
    done = subprocess.run(
        [*MPIRUN, "2", dpchaos.path, "run", "a.yaml"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("a.yaml:1:")) == (2, 1)
    alone = shutil.copy(dpchaos.path, "./dpchaos")
    done = subprocess.run(
        [*MPIRUN, "2", "env", "PATH=/nowhere", alone, "run", "a.yaml"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert "this build has no MPI" in done.stderr


def test_shards_of_two_long_lists_of_starts_do_not_merge(dpchaos):
    for index in (0, 1):
        rows = "".join(f"- [{i / 1e4}, {index}, 0, 0]\n" for i in range(10_001))
        dpchaos.run(f"duration: 0.01\nmeasure: flip\nstarts:\n{rows}", "--shard", f"{index}/2")
    line = dpchaos.refusal("merge", "a.0-of-2.h5", "a.1-of-2.h5", "-o", "m.h5")
    assert "another list of starts" in line


def test_a_job_array_can_be_submitted_again_as_it_is(dpchaos, window):
    dpchaos.run(window, "--shard", "0/2")
    finished = Path("a.0-of-2.h5").stat()
    for _ in range(2):
        assert "finished already" in dpchaos("run", "a.yaml", "--shard", "0/2").stderr
        dpchaos("run", "a.yaml", "--shard", "1/2")
        dpchaos("merge", "--force", "a.0-of-2.h5", "a.1-of-2.h5", "-o", "a.h5")
    assert Path("a.0-of-2.h5").stat().st_mtime_ns == finished.st_mtime_ns
    assert "--force" in dpchaos.refusal("run", "a.yaml", "--shard", "0/2", "--set", "duration=1")


def test_tasks_of_one_launcher_can_each_have_a_shard(dpchaos, window, bits):
    dpchaos.run(window)
    for index in "01":
        srun = os.environ | {"PMI_SIZE": "2", "PMI_RANK": index, "SLURM_STEP_NUM_TASKS": "2"}
        dpchaos("run", "a.yaml", "--shard", f"{index}/2", env=srun)
    script = f'exec "{dpchaos.path}" run a.yaml --shard $OMPI_COMM_WORLD_RANK/3'
    subprocess.run([*MPIRUN, "3", "sh", "-c", script], check=True)
    for count in "23":
        dpchaos("merge", *Path().glob(f"a.*-of-{count}.h5"), "-o", f"{count}.h5")
        assert bits(f"{count}.h5") == bits("a.h5")


@pytest.mark.parametrize("binding", [{"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "threads"}])
@pytest.mark.parametrize(("command", "program"), [("run", "mpi"), ("view", "view")])
def test_the_program_that_takes_over_gets_all_cores(dpchaos, binding, command, program):
    alone = shutil.copy(dpchaos.path, "./dpchaos")
    stand_in = Path(f"dpchaos-{program}")
    stand_in.write_text("#!/bin/sh\nexec nproc\n")
    stand_in.chmod(0o755)
    env = {"PATH": os.environ["PATH"], "OMPI_COMM_WORLD_SIZE": "2"} | binding
    assert int(subprocess.check_output([alone, command], env=env)) == len(os.sched_getaffinity(0))


@pytest.mark.skipif(os.cpu_count() == 1, reason="one processor is the whole machine")
def test_a_rank_that_is_bound_to_one_core_says_so(dpchaos, window):
    said = dpchaos.run(
        window,
        env=os.environ | {"OMPI_COMM_WORLD_SIZE": "1"},
        preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}),
    ).stderr
    assert "bound to 1 of" in said and "--bind-to none" in said


def test_merge_names_what_is_wrong_and_a_shard_is_no_result(dpchaos, window):
    for index in (0, 1, 3):
        dpchaos.run(window, "--shard", f"{index}/6")
    dpchaos.run(window, "--shard", "2/6", "--set", "duration=5")
    shutil.copy("a.1-of-6.h5", "copy.h5")
    line = dpchaos.refusal("merge", *sorted(Path().glob("*.h5")), "-o", "m.h5")
    assert "a.2-of-6.h5 has another config" in line
    assert "shard 1 is repeated, in a.1-of-6.h5 and copy.h5" in line
    assert line.endswith("0 to 5, these are missing: 2,4-5")
    assert not list(Path().glob("m.*"))
    for command in ("image", "export", "plot", "view"):
        assert "only shard 1 of 6" in dpchaos.refusal(command, "copy.h5")
    assert "only shard 1 of 6" in dpchaos("info", "copy.h5").stdout
    assert "flip_time" not in xr.open_dataset("copy.h5")
    for shard in ("6/6", "-1/6", "1", "0/0", "1/2x", ""):
        assert "--shard" in dpchaos.refusal("run", "a.yaml", "--shard", shard)
