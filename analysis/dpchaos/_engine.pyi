from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

_T = TypeVar("_T")
_Path: TypeAlias = str | PathLike[str]
_Columns: TypeAlias = Mapping[str, Sequence[float]]  # For keys of `start`, `pendulum` and `drive`.
_Attributes: TypeAlias = Sequence[tuple[str, Any]]
_OnProgress: TypeAlias = Callable[[float], object]
# For each name: its axes, its flat values, their type in a file, and its attributes.
_Arrays: TypeAlias = dict[str, tuple[list[str], Any, str, dict[str, Any]]]
# A map's height, the least verdict that can be believed, and its RGB bytes. Then, as doubles from
# the bottom row up: its values, the verdicts of `verify` and whether each cell failed.
_Painted: TypeAlias = tuple[int, float, bytes, bytes, bytes, bytes]

version: str
source_digest: str
largest_bare_angle: float
how_to_keep_typical_values: str
divergence_fit_range: tuple[float, float]

class InputError(ValueError): ...

class Config:
    files: list[Path]  # That it was read from.
    @staticmethod
    def load(path: _Path, overrides: Sequence[str], starts: bytes | None, /) -> Config: ...
    @staticmethod
    def parse(text: str, overrides: Sequence[str], starts: bytes | None, /) -> Config: ...
    @staticmethod
    def stored(text: str, /) -> Config: ...
    def warnings(self) -> list[str]: ...
    @staticmethod
    def build(
        shape: str,
        numbers: Mapping[str, float],
        measures: Mapping[str, Mapping[str, object]],
        duration: float = 0,
        starts: bytes = b"",
        tolerance: float = 0,
        max_steps: float = 0,
        members: int = 0,
        energy: float | None = None,
        verify: bool = True,
    ) -> Config:
        """`members` and `energy` make an energy shell."""
    def cut(self, axis: str, point: int, /) -> Config: ...
    def with_trajectory(self, variables: Sequence[str], /) -> Config:
        """In place of its measures."""
    def with_exponent(self, transient: float, duration: float, /) -> Config:
        """With `lyapunov` in place of its measures."""
    def keys_by_name(self) -> dict[str, str]:
        """The config's key for each axis or variable that holds one: theta1 for start_theta1."""
    def with_duration(self, duration: float, /) -> Config: ...
    def sampled_at(self, times: Sequence[float], /) -> Config: ...
    def by_taylor_method(self) -> Config:
        """With the default integrator and check in place of its own."""
    def withholds(self) -> bool: ...
    def with_window(self, key: str, center: float, width: float, count: int, /) -> Config: ...
    def with_verify(self, is_wanted: bool, /) -> Config: ...
    def with_starts(self, starts: bytes, /) -> Config: ...
    def thinned(self, starts: float, /) -> Config:
        """It can be computed, but its YAML is still that of the whole."""
    def shape(self) -> str: ...
    def yaml(self) -> str: ...
    def pendulum_text(self) -> str: ...
    def drive_text(self) -> str: ...
    def is_driven(self) -> bool: ...
    def is_single(self) -> bool:
        """Whether arm 2 never moves."""
    def is_shaken(self) -> bool: ...
    def cases(self) -> list[str]: ...
    def is_sweep(self) -> bool:
        """Whether the starts are a sweep and nothing else."""
    def members(self) -> int: ...
    def axes(self) -> dict[str, tuple[float, float]]:
        """The least and the most of each swept key."""
    def axes_of_states(self) -> list[str]:
        """The swept keys that change neither the pendulum nor the shell."""
    def listed_axes(self) -> list[str]:
        """The swept keys whose values are listed one by one."""
    def table_keys(self) -> list[str]: ...
    def on_request(self) -> list[str]:
        """The variables that its measures can be asked for."""
    def inputs(self) -> list[str]:
        """The keys of the ensemble's spread."""
    def only_for(self, variables: Sequence[str], /) -> Config:
        """Without the measures and histories that these variables do not need."""
    def for_sobol_indices(self) -> Config:
        """With blocks of members: clouds A and B, and for each input, A with B's values of it."""
    def bytes_in_memory(self) -> float: ...
    def flat_keys(self) -> list[tuple[str, str]]:
        """Each key of the resolved config with its value, as in ("pendulum.m2", "0.5")."""
    def description(self) -> str:
        """The first lines of a summary."""
    def start_axes(self) -> list[str]:
        """The names of the result's axes of starts, in the file's order."""
    def measures(self) -> dict[str, dict[str, Any]]:
        """Each one's duration, and its options as text."""
    def numbers(self, case: int, start: _Columns, /) -> dict[str, float]:
        """The `pendulum`, `start` and `drive` of a case, where some keys have these values."""
    def integrator(self, case: int, /) -> tuple[str, float, float]:
        """The method, dt (0 if it is adaptive) and the tolerance."""
    def energies(self, case: int, starts: _Columns, /) -> list[float]: ...
    def flip_margins(self, case: int, starts: _Columns, /) -> list[float]:
        """The energy beyond the least that allows a flip."""
    def section(self) -> dict[str, Any]:
        """Its `arm`, `at` and `direction`. Empty if the starts are on no section."""
    def section_text(self) -> str: ...
    def on_section(self, arm: int, at: float, energy: float, /) -> Config: ...
    def section_margins(self, case: int, starts: _Columns, /) -> list[float]:
        """The energy that is left for the speed of the section's arm."""
    def section_energies(self, case: int, starts: _Columns, /) -> list[float]: ...
    def upright_margins(self, case: int, starts: _Columns, /) -> list[float]:
        """Above 0 where a vertical shake holds a start near upright, and NaN for other starts."""
    def distances(self, case: int, a: _Columns, b: _Columns, /) -> list[float]: ...
    def declarations(self) -> dict[str, dict[str, Any]]:
        """The attributes of each variable that the config's run has."""

