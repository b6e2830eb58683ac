"""Measured angles in time, whatever they were measured as."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import median_filter

from .._numerics.angles import wrapped
from .._results import Array


@dataclass(frozen=True)
class Record:
    """Without its lost frames. Each angle has an unknown zero, and may be wrapped."""

    time: Array  # It rises within a trial.
    angles: Array  # By sample and arm.
    trial: Array
    file: Array  # Which one each sample is from.
    words: str = ""  # What was read.
    lost: int = 0
    repeated: int = 0
    resting: int = 0  # Frames after the pendulum has come to rest.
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
        return replace(
            self, time=time, angles=angles, trial=trial, file=self.file[samples], doubts=doubts
        )


def _moving_frames(angles: Array) -> int:
    """How many come before the rest at the end. A trial with no motion keeps all of them."""
    if len(angles) < 20:
        return len(angles)
    off = wrapped(angles - angles[-1])
    off -= np.median(off[-15:], axis=0)
    noise = np.percentile(abs(np.diff(wrapped(np.diff(angles[-200:], axis=0)), axis=0)), 80)
    moving = np.flatnonzero(median_filter(abs(off).max(axis=1), 5, mode="mirror") > 1.5 * noise)
    return len(angles) if moving.size == 0 or moving[-1] > len(angles) - 20 else int(moving[-1]) + 1


def without_rests(record: Record) -> Record:
    """A pendulum that has stuck says nothing more, and any model would predict it."""
    trials = record.runs(np.inf)
    kept = np.concatenate(
        [each.start + np.arange(_moving_frames(record.angles[each])) for each in trials]
    )
    return replace(record.part(kept), resting=record.time.size - kept.size)


def joined_records(records: list[Record], names: list[str]) -> Record:
    """One from each file, whose trials follow each other."""
    if len(records) == 1:
        return records[0]
    sizes = [each.time.size for each in records]
    firsts = np.cumsum([0, *(each.trial[-1] + 1 for each in records)])
    pads = zip(np.cumsum([0, *sizes]), sum(sizes) - np.cumsum(sizes), strict=False)
    doubts = [
        np.pad(doubt, (pad, (0, 0)))
        for each, pad in zip(records, pads, strict=True)
        for doubt in each.doubts
    ]
    marked = next((each for each in records if each.lengths), records[0])
    return Record(
        np.concatenate([each.time for each in records]),
        np.concatenate([each.angles for each in records]),
        np.concatenate([each.trial + first for each, first in zip(records, firsts, strict=False)]),
        np.repeat(np.arange(len(records)), sizes),
        "; ".join(f"{name}:; {each.words}" for name, each in zip(names, records, strict=True)),
        sum(each.lost for each in records),
        sum(each.repeated for each in records),
        sum(each.resting for each in records),
        marked.lengths,
        marked.is_in_metres,
        tuple(doubts),
        [words for each in records for words in each.warnings],
        marked.suspicion,
    )
