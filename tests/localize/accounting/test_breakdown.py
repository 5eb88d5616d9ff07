import pytest
from localize.accounting.o3_runs import (
    blocked,
    dump,
    flat_out,
    icache_miss,
    one_at_a_time,
    run_of,
    squashes,
    write_run,
)
from tool_output import champsim_text, perf_text

import uarchlab
from uarchlab import InputError

TOP_LEVEL = ["retiring", "bad_speculation", "frontend_bound", "backend_bound"]
MIXED = [flat_out(4000), squashes(100), icache_miss(500, asleep=1500), blocked(3000, miss_cycles=2000)]


def shares_of(run, **options):
    found = uarchlab.breakdown(run, **options)
    [(workload, shares)] = found.top_down.items()
    assert list(shares) == TOP_LEVEL
    return list(shares.values()), found.second_level[workload], found.basis[workload]


def perf_run(folder, events):
    (folder / "run.csv").write_text(perf_text([events], ",", interval=False))
    return folder / "run.csv"


def test_the_command_accounts_for_every_slot_of_the_o3_cpu(tmp_path, command):
    finished = command("breakdown", write_run(tmp_path / "sort", *MIXED), "--json")
    [found] = finished.lines
    assert finished.status == 0
    assert found["top_down"] == {"sort": pytest.approx(dict(zip(TOP_LEVEL, [0.4, 0.1, 0.2, 0.3], strict=True)))}
    assert found["second_level"]["sort"] == pytest.approx(
        {"branch_mispredicts": 0.1, "machine_clears": 0, "fetch_latency": 0.2, "fetch_bandwidth": 0}
        | {"memory_bound": 0.2, "core_bound": 0.1}
    )
    assert not found["basis"]["sort"]["estimate"]


def test_the_table_names_each_workloads_bottleneck(tmp_path, command):
    write_run(tmp_path / "runs/[red]chase", flat_out(100), blocked(900, miss_cycles=900))
    write_run(tmp_path / "runs/guess", flat_out(100), squashes(90))
    lines = [" ".join(line.split()) for line in command("breakdown", tmp_path / "runs").out.splitlines()]
    assert "[red]chase 10.0 0.0 0.0 90.0 memory bound 90.0" in lines
    assert "guess 10.0 90.0 0.0 0.0 branch mispredicts 90.0" in lines
    assert "  memory bound " in command("breakdown", tmp_path / "runs/guess").out


def test_a_core_that_never_fills_a_cycle_has_the_width_of_its_histograms(tmp_path):
    shares, parts, basis = shares_of(write_run(tmp_path / "loop", flat_out(0, width=8), one_at_a_time(1000)))
    assert shares == pytest.approx([1 / 8, 0, 7 / 8, 0])
    assert (parts["fetch_bandwidth"], basis.width) == (7 / 8, 8)


def test_runs_of_different_widths_in_one_folder_keep_their_own(tmp_path):
    for width in (2, 8):
        write_run(tmp_path / f"runs/{'wide' if width == 8 else 'narrow'}", flat_out(1000, width))
    found = uarchlab.breakdown(tmp_path / "runs")
    assert {name: basis.width for name, basis in found.basis.items()} == {"narrow": 2, "wide": 8}
    assert [shares["retiring"] for shares in found.top_down.values()] == [1, 1]


def test_the_configuration_tells_of_a_stage_narrower_than_the_histograms(tmp_path):
    folder = write_run(tmp_path / "m5out", flat_out(0, width=8), one_at_a_time(1000))
    (folder / "config.ini").write_text(
        "[root]\ntype=Root\nchildren=system\n\n[system]\ntype=System\nchildren=cpu\n\n"
        "[system.cpu]\ntype=BaseO3CPU\nfetchWidth=8\ndecodeWidth=2\nrenameWidth=2\nnumROBEntries=64\n"
    )
    assert shares_of(folder)[0][0] == shares_of(folder / "stats.txt")[0][0] == 0.5
    assert shares_of(folder, width=4)[0][0] == 0.25


def test_dumps_leave_a_warm_up_out(tmp_path):
    warm_up = run_of(flat_out(100), icache_miss(900, asleep=0))
    (tmp_path / "stats.txt").write_text(dump(warm_up) + dump(flat_out(1000), number=2))
    assert shares_of(tmp_path / "stats.txt")[0] == pytest.approx([0.55, 0, 0.45, 0])
    assert shares_of(tmp_path / "stats.txt", dumps="2-")[0] == pytest.approx([1, 0, 0, 0])


IN_ORDER = {"numCycles": 10_000, "commitStats0.numInsts": 2000, "dcache.demandAccesses::total": 500}
TIMED = {"icache.demandMissLatency::total": 10**6, "dcache.demandMissLatency::total": 4 * 10**6}
MINOR = {"tickCycles": 5000, "branchPred.condIncorrect": 100, "dcache.demandMshrMissLatency::total": 4 * 10**6}


