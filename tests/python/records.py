"""Simulated records of a pendulum's motion, and the truth that a fit of one should find."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import eigh

import dpchaos

RIG = {
    "shape": "rigid",
    **{"m1": 0.3, "l1": 0.25, "com1": 0.14, "inertia1": 0.002, "damping1": 8e-4},
    **{"m2": 0.15, "l2": 0.2, "com2": 0.11, "inertia2": 6e-4, "damping2": 1e-4},
}


def random_rig(random):
    rig = {"shape": "rigid"}
    size = random.uniform(0.2, 0.6)
    for arm in "12":
        mass, length = random.uniform(0.1, 1), size * random.uniform(0.7, 1.3)
        rig |= {f"m{arm}": mass, f"l{arm}": length, f"com{arm}": length * random.uniform(0.4, 0.9)}
        rig[f"inertia{arm}"] = mass * length**2 * random.uniform(0.02, 0.1)
        rig[f"damping{arm}"] = mass * length**2 * random.uniform(0.005, 0.03)
    return rig


def with_friction(rig, kinds, random):
    """In the place of its damping. Each kind takes a few per cent of a large swing's energy."""
    a, b, _, p, q = coefficients(rig)
    sizes = {
        "damping": ("viscous", 0.04 * a, 0.04 * b),
        "friction": ("dry", 0.003 * p, 0.003 * q),
        "drag": ("air", 0.008 * a / rig["l1"] ** 3, 0.008 * a / (rig["l1"] + rig["l2"]) ** 3),
    }
    return rig | {
        key + arm: size * random.uniform(0.3, 1.5) * (kind in kinds)
        for key, (kind, *both) in sizes.items()
        for arm, size in zip("12", both, strict=True)
    }


def coefficients(rig):
    """A, B, C, P and Q of the Lagrangian."""
    m1, m2, l1, r1, r2 = (rig[key] for key in ("m1", "m2", "l1", "com1", "com2"))
    a, b = rig["inertia1"] + m1 * r1**2 + m2 * l1**2, rig["inertia2"] + m2 * r2**2
    return a, b, m2 * l1 * r2, 9.81 * (m1 * r1 + m2 * l1), 9.81 * m2 * r2


def truth(rig):
    a, b, c, p, q = coefficients(rig)
    ratios = {"b": b, "c": c, "p": p, "q": q, "d1": rig["damping1"], "d2": rig["damping2"]}
    ratios |= {key: rig.get(key, 0) for key in ("friction1", "friction2", "drag1", "drag2")}
    modes = np.sqrt(eigh(np.diag([p, q]), [[a, c], [c, b]], eigvals_only=True))
    return {f"{key}_over_a": value / a for key, value in ratios.items()} | {"mode_frequency": modes}


def motion(rig=RIG, start=(1.4, 0.3), rate=100, seconds=8, noise=0.002, seed=0, times=None):
    """The times, and the angles by sample and arm."""
    samples = {"every": 1 / rate, "duration": seconds} if times is None else {"times": list(times)}
    config = {"pendulum": rig, "measure": {"trajectory": samples}}
    result = dpchaos.run(
        config | {"verify": False, "start": {"theta1": start[0], "theta2": start[1]}}
    )
    angles = np.stack([result.theta1, result.theta2], 1)
    return result.time.values, angles + np.random.default_rng(seed).normal(0, noise, angles.shape)


def rough_record(seed):
    """A random pendulum, its random kinds of friction, and a record of it. Half of them flip."""
    random, names = np.random.default_rng(seed), ["viscous", "dry", "air"]
    kinds = [each for each in names if random.random() < 0.55] or [random.choice(names)]
    rig = with_friction(random_rig(random), kinds, random)
    start = random.uniform(2, 3, 2) if seed % 2 else random.uniform(0.5, 1.2, 2) * [1, -1]
    rate, seconds = random.choice([30, 60, 120, 240]), random.choice([15, 30, 60])
    time, angles = motion(rig, start, rate, seconds, random.choice([0.001, 0.003]), seed)
    return rig, kinds, pd.DataFrame({"t": time, "theta1": angles[:, 0], "theta2": angles[:, 1]})


def markers(angles, rig=RIG, tilt=0.0):
    """x and y of the joint and of the tip."""
    arms = -1j * np.exp(1j * (angles + tilt)) * [rig["l1"], rig["l2"]]
    return np.ascontiguousarray(arms.cumsum(axis=1)).view(float)


def save(*columns, header="time,theta1,theta2", separator=",", name="record.csv"):
    np.savetxt(name, np.column_stack(columns), "%.9g", separator, header=header, comments="")
    return Path(name)
