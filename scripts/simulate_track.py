"""Writes configs/simulated-track.txt: configs/simulated-rig.yaml as Tracker would export its film.

The camera is tilted by 3 degrees, positions have a noise of 0.3 mm, and 1% of the frames are lost.
Run it from the repository's root with .venv/bin/python.
"""

from pathlib import Path

import numpy as np

import dpchaos

motion = dpchaos.run("configs/simulated-rig.yaml")
random = np.random.default_rng(1)
columns = []
for arm in "12":
    place = (motion[f"x{arm}"] + 1j * motion[f"y{arm}"]).values * np.exp(1j * np.radians(3))
    place += 0.4 + 0.7j + random.normal(0, 3e-4, (place.size, 2)) @ [1, 1j]
    is_lost = random.random(place.size) < 0.005
    columns.append(np.where(is_lost, "\t", [f"{z.real:.4f}\t{z.imag:.4f}" for z in place]))
rows = zip(motion.time.values, *columns, strict=True)
lines = ["#multi:", "\tsimulated joint\t\tsimulated tip\t", "t\tx\ty\tx\ty"]
lines += [f"{time:.4f}\t{joint}\t{tip}" for time, joint, tip in rows]
Path("configs/simulated-track.txt").write_text("\n".join(lines) + "\n")
