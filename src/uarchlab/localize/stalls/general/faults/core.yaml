# The built-in simulator. docs/descriptions.md explains the keys.
symptoms:
  loss: {meaning: cycles, count: cycles, least: 0.001}
  l1i_misses: {meaning: instruction cache misses, count: l1i.misses, cost: 20}
  fetch_bubbles:
    meaning: cycles in which fetch was idle, with no miss or squash to wait for
    count: fetch.idle_cycles - fetch.icache_stall_cycles - fetch.wrong_path_cycles - fetch.squash_cycles
  line_waits:
    meaning: cycles that fetch waited for lines, beyond the time of the misses
    count: fetch.icache_stall_cycles - l1i.mshr_occupancy
  fetch_group: {meaning: instructions fetched in each busy cycle, count: instructions, per: fetch.active_cycles, too: low, least: 0.3}

  mispredictions: {meaning: mispredicted branches, count: branch.mispredicts, cost: 15}
  wrong_directions: {meaning: branches whose direction was mispredicted, count: branch.*taken_mispredicts, cost: 15}
  btb_misses: {meaning: taken branches whose target the BTB lacked, count: branch.btb_misses, cost: 5, least: 0.5}
  wrong_returns: {meaning: returns whose target was mispredicted, count: branch.return_mispredicts, cost: 15}
  wrong_indirect_targets: {meaning: mispredicted indirect jumps and calls, count: branch.indirect_mispredicts, cost: 15}
  restart_time:
    meaning: cycles that fetch took to restart after each squash
    count: fetch.squash_cycles
    per: branch.mispredicts + decode.resteers + lsq.order_violations

  rename_starved:
    meaning: cycles in which rename had nothing to do while decode had
    count: rename.idle_cycles - decode.idle_cycles
  decode_group: {meaning: instructions decoded in each busy cycle, count: instructions, per: decode.active_cycles, too: low, least: 0.3}
  serializing: {meaning: cycles that rename waited for the pipeline to drain, count: rename.serialize_cycles}
  rename_blocked:
    meaning: cycles in which rename was blocked though nothing after it was full
    count: rename.blocked_cycles - *full_cycles - rename.squash_cycles - rename.serialize_cycles

  rob_full: {meaning: cycles that a full reorder buffer stopped rename for, count: rob.full_cycles, least: 1}
  no_registers: {meaning: cycles that the lack of a free register stopped rename for, count: registers.full_cycles, least: 0.5}
  iq_full: {meaning: cycles that a full issue queue stopped rename for, count: issue.queue_full_cycles, least: 0.5}
  lq_full: {meaning: cycles that a full load queue stopped rename for, count: lsq.load_full_cycles, least: 1}
  sq_full: {meaning: cycles that a full store queue stopped rename for, count: lsq.store_full_cycles, least: 1}
  smaller_window:
    meaning: instructions in flight
    count: rob.occupancy
    per: cycles
    too: low
    least: 0.03
  write_back_time:
    meaning: time in flight that neither waiting, executing nor being finished accounts for
    count: rob.occupancy - issue.*_wait_cycles - execute.occupancy - lsq.load_latency_cycles - commit.finished_wait_cycles
    least: 0.01
  passed_over:
    meaning: cycles that ready instructions waited though a port was free
    count: issue.ready_wait_cycles - execute.busy_wait_cycles
    cost: 0.3
    least: 0.3
  operation_time: {meaning: cycles that operations spent executing, count: execute.occupancy, least: 0.01}
  units_busy:
    meaning: ready instructions that found every unit of their sort busy
    count: execute.busy_events.alu + execute.busy_events.multiplier + execute.busy_events.fp
    least: 0.3
  ports_busy: {meaning: ready loads and stores that found no free port, count: execute.busy_events.memory, least: 0.3}
  order_violations: {meaning: loads that ran ahead of a store to the same place, count: lsq.order_violations, cost: 20, least: 1}
  replayed_loads: {meaning: loads that waited for a store that could not forward, count: lsq.rescheduled_loads, cost: 8, least: 1}

  l1d_misses: {meaning: L1 data cache misses, count: l1d.misses, cost: 15}
  l2_misses: {meaning: L2 misses, count: l2.misses, cost: 60}
  l3_misses: {meaning: L3 misses, count: l3.misses, cost: 100}
  hit_time:
    meaning: cycles from a load's issue to its data, beyond the time of the misses
    count: lsq.load_latency_cycles - l1d.mshr_occupancy - l1d.mshr_wait_cycles
    per: commit.committed.load
    least: 0.2
  l2_time:
    meaning: cycles of each L1 miss, beyond the time of the L2's own misses
    count: l1d.mshr_occupancy + l1i.mshr_occupancy - l2.mshr_occupancy - l2.mshr_wait_cycles
    per: l2.accesses
    cost: 2
  dram_time: {meaning: cycles that each DRAM read queued and took, count: dram.queue_cycles + dram.busy_cycles, per: dram.reads, least: 0.3}
  no_mshr: {meaning: cycles that misses waited for an MSHR, count: "*.mshr_wait_cycles", least: 1, cost: 0.3}
  useful_prefetches: {meaning: prefetched lines that were then used, count: prefetch.useful, too: low, cost: 60, least: 0.2}

  commit_blocked:
    meaning: cycles in which commit was blocked though the oldest instruction was finished
    count: commit.blocked_cycles - commit.head_wait_cycles.*
  commit_group: {meaning: instructions committed in each busy cycle, count: instructions, per: commit.active_cycles, too: low, least: 0.5}