@pytest.mark.parametrize(
    ("stats", "expected"),
    [(TIMED | MINOR, [0.1, 0.06, 0.1, 0.74]), (TIMED, [0.2, 0, 0.4, 0.4])],
    ids=["minor", "timing"],
)
def test_gem5s_in_order_cpus_get_an_estimate(stats, expected, tmp_path):
    shares, parts, basis = shares_of(write_run(tmp_path / "run", IN_ORDER | stats))
    assert shares == pytest.approx(expected)
    assert parts["memory_bound"] == pytest.approx(0.4)
    assert basis.estimate


def test_the_atomic_cpu_has_no_account(tmp_path):
    with pytest.raises(InputError, match="Simulate the O3 CPU"):
        uarchlab.breakdown(write_run(tmp_path / "run", IN_ORDER))


def test_champsims_account_is_called_an_estimate(tmp_path, command):
    core = {"instructions": 10_000, "cycles": 20_000, "mispredictions": 100, "L1D": 10}
    (tmp_path / "run.txt").write_text(champsim_text([core]))
    assert shares_of(tmp_path / "run.txt")[0][:2] == pytest.approx([0.1, 0.1], abs=0.001)
    assert "An estimate" in command("breakdown", tmp_path / "run.txt").out


METRICS = {"topdown-retiring": 2400, "topdown-bad-spec": 600, "topdown-fe-bound": 1200, "topdown-be-bound": 1800}
SKYLAKE = {"UOPS_ISSUED.ANY": 1800, "UOPS_RETIRED.RETIRE_SLOTS": 1600, "IDQ_UOPS_NOT_DELIVERED.CORE": 800}
ARM = {"op_spec": 2500, "op_retired": 2000, "stall_slot_frontend": 1000, "stall_slot_backend": 1500}
AMD = {
    "de_src_op_disp.all": 3000,
    "ex_ret_ops": 2400,
    "de_no_dispatch_per_slot.no_ops_from_frontend": 1200,
    "de_no_dispatch_per_slot.backend_stalls": 1800,
}
# Over 1,000 cycles, each gives 40, 10, 20 and 30 percent.
VENDORS = {
    "golden cove": METRICS | {"TOPDOWN.SLOTS": 6000},
    "ice lake": METRICS
    | {"topdown-fe-bound": 1300, "topdown-be-bound": 1700, "INT_MISC.UOP_DROPPING": 100, "INT_MISC.CLEARS_COUNT": 20},
    "skylake": SKYLAKE | {"INT_MISC.RECOVERY_CYCLES": 50},
    "skylake, both threads busy": {name: count // 2 for name, count in SKYLAKE.items()}
    | {
        "INT_MISC.RECOVERY_CYCLES_ANY": 50,
        "CPU_CLK_UNHALTED.REF_XCLK": 10,
        "CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE": 0,
    },
    "--topdown": {
        "topdown-total-slots": 4000,
        "topdown-slots-issued": 1800,
        "topdown-slots-retired": 1600,
        "topdown-fetch-bubbles": 800,
        "topdown-recovery-bubbles": 200,
    },
    "gracemont": {"TOPDOWN_RETIRING.ALL": 2000, "TOPDOWN_FE_BOUND.ALL": 1000, "TOPDOWN_BE_BOUND.ALL": 1500},
    "crestmont": {
        "TOPDOWN_RETIRING.ALL_P": 2400,
        "TOPDOWN_BAD_SPECULATION.ALL_P": 600,
        "TOPDOWN_FE_BOUND.ALL_P": 1200,
        "TOPDOWN_BE_BOUND.ALL_P": 1800,
    },
    "zen 4": AMD,
    "zen 5": {name: count * 8 // 6 for name, count in AMD.items()},
    "n2": ARM,
    "n2 with its erratum": ARM | {"stall_slot_frontend": 2000},
    "v2": {"op_spec": 3680, "op_retired": 3200, "stall_slot_frontend": 1680, "stall_slot_backend": 2640}
    | {"BR_MIS_PRED": 10},
    "v3": {"op_spec": 4500, "op_retired": 4000, "stall_slot_frontend": 2500, "stall_slot_backend": 3000}
    | {"stall_frontend_flush": 50},
    "generic": {"stalled-cycles-frontend": 200, "stalled-cycles-backend": 300, "branch-misses": 10},
    "n1": {"stall_frontend": 200, "stall_backend": 300, "br_mis_pred": 10},
}


@pytest.mark.parametrize("events", VENDORS.values(), ids=VENDORS)
def test_each_vendors_events_give_its_own_metrics(events, tmp_path):
    shares, parts, _ = shares_of(perf_run(tmp_path, {"instructions": 1500, "cycles": 1000, **events}))
    assert shares == pytest.approx([0.4, 0.1, 0.2, 0.3])
    assert parts == {}


@pytest.mark.parametrize(
    "events",
    [
        METRICS | {"topdown-br-mispredict": 450, "topdown-fetch-lat": 900, "topdown-mem-bound": 600},
        AMD
        | {"ex_ret_brn_misp": 30, "resyncs_or_nc_redirects": 10}
        | {"cpu/de_no_dispatch_per_slot.no_ops_from_frontend,cmask=0x6/": 150}
        | {"ex_no_retire.load_not_complete": 100, "ex_no_retire.not_complete": 300},
        VENDORS["skylake"]
        | {"BR_MISP_RETIRED.ALL_BRANCHES": 30, "MACHINE_CLEARS.COUNT": 10}
        | {"IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE": 150}
        | {"CYCLE_ACTIVITY.STALLS_MEM_ANY": 90, "EXE_ACTIVITY.BOUND_ON_STORES": 10, "CYCLE_ACTIVITY.STALLS_TOTAL": 200}
        | {"EXE_ACTIVITY.1_PORTS_UTIL": 90, "EXE_ACTIVITY.2_PORTS_UTIL": 0},
    ],
    ids=["golden cove", "zen 4", "skylake"],
)
def test_the_second_level_where_its_events_were_recorded(events, tmp_path):
    assert shares_of(perf_run(tmp_path, {"instructions": 1500, "cycles": 1000, **events}))[1] == pytest.approx(
        {"branch_mispredicts": 0.075, "machine_clears": 0.025, "fetch_latency": 0.15, "fetch_bandwidth": 0.05}
        | {"memory_bound": 0.1, "core_bound": 0.2}
    )


@pytest.mark.parametrize(
    "events", [METRICS, AMD | {"ls_not_halted_cyc": 1000}, ARM | {"cpu_cycles": 1000}], ids=["intel", "amd", "arm"]
)
def test_a_metric_group_alone_is_enough(events, tmp_path):
    """`perf stat -M` counts no instructions, and on Intel's cores no cycles."""
    (tmp_path / "run.csv").write_text(perf_text([events, dict.fromkeys(events), events], ","))
    assert shares_of(tmp_path / "run.csv")[0] == pytest.approx([0.4, 0.1, 0.2, 0.3])


PRINTED = {"backend_bound": 30, "bad_speculation": 10, "frontend_bound": 20, "retiring": 40}


def printed_shares(layout, core, shares):
    group = f"TopdownL1 ({core})"
    if layout == "plain":
        return "".join(
            f"{'' if row else group:>33}     #     {share:.1f} %  tma_{name}\n"
            for row, (name, share) in enumerate(shares.items())
        )
    if layout == ",":
        return f",50050000,100.00,,,,{group}\n" + "".join(
            f",,,,,{share:.1f},%  tma_{name}\n" for name, share in shares.items()
        )
    return f'{{"event-runtime" : 50050000, "pcnt-running" : 100.00, "metricgroup" : "{group}"}}\n' + "".join(
        f'{{"metric-value" : "{share:.6f}", "metric-unit" : "%  tma_{name}"}}\n' for name, share in shares.items()
    )


@pytest.mark.parametrize("layout", ["plain", ",", "json"])
def test_a_default_perf_stat_gives_the_shares_that_it_printed_for_the_main_core(layout, tmp_path):
    events = {"cpu_atom/cycles/": 20, "cpu_core/cycles/": 1000, "cpu_core/instructions/": 1500}
    lines = perf_text([events], layout, interval=False).splitlines(keepends=True)
    after_counts = 1 + max(number for number, line in enumerate(lines) if "cpu_core" in line)
    groups = printed_shares(layout, "cpu_core", PRINTED) + printed_shares(
        layout, "cpu_atom", dict.fromkeys(PRINTED, 25)
    )
    (tmp_path / "run.txt").write_text("".join([*lines[:after_counts], groups, *lines[after_counts:]]))
    assert shares_of(tmp_path / "run.txt")[0] == pytest.approx([0.4, 0.1, 0.2, 0.3])


def test_perf_without_top_down_events_is_told_what_to_record(tmp_path, command):
    finished = command("breakdown", perf_run(tmp_path, {"instructions": 9, "cycles": 9, "branch-misses": 1}), "--json")
    assert (finished.status, finished.out) == (2, "")
    assert "run.csv" in finished.err
    assert "-M TopdownL1" in finished.err


def test_a_workload_without_the_events_is_named_and_the_others_are_answered(tmp_path):
    (tmp_path / "runs").mkdir()
    for name, events in {"full": METRICS, "bare": {}}.items():
        perf_run(tmp_path, {"instructions": 1500, "cycles": 1000, **events}).rename(tmp_path / f"runs/{name}.csv")
    found = uarchlab.breakdown(tmp_path / "runs")
    assert (list(found.top_down), list(found.skipped)) == (["full"], ["bare"])


def test_bad_input_is_refused(tmp_path, dataset_folder):
    with pytest.raises(InputError, match="give the runs of one"):
        uarchlab.breakdown(dataset_folder)
    with pytest.raises(InputError, match="at least 1"):
        uarchlab.breakdown(write_run(tmp_path / "run", *MIXED), width=0)
    with pytest.raises(InputError, match=r"negative or infinite counts of .*rename.idleCycles"):
        uarchlab.breakdown(write_run(tmp_path / "damaged", flat_out(10), {"rename.idleCycles": -5}))
