"""Frames into a GIF or an MP4."""

import errno
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile

from matplotlib.animation import FFMpegWriter
from PIL.Image import Image

from .._engine import InputError, write_derived_file


def check_film_name(path: str | PathLike[str]) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in (".gif", ".mp4"):
        raise InputError(f"cannot write {path}: the name of a film must end in .gif or .mp4")
    if suffix == ".mp4" and not FFMpegWriter.isAvailable():
        raise InputError("an MP4 needs ffmpeg; install it, or write a .gif")


def _write_gif(path: Path, frames: Iterator[Image], rate: int) -> None:
    next(frames).save(
        path, "GIF", save_all=True, append_images=frames, duration=1000 // rate, loop=0
    )


def _write_mp4(path: Path, frames: Iterator[Image], rate: int) -> None:
    first = next(frames)
    source = f"-f rawvideo -pix_fmt rgb24 -s {first.width}x{first.height} -framerate {rate} -i -"
    target = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white -vcodec h264 -pix_fmt yuv420p -f mp4 -y"
    # Given the name, an ffmpeg that outlives us would make the file anew after its removal.
    with path.open("r+b") as file, TemporaryFile() as log:
        words = f"-loglevel error {source} {target} /dev/fd/{file.fileno()}".split()
        ffmpeg = subprocess.Popen(
            [FFMpegWriter.bin_path(), *words],
            stdin=subprocess.PIPE,
            stderr=log,
            pass_fds=[file.fileno()],
        )
        with suppress(BrokenPipeError), ffmpeg:
            assert ffmpeg.stdin is not None
            for frame in chain([first], frames):
                ffmpeg.stdin.write(frame.tobytes())
        if ffmpeg.wait() != 0:
            log.seek(0)
            raise OSError(
                errno.EIO, "ffmpeg failed: " + log.read().decode(errors="replace").strip()
            )


def write_film(path: str | PathLike[str], frames: Iterator[Image], rate: int) -> None:
    """The frames are RGB and of one size. A film that fails leaves an older one as it was."""
    write = _write_gif if Path(path).suffix.lower() == ".gif" else _write_mp4
    write_derived_file(path, lambda partial: write(partial, frames, rate))
