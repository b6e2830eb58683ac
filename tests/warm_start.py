"""Runs the Python commands without paying for their imports each time.

`dpchaos` hands a Python command over to the launcher beside it. In the tests, that launcher calls
`launch`, which passes its streams, folder, environment and limits to a server that has imported
everything. The server forks and runs the command, and the launcher relays signals and the status.
"""

import marshal
import os
import resource
import signal
import socket
import sys

COMMANDS = ("plot", "film", "fit", "compare", "sensitivity")
# Variables that may differ from the server's. Any other may act while Python starts, as LD_PRELOAD
# does, which a fork would miss. Importing readline and netCDF4 sets the last three.
_HARMLESS = {"PATH", "PWD", "OLDPWD", "SHLVL", "_", "PYTEST_CURRENT_TEST"}
_HARMLESS |= {"LINES", "COLUMNS", "HDF5_PLUGIN_PATH"}
_LIMITS = [getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")]


def launch(address, command, real_launcher, server_environment):
    changed = {name for name, _ in os.environ.items() ^ server_environment.items()}
    if changed - _HARMLESS or None in (sys.stdin, sys.stdout, sys.stderr):
        os.execv(real_launcher, [real_launcher, *sys.argv[1:]])
    limits = {each: resource.getrlimit(each) for each in _LIMITS}
    state = (os.getcwd(), dict(os.environ), os.umask(0), os.sched_getaffinity(0), limits)
    server = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    server.connect(address)
    socket.send_fds(server, [marshal.dumps((command, sys.argv[1:], state))], [0, 1, 2])
    worker = int(server.recv(32))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: os.kill(worker, number))
    status = int(server.recv(32))
    if status < 0:  # A signal killed it.
        signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    os._exit(status)


def _run(request, streams):
    """In a fork, which takes on the launcher's state."""
    from dpchaos._commands import run

    command, words, (folder, environment, mask, cores, limits) = marshal.loads(request)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.umask(mask)
    os.sched_setaffinity(0, cores)
    for name, limit in limits.items():
        resource.setrlimit(name, limit)
    status = 1
    try:
        status = run(command, words)
    except SystemExit as leaving:
        status = leaving.code
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        sys.stdout.flush()
        os._exit(status)


def _answer(launcher):
    """In a fork, which waits for the command because that may end in a signal handler."""
    try:
        request, streams, *_ = socket.recv_fds(launcher, 1 << 20, 3)
        if (worker := os.fork()) == 0:
            _run(request, streams)
        launcher.send(b"%d" % worker)
        launcher.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]))
    finally:
        os._exit(0)


def serve(listener):
    """Until standard input ends. It computes nothing itself: OpenMP does not survive a fork."""
    import gc
    from importlib import import_module
    from select import select

    libraries = ["h5netcdf", "scipy.signal", "scipy.stats"]
    libraries += [f"matplotlib.backends.backend_{each}" for each in ("agg", "pdf", "svg")]
    gc.disable()
    while listener in select([listener, sys.stdin], [], [])[0]:
        for name in libraries + [f"dpchaos._commands.{each}" for each in COMMANDS]:
            import_module(name)
        gc.freeze()
        gc.enable()
        with listener.accept()[0] as launcher:
            if (answering := os.fork()) == 0:
                _answer(launcher)
        os.waitpid(answering, 0)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
