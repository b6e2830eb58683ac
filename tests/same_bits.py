"""Runs every ready config, made small, with two builds, and compares the bits that they store.

The first argument is one command, and the rest is the other.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import yaml

CONFIGS = Path(__file__).resolve().parents[1] / "configs"


def shrink(config, longest_axis=18):
    """Makes a config cheap. By default, its axes are still drawn as those of the real one are."""
    for section, most in (("sweep", longest_axis), ("ensemble", 4)):
        parts = config.get(section, {})
        for part in [parts, *parts.values()]:
            if isinstance(part, dict) and "count" in part:
                part["count"] = min(part["count"], most)
    return config


def bits_of(path):
    """Every numeric dataset of a result as bytes."""
    with h5py.File(path) as file:
        names = set(file) - {"case", "table"} | {"table/values"}
        return {name: file[name][()].tobytes() for name in names if name in file}


def shorten(config):
    """An emulator is a hundred times as slow."""
    measures = config["measure"] if isinstance(config["measure"], dict) else {}
    for part in (config, *filter(None, measures.values())):
        if isinstance(part.get("duration"), int) and "transient" not in part:
            part["duration"] = min(part["duration"], 200)
    if "chaos" in config["measure"] and "duration" not in config:
        config["duration"] = 200
    return config


def differing(config, commands):
    small = shorten(shrink(yaml.safe_load(config.read_text()), 4))
    config.write_text(yaml.safe_dump(small, sort_keys=False))
    found = []
    for command in commands:
        flags = ["-o", output := config.with_suffix(".h5"), "--force", "--quiet"]
        subprocess.run([*command, "run", config, *flags], check=True)
        found.append(bits_of(output))
    return [name for name in found[0] | found[1] if found[0].get(name) != found[1].get(name)]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        configs = sorted(Path(shutil.copytree(CONFIGS, f"{folder}/configs")).glob("*.yaml"))
        found = {each.name: differing(each, [sys.argv[1:2], sys.argv[2:]]) for each in configs}
    faults = [f"{name} differs in {', '.join(names)}" for name, names in found.items() if names]
    print("\n".join(faults) or f"All {len(configs)} configs give the same bits.")
    sys.exit(bool(faults))
