import gzip
import json
from pathlib import Path

import pytest

from uarchlab.support.errors import InputError
from uarchlab.traces.architecture_file import all_parameters, find_configuration, read_architecture
from uarchlab.traces.configurations.choices import plain_choice

CORE = "system.switch_cpus"
GEM5 = {
    "system": {"type": "System", "readfile": "/home/a/boot.sh"},
    "system.clk_domain": {"type": "SrcClockDomain", "clock": [278]},
    "system.cpu": {"type": "BaseAtomicSimpleCPU", "width": 1, "max_insts_any_thread": 9},
    "system.cpu.workload": {"type": "Process", "cmd": ["a.out"]},
    "system.cpu.dcache": {"type": "Cache", "size": 49152, "assoc": 12, "tag_latency": 2, "data_latency": 3},
    "system.l2": {"type": "Cache", "size": 262144, "tag_latency": 4, "data_latency": 6, "sequential_access": True}
    | {"prefetcher": "system.l2.prefetcher", "replacement_policy": "system.l2.replacement_policy"},
    "system.l2.prefetcher": {"type": "BOPPrefetcher"},
    "system.l2.replacement_policy": {"type": "BRRIPRP", "btp": 100, "num_bits": 2},
    CORE: {"type": "BaseO3CPU", "numROBEntries": 96, "renameWidth": 4, "issueWidth": 6, "checker": None}
    | {"clk_domain": "system.clk_domain", "branchPred": f"{CORE}.branchPred"},
    f"{CORE}.pool": {"type": "FUPool", "FUList": [f"{CORE}.pool.unit"]},
    f"{CORE}.pool.unit": {"type": "FUDesc", "count": 3, "opList": [f"{CORE}.pool.unit.op"]},
    f"{CORE}.pool.unit.op": {"type": "OpDesc", "opClass": "IntAlu", "opLat": 1},
}
BIMODE = {"type": "BiModeBP", "globalPredictorSize": 4096}
VERSIONS = {
    "22": GEM5
    | {
        CORE: GEM5[CORE] | {"numIQEntries": 40, "fuPool": f"{CORE}.pool"},
        f"{CORE}.branchPred": BIMODE | {"BTBEntries": 512},
    },
    "25.1": GEM5
    | {
        CORE: GEM5[CORE] | {"instQueues": [f"{CORE}.queue"]},
        f"{CORE}.queue": {"type": "IQUnit", "numEntries": 40, "fuPool": f"{CORE}.pool"},
        f"{CORE}.branchPred": {"conditionalBranchPred": f"{CORE}.branchPred.way", "btb": f"{CORE}.branchPred.buffer"},
        f"{CORE}.branchPred.way": BIMODE,
        f"{CORE}.branchPred.buffer": {"type": "SimpleBTB", "numEntries": 512},
    },
}


def ini_text(objects):
    def text(value):
        words = value if isinstance(value, list) else [value]
        return " ".join({"True": "true", "None": "Null"}.get(str(word), str(word)) for word in words)

    sections = {"root": {"type": "Root"}} | objects
    return "".join(
        f"[{path}]\n" + "".join(f"{name}={text(value)}\n" for name, value in parameters.items()) + "\n"
        for path, parameters in sections.items()
    )


def json_text(objects):
    nodes = {"": {"type": "Root"}}
    for path, parameters in objects.items():
        parent, _, name = path.rpartition(".")
        nodes[path] = nodes[parent][name] = {"path": path, "port": {"peer": "system.bus.port[0]"}, **parameters}
    return json.dumps(nodes[""], indent=4)


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return Path(name)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(("name", "write"), [("a.txt", ini_text), ("a.json.gz", json_text)])
def test_gem5_s_configuration_gives_the_detailed_cpu(version, name, write):
    assert read_architecture(save(name, write(VERSIONS[version]))) == {
        **{"width": 4, "rob": 96, "iq": 40, "alus": 3, "clock_ghz": 3.6},
        **{"predictor": "bimode", "predictor_entries": 4096, "btb_entries": 512},
        **{"l1d_kib": 48, "l1d_ways": 12, "l1d_latency": 3},
        **{"l2_kib": 256, "l2_latency": 10, "l2_policy": "rrip", "prefetcher": "bop"},
    }


