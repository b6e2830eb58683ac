"""What a film shows: one variable of a map, and its colours."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from .. import _engine
from .._engine import Coloring, Config, ImageOptions, InputError, suggestion
from .._figures.look import rgb_table
from .._options import Range, as_list
from .._results import STATE, Array, has_trait, thread_count
from .._words import listed
from .options import FilmOptions

Limits = tuple[float, float]
OnProgress = Callable[[float], object]
_LONGEST_SIDE = 8192


class Painted(NamedTuple):
    """The first two have a row for each row of cells, from the top down."""

    rgb: Array
    values: Array
    trusted: Array | None  # Whether each cell that has a start passed `verify`.
    failures: int


class Shot(NamedTuple):
    """One frame, and what its key is to say."""

    rgb: Array
    words: str = ""
    limits: Limits | None = None
    width: float = 0  # In the units of the x axis, if the scale is to be marked.


@dataclass
class Reel:
    shots: Iterator[Shot]
    words: str
    notes: list[str] = field(default_factory=list)  # Complete once all shots have been taken.


def stage(progress: OnProgress, start: float, end: float) -> OnProgress:
    return lambda done: progress(start + (end - start) * done)


def axes_of(config: Config) -> dict[str, xr.DataArray]:
    """Those of the starts that have more than one point, with x last."""
    return {
        name: xr.DataArray(values, dims=name, name=name, attrs=about)
        for name, (values, about) in _engine.points_of(config).items()
        if len(values) > 1
    }


def _only_for(config: Config, variable: str, is_angles: bool) -> Config:
    """With only the measure that is filmed. Any map can be filmed as a trajectory."""
    if is_angles or variable in _engine.trajectory_variables():
        measures = config.measures()
        if "trajectory" not in measures and not next(iter(measures.values()))["duration"]:
            raise InputError(
                "a film of the motion needs a duration, and this config's measure has none"
            )
        return config.with_trajectory(STATE[:2] if is_angles else [variable])
    declared = config.declarations()
    if variable not in declared:
        advice = "; a history needs every" if variable.endswith("history") else ""
        known = [*declared, *_engine.trajectory_variables()]
        raise InputError(
            f"there is no variable {variable!r}{advice}; {suggestion(variable, known)}"
        )
    origin = declared[variable]["origin"]
    if origin not in config.measures():
        return config
    return config.only_for([name for name, about in declared.items() if about["origin"] == origin])


class Subject:
    """Raises InputError unless the config is a map of that variable, apart from the axis `over`."""

    def __init__(self, config: Config, options: FilmOptions, over: str | None) -> None:
        if any(each.get("time", "forward") != "forward" for each in config.measures().values()):
            raise InputError("a film only runs forward in time; remove the option time")
        declared = config.declarations()
        variable, color_range = options.variable, options.color_range
        colors = ",".join(as_list(options.colors))
        if options.colors is None:
            has_angles = set(STATE[:2]) <= set(declared)
            colors = "angles" if has_angles and not variable and not color_range else "magma"
        is_angles = colors.lower() == "angles"
        self.variable = variable or ("" if is_angles else next(iter(declared)))
        self.config = _only_for(config, self.variable, is_angles)
        self.colors, self.code_colors = colors, as_list(options.code_colors)
        self.mark_untrusted, self.threads = options.mark_untrusted, thread_count(options.threads)
        self.coloring = Coloring(self.config, self.options(color_range, False))
        self.name = self.coloring.variable()
        self.about: dict[str, Any] = self.config.declarations()[self.name]
        # The palette has the colours of the values, and then one for each code.
        palette, codes = rgb_table(self.coloring.palette()), len(self.coloring.meanings)
        self.value_colors, self.code_palette = palette[:-codes], palette[-codes:]
        if options.colors and self.coloring.kind() == "codes":
            raise InputError(f"{self.name} has codes, so it takes --code-colors and not --colors")
        self.has_limits = self.coloring.range() is not None or self.coloring.kind() != "scale"
        self._given = color_range
        self.is_log = self.about.get("scale") == "log" or self.coloring.kind() == "bands"
        self.has_history = str(self.about.get("own_axis")).startswith("time")
        measures = self.config.measures()
        self.duration: float = max(each["duration"] for each in measures.values())
        self.y, self.x = self._sides(over)

    def _sides(self, over: str | None) -> list[xr.DataArray]:
        left_out = (over, "member" if has_trait(self.about, "pooled") else None)
        sides = [axis for name, axis in axes_of(self.config).items() if name not in left_out]
        names = [str(axis.name) for axis in sides]
        if "member" in names:
            raise InputError(
                f"each member has its own {self.name}; remove the ensemble, or film one of its "
                "statistics with --zoom or --over"
            )
        if len(sides) != 2 or {"case", "start"} & set(names):
            least = min(sides, key=len, default=xr.DataArray()).name
            advice = f"; cut the others, as in --slice {least}=VALUE" if names[2:] else ""
            raise InputError(
                f"a film needs a map of two swept axes, and {self.name} has "
                f"{listed(names) or 'none'}{advice or '; dpchaos plot animates single pendulums'}"
            )
        if max(axis.size for axis in sides) > _LONGEST_SIDE:
            raise InputError(f"a film's map can have at most {_LONGEST_SIDE:,} cells on a side")
        return sides

    def options(self, limits: Range | None, mark_untrusted: bool) -> ImageOptions:
        ends = [str(each) for each in limits or ()]
        return ImageOptions(self.variable, self.colors, ends, self.code_colors, mark_untrusted)

    def options_for(self, limits: Limits | None) -> ImageOptions:
        """A range of the user's own comes before these limits."""
        return self.options(self._given if self.has_limits else limits, self.mark_untrusted)

    def limits_for(self, values: Array) -> Limits | None:
        if self.has_limits:
            return self.coloring.range()
        return _engine.color_range(values.tobytes(), self.is_log, self.about.get("units", "1"))

    def at_the_end(self) -> Config:
        """With no more of a history than its last sample."""
        return self.config.sampled_at([self.duration]) if self.has_history else self.config

    def paint(self, config: Config, limits: Limits | None, progress: OnProgress) -> Painted:
        return painted(_engine.paint_run(config, self.options_for(limits), self.threads, progress))

    def values_of(self, config: Config) -> Array:
        """For a quick look, so nothing is marked."""
        options = self.options(None, False)
        return painted(_engine.paint_run(config, options, self.threads, float)).values