def run_to_file(
    config: Config, output: _Path, threads: int, force: bool, on_progress: _OnProgress, /
) -> list[str]:
    """Returns the warnings."""

def is_own_result(path: _Path, config: Config, /) -> bool:
    """Whether this version wrote the file for this config, and it is sound."""

def run_in_memory(
    config: Config, threads: int, on_progress: _OnProgress, sums_up: bool, /
) -> tuple[_Arrays, _Arrays, dict[str, Any], list[str]]:
    """Returns the axes, the variables, the root attributes and the warnings."""

class ImageOptions:
    def __init__(
        self,
        variable: str,
        colors: str,
        color_range: Sequence[str],
        code_colors: Sequence[str],
        mark_untrusted: bool,
        /,
    ) -> None: ...

class Coloring:
    meanings: list[str]  # Of the last colours of the palette, which are for cells without a value.
    def __init__(self, config: Config, options: ImageOptions, /) -> None: ...
    def kind(self) -> Literal["scale", "bands", "codes", "angles"]: ...
    def variable(self) -> str: ...
    def palette(self) -> bytes: ...
    def range(self) -> tuple[float, float] | None: ...

class HistoryFrames:
    def __init__(self, config: Config, coloring: Coloring, width: int, /) -> None: ...
    def paint(
        self, times: Sequence[float], into: Any, threads: int, on_progress: _OnProgress, /
    ) -> None:
        """Fills an array of bytes with the next frames."""
    def failures(self) -> int: ...

def paint_run(
    config: Config, options: ImageOptions, threads: int, on_progress: _OnProgress, /
) -> _Painted: ...
def paint_file(path: _Path, options: ImageOptions, /) -> _Painted: ...
def points_of(config: Config, /) -> dict[str, tuple[list[Any], dict[str, Any]]]:
    """The values and the attributes of each axis of starts."""

def cuts_of(config: Config, cuts: Sequence[str], /) -> dict[str, int]: ...
def uses_center(config: Config, /) -> bool:
    """Whether a measure compares each start with the central one."""

def equation_terms(rows: bytes, /) -> bytes:
    """For each state and its two accelerations, the torques that A, B, C, P, Q, d1 and d2 multiply.

    For a free motion, each of the two sums is 0.
    """

def pendulum_with(
    model: Sequence[float], scale: float, g: float, share: float, m1: float | None, /
) -> dict[str, float]:
    """The keys of a rigid pendulum whose A is `scale`, from the first 11 numbers of a fit's model.

    `share`, up to 1, moves the mass of arm 2 outward.
    """

