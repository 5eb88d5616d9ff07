"""What the command and the stages, as whole processes, set before they import anything large."""

import atexit
import gc
import os


def collect_less_often() -> None:
    """Spare a process the work that Python's and OpenBLAS's defaults add to its start and its end."""
    gc.set_threshold(200_000)  # or a fifth of start-up goes to collecting garbage while the libraries load
    atexit.register(gc.freeze)  # or as much again goes to it at exit
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # idle threads spin for 2**16 cycles, not 2**28