faults:
  - {unit: fetch, part: l1i, kind: event, shows: [l1i_misses]}
  - {unit: fetch, part: bandwidth, kind: stall, shows: [fetch_bubbles]}
  - {unit: fetch, part: l1i, kind: stall, shows: [line_waits]}
  - {unit: fetch, part: bandwidth, kind: stall, shows: [fetch_group]}
  - {unit: branch, part: direction-predictor, kind: event, shows: [wrong_directions]}
  - {unit: branch, part: btb, kind: event, shows: [btb_misses]}
  - {unit: branch, part: return-stack, kind: event, shows: [wrong_returns]}
  - {unit: branch, part: indirect-predictor, kind: event, shows: [wrong_indirect_targets]}
  - {unit: branch, part: recovery, kind: latency, shows: [restart_time], unless: [mispredictions]}
  - {unit: decode, part: bandwidth, kind: stall, shows: [rename_starved]}
  - {unit: decode, part: bandwidth, kind: pressure, shows: [decode_group], unless: [fetch_group]}
  - {unit: rename, part: serialization, kind: stall, shows: [serializing]}
  - {unit: rename, part: bandwidth, kind: stall, shows: [rename_blocked]}
  - {unit: rob, part: capacity, kind: stall, shows: [rob_full, smaller_window], unless: &commit [commit_blocked]}
  - {unit: rob, part: capacity, kind: pressure, shows: [rob_full], unless: *commit}
  - {unit: registers, part: capacity, kind: stall, shows: [no_registers, smaller_window], unless: *commit}
  - {unit: registers, part: capacity, kind: pressure, shows: [no_registers], unless: *commit}
  - {unit: registers, part: latency, kind: latency, shows: [write_back_time]}
  - {unit: issue, part: capacity, kind: stall, shows: [iq_full, smaller_window]}
  - {unit: issue, part: selection, kind: stall, shows: [passed_over]}
  - {unit: execute, part: latency, kind: latency, shows: [operation_time]}
  - {unit: execute, part: units, kind: stall, shows: [units_busy]}
  - {unit: execute, part: latency, kind: hidden, shows: [loss]}
  - {unit: lsq, part: load-queue, kind: stall, shows: [lq_full, smaller_window], unless: *commit}
  - {unit: lsq, part: load-queue, kind: pressure, shows: [lq_full], unless: *commit}
  - {unit: lsq, part: store-queue, kind: stall, shows: [sq_full, smaller_window], unless: *commit}
  - {unit: lsq, part: store-queue, kind: pressure, shows: [sq_full], unless: *commit}
  - {unit: lsq, part: ports, kind: stall, shows: [ports_busy]}
  - {unit: lsq, part: memory-dependence, kind: event, shows: [order_violations]}
  - {unit: lsq, part: forwarding, kind: event, shows: [replayed_loads]}
  - {unit: memory, part: l1d, kind: event, shows: [l1d_misses]}
  - {unit: memory, part: l1d, kind: latency, shows: [hit_time], unless: [l1d_misses, l2_time, l2_misses]}
  - {unit: memory, part: l2, kind: event, shows: [l2_misses], unless: [useful_prefetches]}
  - {unit: memory, part: l2, kind: latency, shows: [l2_time], unless: [l1d_misses]}
  - {unit: memory, part: llc, kind: event, shows: [l3_misses]}
  - {unit: memory, part: dram, kind: latency, shows: [dram_time]}
  - {unit: memory, part: mshr, kind: pressure, shows: [no_mshr]}
  - {unit: memory, part: prefetcher, kind: event, shows: [useful_prefetches]}
  - {unit: commit, part: bandwidth, kind: stall, shows: [commit_blocked]}
  - {unit: commit, part: bandwidth, kind: pressure, shows: [commit_group], unless: [fetch_group, decode_group]}
