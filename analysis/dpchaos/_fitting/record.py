"""Measured angles in time, whatever they were measured as."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter, minimum_filter1d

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
    held: int = 0  # Frames before the release.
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


def _held_frames(angles: Array, step: float) -> int:
    """How many come before the end of the last second in which a hand keeps the pendulum still."""
    width = max(round(min(1 / step, 1e6)), 5)
    if len(angles) < 3 * width:
        return 0
    smooth = median_filter(np.unwrap(angles, axis=0), (5, 1), mode="mirror")
    ranges = (maximum_filter1d(smooth, width, 0) - minimum_filter1d(smooth, width, 0)).max(axis=1)
    after = ranges[width + width // 2 :]
    still = np.flatnonzero(ranges[: after.size] < 0.06 * np.minimum(after, 2))
    return int(still[-1]) + width // 2 if still.size else 0


def in_free_motion(record: Record) -> Record:
    """From each trial's release until it rests. A rest says nothing, and any model predicts it."""
    kept, held = [], 0
    for trial in record.runs(np.inf):
        first = _held_frames(record.angles[trial], record.step)
        kept.append(trial.start + first + np.arange(_moving_frames(record.angles[trial][first:])))
        held += first
    samples = np.concatenate(kept)
    return replace(record.part(samples), held=held, resting=record.time.size - held - samples.size)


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
        sum(each.held for each in records),
        sum(each.resting for each in records),
        marked.lengths,
        marked.is_in_metres,
        tuple(doubts),
        [words for each in records for words in each.warnings],
        marked.suspicion,
    )