def painted(parts: tuple[int, float, bytes, bytes, bytes, bytes]) -> Painted:
    height, least, rgb, *rest = parts
    values, trusted, failed = (
        np.frombuffer(each).reshape(height, len(each) // 8 // height)[::-1] for each in rest
    )
    verdicts = trusted[~np.isnan(trusted)] >= least
    pixels = np.frombuffer(rgb, np.uint8).reshape(height, -1, 3)
    return Painted(pixels, values, verdicts if trusted.size else None, int(failed.sum()))


def failure_notes(count: int) -> list[str]:
    note = f"The integration failed in {count:,} cells, which have that code's colour."
    return [note] if count else []


def share_text(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{part * 10**5 // max(whole, 1) / 1000:g}%"


def trust_of(picture: Painted) -> tuple[int, int] | None:
    """How many of its cells are trusted, and how many it has, if it was verified."""
    if picture.trusted is None:
        return None
    return int(picture.trusted.sum()), picture.trusted.size


def advice_notes(config: Config, is_all_right: bool) -> list[str]:
    advice = f"The rest are withheld, and grey. {_engine.how_to_keep_typical_values}"
    return [advice] if config.withholds() and not is_all_right else []


def trust_notes(config: Config, counts: Sequence[tuple[int, int] | None]) -> list[str]:
    if not counts or None in counts:
        return ["The cells are not verified."]
    trusted, cells = np.array(counts).T
    worst = np.argmin((trusted + (cells == 0)) / np.maximum(cells, 1))
    words = f"{share_text(trusted.sum(), cells.sum())} of the cells can be believed"
    least = f", and {share_text(trusted[worst], cells[worst])} in the worst map"
    shares = f"{words}{least}." if len(counts) > 1 else f"{words}."
    return [shares, *advice_notes(config, trusted.sum() == cells.sum())]
