# The vendors' top-down metrics, as Linux's tools/perf/pmu-events defines them; formula.py explains the keys.
advice: >-
  it has no top-down events. Record them with `perf stat -M TopdownL1` (Intel, Arm) or
  `-M PipelineL1` (AMD Zen 4 and later); on other cores, with
  `-e instructions,cycles,branch-misses,stalled-cycles-frontend,stalled-cycles-backend`
formulas:
  - name: Intel's top-down metrics
    needs: [&metrics topdown-retiring + topdown-bad-spec + topdown-fe-bound + topdown-be-bound]
    slots: *metrics
    stack:
      retiring: topdown-retiring
      frontend_bound: topdown-fe-bound - int_misc.uop_dropping
      # Ice Lake's correction, whose event has had two names.
      backend_bound: topdown-be-bound + 5 int_misc.clears_count + 5 cpu/int_misc.recovery_cycles,cmask=1,edge*
      bad_speculation: *metrics
    second_level:
      branch_mispredicts:
        - topdown-br-mispredict
        - &intel_mispredicts
          share: br_misp_retired.all_branches
          of: br_misp_retired.all_branches + machine_clears.count
      fetch_latency:
        - topdown-fetch-lat - int_misc.uop_dropping
        - 5 idq_uops_not_delivered.cycles_0_uops_deliv.core - int_misc.uop_dropping
      memory_bound:
        - topdown-mem-bound
        # Intel weighs the cycles with two busy ports by the retiring share, for which a half stands here.
        - &intel_memory
          share: cycle_activity.stalls_mem_any + exe_activity.bound_on_stores
          of: >-
            cycle_activity.stalls_total + exe_activity.bound_on_stores + exe_activity.1_ports_util
            + 0.5 exe_activity.2_ports_util

  - name: Intel's top-down events, from Sandy Bridge to Skylake
    needs: [cycles + uops_issued.any + uops_retired.retire_slots + idq_uops_not_delivered.core + int_misc.recovery_cycles*]
    # A thread has half of the core's four slots while its sibling runs too.
    slots:
      - count: 2 cycles
        share: cpu_clk_unhalted.ref_xclk + cpu_clk_unhalted.one_thread_active
        of: cpu_clk_unhalted.ref_xclk
      - 2 cpu_clk_unhalted.thread_any
      - 4 cycles
    stack:
      retiring: uops_retired.retire_slots
      frontend_bound: idq_uops_not_delivered.core
      bad_speculation:
        - 4 int_misc.recovery_cycles + uops_issued.any - uops_retired.retire_slots
        - 2 int_misc.recovery_cycles_any + uops_issued.any - uops_retired.retire_slots
      backend_bound: 4 cycles
    second_level:
      branch_mispredicts: *intel_mispredicts
      fetch_latency: 4 idq_uops_not_delivered.cycles_0_uops_deliv.core
      memory_bound: *intel_memory

  - name: the events of `perf stat --topdown` before Ice Lake
    needs: [topdown-total-slots + topdown-slots-issued + topdown-slots-retired + topdown-fetch-bubbles]
    slots: topdown-total-slots
    stack:
      retiring: topdown-slots-retired
      frontend_bound: topdown-fetch-bubbles
      bad_speculation: topdown-slots-issued - topdown-slots-retired + topdown-recovery-bubbles
      backend_bound: topdown-total-slots

  - name: the top-down events of Intel's efficiency cores
    needs: [&atom topdown_retiring.all* + topdown_bad_speculation.all* + topdown_fe_bound.all* + topdown_be_bound.all*]
    slots: *atom
    stack:
      retiring: topdown_retiring.all*
      frontend_bound: topdown_fe_bound.all*
      backend_bound: topdown_be_bound.all*
      bad_speculation: topdown_bad_speculation.all*

  - name: the top-down events of Intel's Gracemont
    assumes: a width of {width}
    needs: [cycles + topdown_retiring.all + topdown_fe_bound.all + topdown_be_bound.all]
    widths: [5]
    stack:
      retiring: "{slot} topdown_retiring.all"
      frontend_bound: "{slot} topdown_fe_bound.all"
      backend_bound: "{slot} topdown_be_bound.all"
      bad_speculation: cycles

  # Each slot is used, or empty for one of these reasons, or the sibling thread's. So the width need not be known,
  # and the shares are of this thread's slots.
  - name: AMD's pipeline utilization
    needs:
      - &amd de_src_op_disp.all + de_no_dispatch_per_slot.no_ops_from_frontend + de_no_dispatch_per_slot.backend_stalls
      - ex_ret_ops
    slots: *amd
    stack:
      retiring: ex_ret_ops
      frontend_bound: de_no_dispatch_per_slot.no_ops_from_frontend
      backend_bound: de_no_dispatch_per_slot.backend_stalls
      bad_speculation: de_src_op_disp.all - ex_ret_ops
    second_level:
      branch_mispredicts:
        - {share: ex_ret_brn_misp, of: ex_ret_brn_misp + resyncs_or_nc_redirects}
        - {share: ex_ret_brn_misp, of: ex_ret_brn_misp + bp_redirects.resync}
      fetch_latency:
        - 6 cpu/de_no_dispatch_per_slot.no_ops_from_frontend,cmask=*6/
        - 8 cpu/de_no_dispatch_per_slot.no_ops_from_frontend,cmask=*8/
      memory_bound: {share: ex_no_retire.load_not_complete, of: ex_no_retire.not_complete}

  # Arm's formulas need the width, which perf does not print. Neoverse N2 and N3 have 5 slots, V1 and V2 8, V3 10.
  - &arm
    name: Arm's top-down events, from Neoverse N3 and V3
    assumes: a width of {width}
    needs: [&arm_events cycles + op_spec + op_retired + stall_slot_frontend + stall_slot_backend, stall_frontend_flush]
    widths: [5, 8, 10]
    all_slots: op_spec + stall_slot_frontend + stall_slot_backend
    stack:
      retiring: &arm_retiring
        {count: "cycles - {slot} stall_slot_frontend - {slot} stall_slot_backend", share: op_retired, of: op_spec}
      frontend_bound: "{slot} stall_slot_frontend - stall_frontend_flush"
      backend_bound: "{slot} stall_slot_backend"
      bad_speculation: cycles
    second_level:
      memory_bound: {share: stall_backend_membound, of: stall_backend}

  # Up to r0p2, the N2 counts one stalled front-end slot too many in every cycle.
  - <<: *arm
    name: Arm's top-down events, corrected for the erratum of Neoverse N2
    needs: [*arm_events]
    widths: [5]
    all_slots: op_spec + stall_slot_frontend + stall_slot_backend - cycles
    within: 0.5
    stack:
      retiring:
        count: "cycles + {slot} cycles - {slot} stall_slot_frontend - {slot} stall_slot_backend"
        share: op_retired
        of: op_spec
      frontend_bound: "{slot} stall_slot_frontend - {slot} cycles - br_mis_pred"
      backend_bound: &arm_back_end "{slot} stall_slot_backend - 3 br_mis_pred"
      bad_speculation: cycles

  # Arm moves four cycles for each misprediction to bad speculation. They come from the two ends as on the N2 and V2.
  - <<: *arm
    name: Arm's top-down events
    needs: [*arm_events]
    stack:
      retiring: *arm_retiring
      frontend_bound: "{slot} stall_slot_frontend - br_mis_pred"
      backend_bound: *arm_back_end
      bad_speculation: cycles

  - name: the TopdownL1 shares that perf printed
    needs: [&printed tma_retiring + tma_bad_speculation + tma_frontend_bound + tma_backend_bound]
    slots: *printed
    stack:
      retiring: tma_retiring
      bad_speculation: tma_bad_speculation
      frontend_bound: tma_frontend_bound
      backend_bound: tma_backend_bound

  - &stalled
    name: perf's stalled cycles
    assumes: that a cycle without a stall is fully used, and 10 cycles for each branch miss that was counted
    needs: [cycles + stalled-cycles-frontend + stalled-cycles-backend]
    stack:
      # The least that the instructions can take, on the widest cores.
      retiring: 0.125 instructions
      # On Intel's cores the front-end event counts back-end stalls too, so those come first.
      backend_bound: [stalled-cycles-backend, stall_backend]
      frontend_bound: [stalled-cycles-frontend, stall_frontend]
      bad_speculation: [10 branch-misses, 10 br_mis_pred]
    remainder: retiring
    # Typical of server cores, for this formula and the last.
    penalties:
      memory_bound: &data_misses
        - 100 LLC-load-misses + 5 L1-dcache-load-misses
        - 100 cache-misses + 5 L1-dcache-load-misses
        - 10 L1-dcache-load-misses

  - <<: *stalled
    name: Arm's stalled cycles
    needs: [cycles + stall_frontend + stall_backend]

  - name: perf's generic events
    losses_only: true
    needs: [instructions + cycles]
    widths: [4]
    stack:
      retiring: "{slot} instructions"
    penalties:
      branch_mispredicts: 15 branch-misses
      instruction_cache: 10 L1-icache-load-misses
      instruction_tlb: 30 iTLB-load-misses
      memory_bound: *data_misses
      data_tlb: 30 dTLB-load-misses
