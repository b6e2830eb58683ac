"""The options of a film."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from .._engine import with_ending
from .._options import Computing, Flag, Names, Painting, Range, Slicing, output_flag
from .._results import FilePath


def _target(text: str) -> str | list[str]:
    return text if text == "auto" else text.split(",")


@dataclass(frozen=True)
class FilmOptions(Painting, Slicing, Computing):
    output: Annotated[
        FilePath | None,
        output_flag("An .mp4, which needs ffmpeg, or a .gif; by default ./CONFIG.mp4", "FILM"),
    ] = None
    _: KW_ONLY
    fps: Annotated[float, Flag("Frames a second", "N", float)] = 30
    seconds: Annotated[float | None, Flag("The film's length", "S", float)] = None
    zoom: Annotated[
        float | str | None,
        Flag("Zoom in to this width of the first axis", "WIDTH", heading="in place of time"),
    ] = None
    toward: Annotated[
        Range | str | None,
        Flag("The last frame's centre, or auto to find one; by default the map's", "X,Y", _target),
    ] = None
    verify: Annotated[bool, Flag("Make each cell of a zoom right, or withhold it")] = True
    over: Annotated[str | None, Flag("A third axis to run along", "AXIS")] = None
    variable: Annotated[
        str | None,
        Flag("By default both angles of a trajectory, or the first", "NAME", heading="the look"),
    ] = None
    colors: Annotated[
        Names,
        Flag(
            "magma, inferno, plasma, viridis or heyl, with _r to reverse it; "
            "a list such as '#001,#f80,#fff'; or angles",
            "NAME",
        ),
    ] = None
    downsample: Annotated[int, Flag("Average K x K cells into each pixel", "K", int)] = 1
    key: Annotated[bool, Flag("Show the clock, the colours' key and the scale")] = True
    announce: Annotated[Callable[[str], object], "Gets lines about a zoom before its work"] = str

    def path(self, ending: str = ".mp4") -> FilePath | None:
        """None if the config is no file, after which the film could be named."""
        is_file = not (isinstance(self.config, Mapping) or "\n" in str(self.config))
        return self.output or (
            with_ending(Path(str(self.config)).name, ending) if is_file else None
        )
