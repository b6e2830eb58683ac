"""A record, cut into pieces that each get a start of their own."""

from itertools import pairwise

import numpy as np

from .._numerics.angles import wrapped
from .._results import Array
from .guess import Unusable
from .model import follow, zeros_of
from .record import Record

LEAST_IN_PIECE = 5
LEAST_PIECES = 4


class Pieces:
    """Arrays by piece and slot. The slots that a piece does not fill repeat its last sample."""

    def __init__(self, record: Record, length: float) -> None:
        self.record, self.length = record, length
        borders: list[tuple[int, int]] = []
        for run in record.runs(max(length / 2, 2.5 * record.step)):
            number = ((record.time[run] - record.time[run.start]) / length + 1e-6).astype(int)
            cuts = [0]
            for cut in np.flatnonzero(np.diff(number)) + 1:
                if min(cut - cuts[-1], number.size - cut) >= LEAST_IN_PIECE:
                    cuts.append(int(cut))
            borders += pairwise(run.start + cut for cut in [*cuts, number.size])
        borders = [(first, end) for first, end in borders if end - first >= LEAST_IN_PIECE]
        if len(borders) < LEAST_PIECES:
            raise Unusable(f"the record is too short for {LEAST_PIECES} pieces of {length:.3g} s")
        self.first, self.end = np.array(borders).T
        slots = np.arange((self.end - self.first).max())
        self.filled = slots < (self.end - self.first)[:, None]
        self.samples = np.minimum(self.first[:, None] + slots, self.end[:, None] - 1)
        self.times = record.time[self.samples] - record.time[self.first, None]
        self.angles = record.angles[self.samples]
        self.files = record.file[self.first]
        # The time from each piece's start to the next one's, if that follows at once.
        adjoins = (self.end[:-1] == self.first[1:]) & (np.diff(record.trial[self.first]) == 0)
        to_next = np.diff(record.time[self.first])
        self.to_next = np.append(np.where(adjoins & (to_next < 2.5 * length), to_next, 0), 0)

    def follow(self, model: Array, starts: Array) -> Array:
        """For any number of sets of starts. The last slot is the next piece's start."""
        times = np.column_stack([self.times, np.maximum(self.to_next, self.times[:, -1])])
        sets = starts.size // 4 // len(times)
        states = follow(model, starts.reshape(-1, 4), np.tile(times, (sets, 1)))
        return states.reshape(*starts.shape[:-1], -1, 4)

    def residuals(self, model: Array, states: Array) -> Array:
        misses = self.angles - zeros_of(model, self.files)[:, None] - states[..., :-1, :2]
        return np.nan_to_num(wrapped(misses), nan=np.pi)
