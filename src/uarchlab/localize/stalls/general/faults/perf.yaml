# perf's generic events, then Intel's, AMD's and Arm's. docs/descriptions.md explains the keys. A count of slots is
# taken at a quarter of a cycle, as on a four-wide core.
symptoms:
  loss: {meaning: cycles, count: cycles, least: 0.001}
  mispredictions:
    meaning: mispredicted branches
    count: [branch-misses, br_misp_retired.all_branches, ex_ret_brn_misp, br_mis_pred_retired, br_mis_pred, branch-load-misses]
    cost: 20
  wrong_returns:
    meaning: mispredicted returns
    count: [br_misp_retired.ret, ex_ret_near_ret_mispred, br_return_mis_pred_retired]
    cost: 20
  wrong_indirect_targets:
    meaning: mispredicted indirect branches
    count: [br_misp_retired.indirect*, ex_ret_brn_ind_misp, br_ind_mis_pred_retired]
    cost: 20
  resteers: {meaning: branches that the BTB did not know, count: [baclears.any, bp_de_redirect], cost: 12}
  bad_speculation:
    meaning: slots lost to bad speculation
    count:
      - topdown-br-mispredict
      - topdown-bad-spec
      - topdown_bad_speculation.all
      - topdown-slots-issued - topdown-slots-retired + topdown-recovery-bubbles
      - uops_issued.any - uops_retired.*slots + 4 int_misc.recovery_cycles*
      - de_src_op_disp.all - ex_ret_ops
      - op_spec - op_retired
    cost: 0.25
  machine_clears:
    meaning: times that the pipeline was cleared for a memory-order violation or the like
    count: [machine_clears.memory_ordering, machine_clears.count, resyncs_or_nc_redirects]
    cost: 40

  icache_misses:
    meaning: L1 instruction cache misses
    count: [L1-icache-load-misses, icache_64b.iftag_miss, ic_tag_hit_miss.instruction_cache_miss, l1i_cache_refill]
    cost: 15
  itlb_misses:
    meaning: instruction TLB misses
    count: [iTLB-load-misses, itlb_misses.walk_completed, bp_l1_tlb_miss_l2_tlb_miss*, itlb_walk]
    cost: 40
  front_end_stalls:
    meaning: cycles for which the front end delivered nothing
    count:
      - 0.25 topdown-fetch-lat
      - 0.25 topdown-fe-bound
      - 0.25 topdown_fe_bound.all
      - 0.25 topdown-fetch-bubbles
      - 0.25 idq_uops_not_delivered.core
      - 0.25 de_no_dispatch_per_slot.no_ops_from_frontend
      - 0.25 stall_slot_frontend
      - stall_frontend
      - stalled-cycles-frontend
  front_end_bandwidth:
    meaning: slots that the front end left empty in cycles in which it delivered something
    count: topdown-fe-bound - topdown-fetch-lat
    cost: 0.25
  fetch_latency: {meaning: slots in which the front end delivered nothing, count: topdown-fetch-lat, measure: level, least: 0.001}
  decoded_uops:
    meaning: micro-operations that came from the decoders, and not from the micro-operation cache
    count: [idq.mite_uops, de_src_op_disp.decoder]
    cost: 0.2
    least: 0.3
  retired_slots:
    meaning: slots that retired micro-operations
    count: [topdown-retiring, topdown_retiring.all, topdown-slots-retired, uops_retired.*slots, ex_ret_ops, op_retired]
    cost: 0.25
    least: 0.05

  back_end_stalls:
    meaning: cycles for which the back end took nothing
    count:
      - 0.25 topdown-be-bound
      - 0.25 topdown_be_bound.all
      - 0.25 de_no_dispatch_per_slot.backend_stalls
      - 0.25 stall_slot_backend
      - stall_backend
      - stalled-cycles-backend
  memory_stalls:
    meaning: cycles for which the back end waited for memory
    count:
      - 0.25 topdown-mem-bound
      - 0.25 topdown.memory_bound_slots
      - cycle_activity.stalls_mem_any
      - ex_no_retire.load_not_complete
      - stall_backend_mem
  rob_full: {meaning: cycles in which the reorder buffer was full, count: [resource_stalls.rob, de_dis_dispatch_token_stalls2.retire_token_stall], least: 1}
  scheduler_full: {meaning: cycles in which the scheduler was full, count: [resource_stalls.rs, de_dis_dispatch_token_stalls2.int_sch*], least: 1}
  sq_full: {meaning: cycles in which the store buffer was full, count: [resource_stalls.sb, de_dis_dispatch_token_stalls1.store_queue_rsrc_stall], least: 1}
  lq_full: {meaning: cycles in which the load queue was full, count: de_dis_dispatch_token_stalls1.load_queue_rsrc_stall, least: 1}
  no_registers: {meaning: cycles in which no register was free, count: de_dis_dispatch_token_stalls1.*reg_file_rsrc_stall, least: 1}
  failed_forwarding: {meaning: loads that a store could not forward to, count: [ld_blocks.store_forward, ls_bad_status2.stli_other], cost: 13}
  divider_busy: {meaning: cycles in which the divider was busy, count: [arith.div*_active, ex_div_busy]}

  l1d_misses:
    meaning: L1 data cache misses
    count: [L1-dcache-load-misses, mem_load_retired.l1_miss, l1d.replacement, ls_dmnd_fills_from_sys.all, l1d_cache_refill]
    cost: 15
  l2_misses:
    meaning: L2 misses
    count: [mem_load_retired.l2_miss, l2_rqsts.miss, l2_cache_req_stat.ls_rd_blk_c, l2d_cache_refill, LLC-loads]
    cost: 40
  llc_misses:
    meaning: last-level cache misses
    count: [LLC-load-misses, mem_load_retired.l3_miss, ll_cache_miss_rd, cache-misses]
    cost: 150
  dtlb_misses:
    meaning: data TLB misses
    count: [dTLB-load-misses + dTLB-store-misses, dtlb_load_misses.walk_completed, ls_l1_d_tlb_miss.all, dtlb_walk]
    cost: 40
  prefetches:
    meaning: lines that the hardware prefetched
    count: [L1-dcache-prefetches, l2_rqsts.all_hwpf, l2_rqsts.all_pf, ls_hw_pf_dc_fills*]
    too: low
    cost: 30
    least: 0.5

