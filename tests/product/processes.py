"""Running the product in other processes: as a server, or until a fault."""

import io
import multiprocessing
import os
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, redirect_stderr
from itertools import count
from pathlib import Path

from uarchlab.support.exits import clean_exit

# A fork of a process that has imported the libraries, and has no threads, starts in milliseconds.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "uarchlab.tracking.runs",
        "uarchlab.traces.storage",
        "pytest",
        "uarchlab.localize.paper.cbc",
        "mlflow.store.model_registry.sqlalchemy_store",
    ]
)
_CHANGES = {"commit", "write", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "ctypes.dlsym"}


@contextmanager
def server(*command, health, **options):
    """Start `python -m COMMAND --port N` on loopback, and yield its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *command, "--port", str(port)]
    process = subprocess.Popen(command, start_new_session=True, env=environment(), **options)
    try:
        for _ in range(1200):
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/{health}", timeout=5).close()
                break
            except OSError:
                assert process.poll() is None
                time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def environment(python=sys.executable):
    """As after activating the environment of `python`."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith(("DVC_", "GIT_"))}
    return kept | {"PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"}


def run(*command, env=None):
    finished = subprocess.run(command, env=env or environment(), text=True, capture_output=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def start(job, *arguments, kill_at=None, changes=_CHANGES, room=None):
    """Call `job` in a new process, which is killed at its `kill_at`th change, or can write no file over `room`."""
    receiver, sender = _FORKS.Pipe(duplex=False)
    process = _FORKS.Process(target=_child, args=(job, arguments, kill_at, changes, room, sender))
    process.start()
    sender.close()

    def finish():
        errors = ""
        try:
            while True:
                errors += receiver.recv()
        except EOFError:
            process.join()
        return process.exitcode, errors

    return finish


def _child(job, arguments, kill_at, changes, room, sender):
    errors = io.StringIO()
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    sys.dont_write_bytecode = True
    if room is not None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    if kill_at is not None:
        _arm(kill_at, changes)
    try:
        with redirect_stderr(errors), clean_exit():
            job(*arguments)
    finally:
        sender.send(errors.getvalue())


def _arm(kill_at, changes):
    """SIGKILL just before a change to the file system, or a commit to a database."""
    moments = count()
    connect = sqlite3.connect

    def moment(event):
        if event in changes and next(moments) == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)

    def audit(event, details):
        moment("write" if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR) else event)

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda statement: statement == "COMMIT" and moment("commit"))
        return connection

    sys.addaudithook(audit)
    sqlite3.connect = sqlite3.dbapi2.connect = traced
