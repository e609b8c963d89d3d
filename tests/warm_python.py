"""Start a Python process by forking one that has imported the large libraries already.

Importing torch and MLflow is most of what a short command costs. A template process does that once for all
tests. A process whose environment could change those imports starts the ordinary way.
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import traceback
from importlib.machinery import PathFinder
from pathlib import Path

TEMPLATES = {
    "parent": (
        *("runner.workflows.run", "runner.reporting.mlflow.tracker", "scipy.special"),
        *("mlflow.store.tracking.sqlalchemy_store", "alembic.script", "alembic.runtime.migration"),
        *("matplotlib.figure", "matplotlib.backends.backend_agg", "matplotlib.backends.backend_svg"),
    ),
    "fork server": (
        *("runner.workers.child.main", "runner.workers.child.scripts"),
        *("runner.benchmarks.standard", "scipy.special"),
    ),
}
READ_ON_IMPORT = ("ATEN_", "LD_PRELOAD", "SIMULATED_GPU", "HOME", "TMPDIR", "HF_HUB_OFFLINE", "RUNNER_PYTHON")
READ_ON_IMPORT += ("LC_", "LANG", "PYTHONUTF8", "PYTHONIO", "PYTHONCOERCE")
"""Prefixes of the variables that must be as the template's."""
VARIABLE = "WARM_PYTHON"
"""Names the folder with the templates' sockets, and the environment that they started in."""
OWN_FORK_SERVER = "OWN_FORK_SERVER"
"""Set this variable for a command whose fork server must be its child."""


def start_templates(folder, environ):
    """Return the processes. Each takes requests at once, and answers when its imports are done."""
    (folder / "environ.json").write_text(json.dumps(_fixed_part(environ)))
    processes = []
    for name in TEMPLATES:
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(folder / name))
            listener.listen(64)
            arguments = [sys.executable, "-P", "-m", __spec__.name, name, str(listener.fileno())]
            processes.append(
                subprocess.Popen(arguments, env=environ, pass_fds=[listener.fileno()], stdin=subprocess.PIPE)
            )
    return processes


def _fixed_part(environ):
    return {name: value for name, value in environ.items() if name.startswith(READ_ON_IMPORT)}


def can_start(environ):
    folder = environ.get(VARIABLE)
    return bool(folder) and json.loads(Path(folder, "environ.json").read_text()) == _fixed_part(environ)


class WarmProcess:
    """As much of `subprocess.Popen` as Runner and the tests use. It runs `module` as a program."""

    def __init__(self, template, module, arguments, cwd, environ, descriptors):
        """`descriptors` become its standard input, output and error, and then its first argument."""
        self.returncode, self._socket = None, socket.socket(socket.AF_UNIX)
        self._socket.connect(f"{environ[VARIABLE]}/{template}")
        socket.send_fds(self._socket, [b"."], descriptors)
        self._socket.sendall(json.dumps([module, arguments, str(cwd), environ]).encode() + b"\n")
        self._replies, self._pid = self._socket.makefile("rb", buffering=0), None

    @property
    def pid(self):
        self._pid = self._pid or int(self._replies.readline())
        return self._pid

    def _ended_within(self, seconds):
        if self.returncode is None and self.pid and select.select([self._socket], [], [], seconds)[0]:
            self.returncode = int(self._replies.readline())
            self._replies.close()
            self._socket.close()
        return self.returncode is not None

    def poll(self):
        return self.returncode if self._ended_within(0) else None

    def wait(self, timeout=None):
        if not self._ended_within(timeout):
            self.kill()
            raise subprocess.TimeoutExpired("a warm process", timeout)
        return self.returncode

    def kill(self):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


def use_for_fork_servers(set_attribute):
    """Have Runner, in this process, get its fork servers from the template."""
    from runner.workers import fork_server, server_process

    class Subprocess:
        DEVNULL = subprocess.DEVNULL

        @staticmethod
        def Popen(arguments, env, pass_fds, **options):
            if not can_start(env):
                return subprocess.Popen(arguments, env=env, pass_fds=pass_fds, **options)
            with Path(os.devnull).open("r+") as nothing:
                descriptors = [nothing.fileno(), nothing.fileno(), 2, *pass_fds]
                return WarmProcess("fork server", fork_server.__name__, [], Path.cwd(), env, descriptors)

    set_attribute(server_process, "subprocess", Subprocess)


def _serve(template, listener):
    if template == "fork server":
        importlib.import_module("runner.spec.extras").disable_telemetry()
    for name in TEMPLATES[template]:
        importlib.import_module(name)
    if template == "parent":
        importlib.import_module("tests.yaml_cache").install()
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while listener in select.select([listener, sys.stdin], [], [])[0]:  # Until the tests close the input.
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                listener.close()
                _supervise(template, connection)


def _supervise(template, connection):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    descriptors = socket.recv_fds(connection, 1, 4)[1]
    with connection.makefile("rb") as file:
        request = json.loads(file.readline())
    if (pid := os.fork()) == 0:
        connection.close()
        _run(template, descriptors, *request)
    for descriptor in descriptors:
        os.close(descriptor)
    try:
        connection.sendall(b"%d\n" % pid)
        connection.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def _run(template, descriptors, module, arguments, cwd, environ):
    os.setsid()
    for number, descriptor in enumerate(descriptors[:3]):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environ)
    sys.path[:0] = [cwd, *filter(None, environ.get("PYTHONPATH", "").split(os.pathsep))]
    # A parent shares only the libraries, so that the order of Runner's own imports stays tested.
    if template == "parent" or PathFinder.find_spec("runner").origin != sys.modules["runner"].__file__:
        for name in [name for name in sys.modules if name.partition(".")[0] == "runner"]:
            del sys.modules[name]
    sys.argv[1:] = [*map(str, descriptors[3:]), *arguments]
    status = 0
    try:
        if template == "parent" and OWN_FORK_SERVER not in environ:
            use_for_fork_servers(setattr)
        sys.modules.pop(module, None)
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as ended:
        status = ended.code or 0
    except BaseException:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    _serve(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
    os._exit(0)