faults:
  - {unit: branch, part: direction-predictor, kind: event, shows: [mispredictions], unless: [wrong_returns, wrong_indirect_targets]}
  - {unit: branch, part: direction-predictor, kind: stall, shows: [bad_speculation], unless: [machine_clears, wrong_returns, wrong_indirect_targets]}
  - {unit: branch, part: return-stack, kind: event, shows: [wrong_returns]}
  - {unit: branch, part: indirect-predictor, kind: event, shows: [wrong_indirect_targets]}
  - {unit: branch, part: btb, kind: event, shows: [resteers]}
  - {unit: fetch, part: l1i, kind: event, shows: [icache_misses]}
  - {unit: fetch, part: itlb, kind: event, shows: [itlb_misses]}
  - {unit: fetch, part: latency, kind: stall, shows: [front_end_stalls], unless: [mispredictions, bad_speculation, resteers, icache_misses, itlb_misses, decoded_uops]}
  - {unit: decode, part: bandwidth, kind: stall, shows: [front_end_bandwidth, fetch_latency]}
  - {unit: decode, part: uop-cache, kind: event, shows: [decoded_uops]}
  - {unit: decode, part: microcode, kind: event, shows: [retired_slots]}
  - {unit: rob, part: capacity, kind: pressure, shows: [rob_full], unless: &misses [l1d_misses, l2_misses, llc_misses, dtlb_misses]}
  - {unit: issue, part: capacity, kind: pressure, shows: [scheduler_full], unless: *misses}
  - {unit: registers, part: capacity, kind: pressure, shows: [no_registers], unless: *misses}
  - {unit: lsq, part: store-queue, kind: pressure, shows: [sq_full], unless: *misses}
  - {unit: lsq, part: load-queue, kind: pressure, shows: [lq_full], unless: *misses}
  - {unit: lsq, part: forwarding, kind: event, shows: [failed_forwarding]}
  - {unit: lsq, part: memory-dependence, kind: event, shows: [machine_clears]}
  - {unit: execute, part: latency, kind: latency, shows: [divider_busy]}
  - {unit: execute, part: units, kind: hidden, shows: [back_end_stalls], unless: [memory_stalls, l1d_misses, l2_misses, llc_misses, dtlb_misses]}
  - {unit: execute, part: latency, kind: hidden, shows: [loss], unless: &shown [mispredictions, bad_speculation, front_end_stalls, memory_stalls, icache_misses, l1d_misses, l2_misses, llc_misses, dtlb_misses]}
  - {unit: memory, part: l1d, kind: event, shows: [l1d_misses], unless: [prefetches]}
  - {unit: memory, part: l2, kind: event, shows: [l2_misses], unless: [prefetches]}
  - {unit: memory, part: llc, kind: event, shows: [llc_misses], unless: [prefetches]}
  - {unit: memory, part: dtlb, kind: event, shows: [dtlb_misses]}
  - {unit: memory, part: prefetcher, kind: event, shows: [prefetches]}
  - {unit: memory, part: latency, kind: stall, shows: [memory_stalls], unless: *misses}
  - {unit: memory, part: latency, kind: hidden, shows: [loss], unless: *shown}
