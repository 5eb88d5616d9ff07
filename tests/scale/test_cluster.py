"""A real Dask scheduler and workers on loopback. The workers' folders are their own, and hold none of the inputs."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import pytest
from samples import SMALL

from uarchlab.codesign.tuning.flag_search import search_flags
from uarchlab.localize.model import Localizer
from uarchlab.localize.selection import SelectionSettings, select_counters
from uarchlab.support import cluster as cluster_module
from uarchlab.support.cluster import VARIABLE, map_calls
from uarchlab.support.digests import folder_digest
from uarchlab.support.errors import InputError
from uarchlab.support.portable import PortableJob
from uarchlab.traces.simulated.programs import Program, find_sources
from uarchlab.traces.simulated.study import StudySettings, simulate_study
from uarchlab.traces.simulated.workloads import SimPointSettings, trace_program
from uarchsim.flags.space import Setting, load_space
from uarchsim.programs.catalogue import SMALL_INPUT

SOURCE = """
#include <stdio.h>
#include "../far away/size.h"
#include <step.h>
int main(int count, char **words) {
    volatile int sum = fgetc(fopen("start", "r")) + getchar() + words[1][0];
    for (int i = 0; i < SIZE; i += STEP) sum += i;
    printf("%d %s\\n", sum + WRONG, __FILE__);
}
"""


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, {}
        log = self.start("scheduler", "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        self.address = self.wait_for("scheduler", log, r"Scheduler at: +(\S+)")[1]

    def start(self, name, *arguments):
        home = self.folder / name
        home.mkdir()
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        with (home / "log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                command, cwd=home, env=os.environ | {"TMPDIR": str(home)}, stdout=log, stderr=log
            )
        return home / "log"

    def add_worker(self, name):
        options = ["--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"]
        self.wait_for(name, self.start(name, "worker", self.address, *options), "Registered to")

    def wait_for(self, name, log, pattern):
        while not (found := re.search(pattern, log.read_text())):
            assert self.processes[name].poll() is None, log.read_text()
            time.sleep(0.05)
        return found

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        started.add_worker("steady")
        yield started
    finally:
        for name in started.processes:
            started.kill(name)


@pytest.fixture(autouse=True)
def one_process():
    with joblib.parallel_config(backend="sequential"):
        yield


@pytest.fixture
def on_cluster(cluster, monkeypatch):
    """From the call on, work goes to the cluster, and a job that runs in this process fails."""

    def switch():
        monkeypatch.setenv(VARIABLE, cluster.address)
        monkeypatch.delattr(PortableJob, "__call__")
        monkeypatch.delattr(cluster_module, "map_threads")

    return switch


def test_a_simulation_gives_the_local_bytes_though_a_worker_is_killed_in_a_job(cluster, on_cluster):
    program = Program(sources=find_sources(["dijkstra"]), flags=[SMALL_INPUT])
    simpoints = SimPointSettings(interval=20_000, warm_up=5000, clusters=3, keep=3, seed=0)
    trace_program("dijkstra", program, program.build(Path("program")), simpoints, Path("workloads"))
    study = StudySettings(window_cycles=4000, architectures=["synthetic-1", "synthetic-2", "haswell-like"])
    simulate_study("core", study, Path("workloads"), Path("local"))

    on_cluster()
    cluster.add_worker("doomed")
    with ThreadPoolExecutor() as pool:
        remote = pool.submit(simulate_study, "core", study, Path("workloads"), Path("remote"))
        while not any((cluster.folder / "doomed").glob("uarchlab-*/mirror")):
            assert not remote.done(), remote.result()
            time.sleep(0.002)
        cluster.kill("doomed")
        remote.result()
    assert any((cluster.folder / "doomed").glob("uarchlab-*")), "the job was left unfinished"
    assert folder_digest(Path("remote")) == folder_digest(Path("local"))


def test_a_flag_search_takes_its_headers_and_input_along(on_cluster, monkeypatch):
    texts = {"code/sum.c": SOURCE, "far away/size.h": "#define SIZE 90", "include/step.h": "#define STEP 2"}
    for name, text in (texts | {"start": "a", "typed": "b"}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    program = Program(sources=["code/sum.c"], flags=["-I", "include"], arguments=["c"], stdin="typed", files=["start"])
    flags = {"O1": "-O1 -DWRONG=0", "O0": "-O0 -DWRONG=0", "same": "-DWRONG=0 -O1", "wrong": "-DWRONG=1", "bad": ""}
    settings = [Setting(name, tuple(words.split()), {}) for name, words in flags.items()]
    local = search_flags({"sum": program}, load_space("clang"), settings, Path("local"))["sum"]
    assert local.counts() == {"kept": 2, "duplicate": 1, "compile-failed": 1, "run-failed": 0, "wrong-output": 1}

    on_cluster()
    remote = search_flags({"sum": program}, load_space("clang"), settings, Path("remote"))["sum"]
    assert remote.counts() == local.counts()
    for name, binary in local.binaries.items():
        assert remote.binaries[name].executable.read_bytes() == binary.executable.read_bytes()
        assert remote.binaries[name].profile.to_record() == binary.profile.to_record()

    monkeypatch.setattr("uarchsim.flags.space.FlagSpace.own_files", lambda self, sources, flags: sources)
    with pytest.raises(InputError, match=r"(?s)a worker does not build O1 .*size\.h' file not found"):
        search_flags({"sum": program}, load_space("clang"), settings, Path("remote"))


def test_a_packed_job_reads_no_path_of_the_caller():
    Path("inputs").mkdir()
    Path("inputs/given").write_text("content")
    job = PortableJob(lambda mirror, output: shutil.copy(mirror.find("inputs/given"), output), [Path("inputs/given")])
    call = job.packed()
    shutil.rmtree("inputs")
    assert call() == b"content"


@pytest.mark.parametrize("method", ["cbc", "p2bc"])
def test_training_gives_the_local_model(dataset, on_cluster, method):
    training = dataset.split("train")
    selection = select_counters(training, SelectionSettings())
    Localizer.fit(training, selection, method, SMALL[method], 0).save(Path("local"))
    on_cluster()
    Localizer.fit(training, selection, method, SMALL[method], 0).save(Path("remote"))
    assert folder_digest(Path("remote")) == folder_digest(Path("local"))


def test_a_worker_with_other_code_is_refused(on_cluster, monkeypatch):
    on_cluster()
    edited = cluster_module._installation() | {"uarchsim": "edited"}
    monkeypatch.setattr(cluster_module, "_installation", lambda: edited)
    with pytest.raises(InputError, match="a Dask worker has another uarchsim;"):
        map_calls(lambda item: os.getpid, [1], "Asking")


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler_gives_a_message(command, dataset_folder, monkeypatch, listens):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        if listens:
            unheard.listen()
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        monkeypatch.setenv(VARIABLE, address)
        finished = command("train", dataset_folder, "--method", "cbc", "-o", "model")
    assert (finished.status, Path("model").exists()) == (2, False)
    assert f"{VARIABLE}={address}: no Dask scheduler answers there" in finished.err


def test_without_an_address_dask_is_not_imported():
    script = (
        "import sys, uarchlab.support.resumable; from uarchlab.support.cluster import map_calls;"
        "print(map_calls(lambda item: item.upper, 'ab', ''), {'dask', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True, env={}) == "['A', 'B'] set()\n"
