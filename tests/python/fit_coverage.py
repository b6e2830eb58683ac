"""How often a fit's intervals and its kinds of friction are right. scripts/benchmark runs this."""

import warnings

import numpy as np
from records import rough_record, truth

import dpchaos

warnings.simplefilter("ignore")  # Poor fits are counted.
held, claimed, missed, poor = {}, [], [], 0
for seed in range(100):
    rig, kinds, table = rough_record(seed)
    result = dpchaos.fit(table, progress=False)
    if result.fit_verdict:
        poor += 1
        continue
    for name, value in truth(rig).items():
        holds = (result[f"{name}_low"] <= value) & (value <= result[f"{name}_high"])
        held.setdefault(name, []).extend(np.ravel(holds))
    for kind in ("viscous", "dry", "air"):
        (missed if kind in kinds else claimed).append((kind in result.friction) != (kind in kinds))
shares = [np.mean(each) for each in held.values()]
print(
    f"Of 100 simulated records, {poor} have a poor fit. Each quantity's interval holds the truth "
    f"in {min(shares):.0%} to {max(shares):.0%} of the rest. A kind of friction is claimed in "
    f"{np.mean(claimed):.1%} of the cases where it is absent, and missed in {np.mean(missed):.1%} "
    "of those where it is present.\n"
)