def test_all_parameters_differ_in_the_hardware_alone():
    other = VERSIONS["22"] | {
        "system": {"type": "System", "readfile": "/home/b/boot.sh"},
        "system.cpu": GEM5["system.cpu"] | {"max_insts_any_thread": 1},
        "system.cpu.workload": {"type": "Process", "cmd": ["b.out"]},
        "system.l2": GEM5["system.l2"] | {"tag_latency": 5},
    }
    before, after = all_parameters(save("a", ini_text(VERSIONS["22"]))), all_parameters(save("b", json_text(other)))
    assert before.items() ^ after.items() == {("system.l2.tag_latency", "4"), ("system.l2.tag_latency", "5")}


def test_a_folder_gives_the_configuration_that_its_runs_agree_on():
    save("design/config.json", '{"job": 7}')
    for workload in ("a", "b"):
        save(f"design/{workload}/config.ini", ini_text(GEM5))
    assert find_configuration(Path("design")) == Path("design/a/config.ini")
    assert read_architecture(Path("design"))["rob"] == 96
    save("design/b/config.ini", ini_text(GEM5).replace("=96", "=97"))
    with pytest.raises(InputError, match="describe different architectures"):
        read_architecture(Path("design"))
    assert find_configuration(save("empty/stats.txt", "").parent) is None


def test_a_champsim_core_overrides_the_top_level_and_that_the_defaults():
    core = {"rob_size": 100, "branch_predictor": "branch/gshare", "L1D": {"ways": 4}, "L2C": "middle"}
    content = {
        **{"ooo_cpu": [core], "rob_size": 1, "lq_size": 20, "dispatch_width": 3, "DIB": {"ways": 2}},
        "L1D": {"sets": 48, "ways": 8, "hit_latency": 1, "latency": 6, "prefetcher": {"path": "ip_stride"}},
        "caches": [{"name": "middle", "size": "128kB", "replacement": "drrip"}],
    }
    path = save("champsim.json", json.dumps(content))
    expected = {"rob": 100, "lq": 20, "sq": 72, "width": 3, "predictor": "gshare", "dib_entries": 64}
    expected |= {"l1d_kib": 16, "l1d_latency": 4, "prefetcher": "ip_stride", "l2_prefetcher": "no"}
    # With no latency given, it is 0.416 times the lines to the power of 0.343.
    expected |= {"l2_kib": 128, "l2_latency": 6, "l2_replacement": "drrip", "llc_kib": 2048, "llc_latency": 15}
    assert expected.items() <= read_architecture(path).items()
    assert all_parameters(path)["L1D.sets"] == "64"


def test_an_architecture_file_in_json_keeps_its_own_keys():
    assert read_architecture(save("a.json", '{"rob": 96, "frequency": 3}')) == {"rob": 96, "frequency": 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[root]\ntype=Root\n", "has no CPU"),
        ("[system.cpu]\ntype=O3CPU\nnumROBEntries=9x\n", "numROBEntries is '9x'"),
        ("[system.cpu]\ntype=O3CPU\nnumROBEnt", "numROBEnt"),
        ('{"ooo_cpu": [{"rob_size": 1', "cut short"),
        ('{"ooo_cpu": [{"rob_size": "many"}]}', "rob_size is 'many'"),
        ('{"ooo_cpu": [7]}', "ooo_cpu must hold an object"),
        ('[{"rob_size": 1}, {"rob_size": 2}]', "lists 2 builds"),
    ],
)
def test_a_bad_configuration_is_named_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"^config: .*{cause}"):
        read_architecture(save("config", text))


def test_spellings_of_one_choice_agree_and_other_choices_do_not():
    groups = [["BiModeBP", "bi-mode"], ["bimodal"], ["StridePrefetcher", "stride"], ["ip_stride", "IP stride"]]
    groups += [["no", "None", "Null"], ["LRURP", "lru"], ["BOP", "BOPPrefetcher"]]
    plain = [{plain_choice(name) for name in group} for group in groups]
    assert [len(names) for names in plain] == [1] * len(set().union(*plain))
