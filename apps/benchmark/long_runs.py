"""What long and large runs depend on: checkpoints, ranks, the writer and memory."""

import subprocess
from functools import partial

from harness import (
    COMMAND,
    DEFAULT,
    OUTPUT,
    RESULT,
    fractal,
    process_seconds,
    race,
    run,
    run_command,
    side_by_side,
    stored,
    table,
)


def checkpoints() -> str:
    """The cost is far below the noise of a real map, so it is taken on the same cells, idle."""
    idle = fractal(1024, 0.25)
    kept, unkept = side_by_side(
        partial(run, idle), partial(run, idle, "--no-checkpoint"), rounds=15
    )
    cost, job = kept - unkept, run(fractal(1024, 100) | DEFAULT)
    return table(
        ["Checkpoint (s)", "The whole map (s)", "Share"], [(cost, job, f"{cost / job:.1%}")]
    )


def ranks() -> str:
    command = run_command(fractal(1024, 100) | DEFAULT, "--threads", "1")
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n"]
    contenders = {n: partial(process_seconds, *mpirun, n, *command) for n in "12"}
    return race("Ranks of one thread, 1024²", contenders, rounds=2)


def writer() -> str:
    """Merging shards is the writer's work alone, with reading on top."""
    shards = [OUTPUT / f"shard{i}.h5" for i in range(5)]
    seconds = []
    for i, shard in enumerate(shards):
        run(fractal(2048, 100) | DEFAULT, "--shard", f"{i}/5", "--threads", "1")
        seconds.append(float(stored("wall_time")))
        RESULT.replace(shard)
    merge, image = side_by_side(
        partial(process_seconds, COMMAND, "merge", *shards, "-o", RESULT, "--force", "--quiet"),
        partial(process_seconds, COMMAND, "image", RESULT),
        rounds=7,
    )
    cells = 2048**2
    rows = [
        ("Computing, µs per cell", 1e6 * sum(seconds) / cells),
        ("Writing, µs per cell", 1e6 * (merge - image) / cells),
        ("Image, µs per cell", 1e6 * image / cells),
        ("Result, bytes per cell", RESULT.stat().st_size / cells),
        ("Shards, bytes per cell", sum(shard.stat().st_size for shard in shards) / cells),
        ("Slowest of 5 shards over their mean", 5 * max(seconds) / sum(seconds)),
    ]
    for shard in shards:
        shard.unlink()
    return table(["The flip fractal", ""], rows)


def memory() -> str:
    swings = fractal(192, 10) | {"measure": {"trajectory": {"every": 0.05}}}
    jobs = {
        "Flips within 0.25 s, 2048²": fractal(2048, 0.25),
        "The same, 16,384²": fractal(16384, 0.25),
        "Trajectories of 201 samples, 192²": swings,
    }
    rows = []
    for name, config in jobs.items():
        timed = ["/usr/bin/time", "--format", "%M %e", *run_command(config)]
        kilobytes, seconds = map(
            float, subprocess.run(timed, check=True, capture_output=True).stderr.split()
        )
        cells = config["sweep"]["theta1"]["count"] ** 2
        rows.append(
            (name, kilobytes * 1.024e-3, 1e6 * seconds / cells, round(RESULT.stat().st_size / 1e6))
        )
        RESULT.unlink()
    return table(["With its image", "Peak MB", "µs per cell", "File, MB"], rows)
