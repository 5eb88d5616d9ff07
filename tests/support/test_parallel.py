"""No worker, and no command that a worker started, outlives a killed caller."""

import subprocess
import sys

import psutil

_CALLER = """
import subprocess
from uarchlab.support.parallel import map_processes

list(map_processes(subprocess.run, [["sh", "-c", "sleep 600 & echo started; wait"]] * 2, workers=2))
"""


def test_a_killed_caller_leaves_no_process():
    with subprocess.Popen([sys.executable, "-c", _CALLER], stdout=subprocess.PIPE) as caller:
        assert [caller.stdout.readline() for _ in range(2)] == [b"started\n"] * 2
        started = psutil.Process(caller.pid).children(recursive=True)
        assert [process.name() for process in started].count("sh") == 2
        caller.kill()
        # Each of them holds the pipe, which therefore ends only when all have.
        assert caller.communicate(timeout=60)[0] == b""
