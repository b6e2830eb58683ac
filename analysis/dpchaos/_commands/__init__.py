"""The commands that are written in Python. The C++ command hands over to them.

Each is a module, whose docstring heads its --help. Its `main` takes two dataclasses of options:
those of the Python function, and the extra ones that only the command has.
"""

import gc
import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from typing import TextIO

from .._engine import InputError, leave_on_signals


def say(text: object, stream: TextIO | None) -> None:
    """Prints a line. A stream that is closed, or that nobody reads, is no reason to fail."""
    if stream is not None:
        with suppress(OSError):
            os.write(stream.fileno(), os.fsencode(f"{text}\n"))


def run(command: str, words: list[str]) -> int:
    """Returns the exit status, and turns an error into one line."""
    leave_on_signals()  # Before the imports below, which take seconds.
    # Searching the libraries' objects for cycles, while they load and at exit, takes half a second.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin beside the engine's.
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}", sys.stderr)
    try:
        from .flags import read

        module = import_module(f".{command}", __name__)
        declarations = [module.main.__annotations__[each] for each in ("options", "extras")]
        module.main(*read(words, f"dpchaos {command}", module.__doc__, declarations))
    except OSError as error:
        cause = error.strerror or error
        say(f"{error.filename}: {cause}" if error.filename else cause, sys.stderr)
        return 1
    except (InputError, RuntimeError) as error:  # The engine's failures arrive as RuntimeError.
        say(error, sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    gc.freeze()
    return 0


def main() -> int:
    """For the installed programs, which are named as in `dpchaos-plot`."""
    return run(sys.argv[0].rpartition("-")[2], sys.argv[1:])