def follow_pieces(
    model: Sequence[float],
    starts: bytes,
    times: bytes,
    directions: Sequence[int],
    most_steps: float,
    /,
) -> bytes:
    """The state at each time, for starts that each have a row of times. NaN once it has flown off.

    With `directions`, it gives for each of those the derivatives of the two angles. They count the
    start's four numbers and then the model's.
    """

def stated_pendulum(text: str, source: _Path, /) -> dict[str, Any]:
    """Only the keys that the config's `pendulum` gives."""

def mode_frequencies(model: Sequence[float], /) -> tuple[float, float]: ...
def energies(model: Sequence[float], states: bytes, /) -> bytes: ...
def typed_angles(config: Config, /) -> str: ...
def fates_of(
    name: str,
    explained_by: str,
    missing: str,
    codes: Sequence[str],
    reasons: Sequence[str],
    cells: bytes,
    /,
) -> tuple[list[str], bytes]:
    """The meanings of cells without a value, and for each cell an index, or 127 if it has one.

    Each cell is three doubles: its value, its reason, and whether it is in doubt.
    """

def trajectory_variables() -> list[str]: ...
def is_own_color_map(colors: str, /) -> bool: ...
def color_map(colors: str, /) -> bytes: ...
def torus_colors() -> bytes: ...
def band_range(config: Config, units: str, /) -> tuple[float, float]: ...
def read_code_colors(choices: Sequence[str], meanings: Sequence[str], /) -> dict[str, str]: ...
def code_color(meaning: str, index: int, /) -> str: ...
def color_range(doubles: bytes, logarithmic: bool, units: str, /) -> tuple[float, float]: ...
def parse_number(text: str, units: str, /) -> tuple[float, bool]:
    """As a config reads it, and whether it was bare of units and of pi."""

def suggestion(word: str, names: Sequence[str], /) -> str: ...
def percentile_rank(fraction: float, count: int, /) -> int: ...
def page_subject(config: Config, source: _Path | None, /) -> tuple[str, str, dict[str, bytes]]:
    """The resolved config, the units of its angles, and the cells that `source` has stored."""

def summary_of(path: _Path, /) -> str: ...
def check_result(path: _Path, /) -> None: ...
def find_cuts(path: _Path, cuts: Sequence[str], /) -> dict[str, int]: ...
def leave_on_signals() -> None:
    """From now on, Ctrl-C and SIGTERM remove any partial file and end the process."""

def with_ending(path: _Path, ending: str, /) -> Path: ...

class Content(Enum):
    result = 0
    config = 1
    figure = 5
    film = 6
    page = 7

class Destination:
    path: Path
    def __init__(self, path: _Path, content: Content, inputs: Sequence[_Path], force: bool, /):
        """Raises InputError unless the file may be written."""
    def ending(self) -> str: ...
    def publish(self, write: Callable[[Path], object], /) -> None:
        """`write` fills a partial file, which then takes the path's place."""

class OutputFile:
    def add_axis(
        self,
        name: str,
        values: Sequence[float],
        labels: Sequence[str],
        is_whole: bool,
        about: _Attributes,
        /,
    ) -> None: ...
    def add_variable(
        self, name: str, type: str, axes: Sequence[str], chunk: Sequence[int], about: _Attributes, /
    ) -> None: ...
    def write(self, name: str, offset: Sequence[int], doubles: Any, /) -> None:
        """The array must be in C's order."""

def write_study(destination: Destination, fill: Callable[[OutputFile], _Attributes], /) -> None:
    """`fill` returns the root attributes."""

class TextTable:
    def __init__(
        self, text: bytes, source: _Path, is_known: Callable[[str], object], least: int, /
    ):
        """A line with at least that many known names is the header."""
    def columns(self) -> list[tuple[str, str, str, str]]:
        """Each one's heading, plain name, track and base unit."""
    def misfit(self) -> str:
        """Why the header names nothing, if so."""
    def read(self, columns: Sequence[tuple[int, str]], most_rows: int, /) -> bytes:
        """Doubles, row by row. Each column is an index and a base unit, or "" for plain numbers."""

def read_text_file(path: _Path, most_bytes: int, /) -> bytes: ...
def column_name(heading: str, /) -> str: ...
def with_default_arithmetic(work: Callable[[], _T], /) -> _T:
    """Calls `work` with rounding to nearest and with subnormal numbers kept."""
