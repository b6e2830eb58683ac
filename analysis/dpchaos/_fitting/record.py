"""Measured angles in time, whatever they were measured as."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .._numerics.angles import wrapped
from .._results import Array


@dataclass(frozen=True)
class Record:
    """Without its lost frames. Each angle has an unknown zero, and may be wrapped."""

    time: Array  # It rises within a trial.
    angles: Array  # By sample and arm.
    trial: Array
    words: str = ""  # What was read.
    lost: int = 0
    lengths: tuple[float, float] | None = None  # Of the arms, if markers were tracked.
    is_in_metres: bool = False  # Whether the file says so.
    # How the angles would change if the pivot were off by its standard error, in each direction.
    doubts: tuple[Array, ...] = ()
    warnings: list[str] = field(default_factory=list)
    suspicion: str = ""  # The likely cause, should the fit be poor.

    @cached_property
    def step(self) -> float:
        """The usual time between samples."""
        return float(np.median(np.diff(self.time)[np.diff(self.trial) == 0]))

    @cached_property
    def spread(self) -> float:
        """The typical distance of the angles from their mean, but at most 1 rad."""
        mean = np.angle(np.exp(1j * self.angles).mean(axis=0))
        return min(float(np.sqrt(np.mean(wrapped(self.angles - mean) ** 2))), 1)

    def runs(self, longest_gap: float) -> list[slice]:
        """The stretches within trials that have no longer gap."""
        breaks = np.flatnonzero((np.diff(self.trial) != 0) | (np.diff(self.time) > longest_gap)) + 1
        return list(map(slice, [0, *breaks], [*breaks, self.time.size]))

    def part(self, samples: Array | slice) -> "Record":
        time, angles, trial = self.time[samples], self.angles[samples], self.trial[samples]
        doubts = tuple(each[samples] for each in self.doubts)
        return replace(self, time=time, angles=angles, trial=trial, doubts=doubts)
