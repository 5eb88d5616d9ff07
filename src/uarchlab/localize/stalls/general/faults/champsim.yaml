# ChampSim. docs/descriptions.md explains the keys. Of the core it counts only the reorder buffer's occupancy at a
# misprediction, so the core's faults are told apart by that, by how far misses overlap, and by where the loss falls.
symptoms:
  loss: {meaning: cycles, count: cycles, least: 0.001}
  high_ipc: {meaning: instructions in each cycle, count: instructions, per: cycles, measure: level, least: 2.5}
  memory_bound:
    meaning: L1 data misses in each cycle
    count: l1d.total.misses
    per: cycles
    measure: level
    least: 0.02

  mispredictions: {meaning: mispredicted branches, count: branch.mispredictions, cost: 25, least: 0.02}
  wrong_directions:
    meaning: mispredicted conditional branches
    count: [branch.conditional.mispredictions, branch.mispredictions]
    cost: 25
    least: 0.02
  wrong_direct_targets:
    meaning: direct jumps and calls whose target was not known
    count: branch.direct_*.mispredictions
    cost: 40
  wrong_indirect_targets:
    meaning: mispredicted indirect jumps and calls
    count: branch.indirect*.mispredictions
    cost: 25
  wrong_returns: {meaning: mispredicted returns, count: branch.return.mispredictions, cost: 25}
  loss_with_mispredictions:
    meaning: cycles, lost in step with the mispredictions
    count: cycles
    least: 0.001
    follows: branch.mispredictions

  l1i_misses: {meaning: L1 instruction cache misses, count: l1i.load.misses, cost: 10}
  l1i_reads:
    meaning: fetches that missed the decoded-instruction buffer, and went to the L1I
    count: l1i.load.accesses
    least: 0.5
  fewer_l1i_reads: {meaning: fetches from the L1I, count: l1i.load.accesses, too: low, least: 0.3}
  loss_with_fetches:
    meaning: cycles, lost in step with the fetches from the L1I
    count: cycles
    least: 0.001
    follows: l1i.load.accesses
  itlb_misses: {meaning: instruction TLB misses, count: itlb.total.misses, cost: 10, least: 0.5}

  emptier_rob: &occupancy
    meaning: instructions in the reorder buffer at a misprediction
    count: branch.rob_entries_at_mispredictions
    per: branch.mispredictions
    too: low
    least: 0.3
    cost: 10000
  much_emptier_rob: {<<: *occupancy, least: 1.2}
  fuller_rob: {<<: *occupancy, too: high, least: 0.1}
  much_fuller_rob: {<<: *occupancy, too: high, least: 1}
  less_overlap:
    meaning: L1 data misses that joined an earlier one
    count: l1d.total.merges
    too: low
    cost: 200
  loss_with_loads: {meaning: "cycles, lost in step with the loads", count: cycles, least: 0.001, follows: l1d.load.accesses}
  loss_with_stores:
    meaning: cycles, lost in step with the stores
    count: cycles
    least: 0.001
    follows: [l1d.write.accesses, l1d.rfo.accesses]

  l1d_misses:
    meaning: L1 data cache misses, with those that a prefetch saved
    count: l1d.total.misses - l1d.total.merges - l1d.prefetch.misses + l1d.prefetch.merges + l1d.prefetch.useful
    cost: 15
  l2_misses:
    meaning: L2 misses, with those that a prefetch saved
    count: l2c.load.misses + l2c.rfo.misses + l2c.prefetch.useful
    cost: 40
    least: 0.05
  llc_misses:
    meaning: last-level cache misses
    count: llc.total.misses - llc.write.misses
    cost: 150
    least: 0.03
  demand_misses:
    meaning: demand misses in the L2 and the last-level cache
    count: l2c.load.misses + llc.load.misses + l1d.load.misses - l1d.load.merges
    cost: 100
    least: 0.03
  useful_prefetches:
    meaning: prefetched lines that were then used
    count: "*.prefetch.useful"
    too: low
    cost: 60
    least: 1
  useless_prefetches: {meaning: prefetched lines that were evicted unused, count: "*.prefetch.useless", cost: 20, least: 1}
  prefetches_issued: {meaning: prefetches issued, count: "*.prefetch.issued", cost: 20, least: 0.5}
  l2_time:
    meaning: cycles of each L1 data miss, beyond the time of the L2's misses
    count: l1d.miss_cycles + l1i.miss_cycles - l2c.miss_cycles
    per: l1d.total.misses - l1d.total.merges - l1d.prefetch.misses + l1d.prefetch.merges + l1i.load.misses - l1i.load.merges
    cost: 3
    least: 0.2
  llc_time:
    meaning: cycles of each L2 miss, beyond the time of the last-level cache's misses
    count: l2c.miss_cycles - llc.miss_cycles
    per: l2c.load.misses + l2c.rfo.misses + l2c.translation.misses
    cost: 3
    least: 0.2
  dram_time:
    meaning: cycles of each last-level cache miss
    count: llc.miss_cycles
    per: llc.load.misses + llc.rfo.misses + llc.translation.misses
    cost: 3
  row_misses:
    meaning: DRAM reads that missed the row buffer
    count: dram.read.row_misses
    per: dram.read.row_misses + dram.read.row_hits
    cost: 60
  dtlb_misses: {meaning: data TLB misses, count: dtlb.total.misses - dtlb.total.merges, cost: 15, least: 0.3}
  stlb_misses: {meaning: second-level TLB misses, count: stlb.total.misses - stlb.total.merges, cost: 100, least: 0.3}
  walk_time:
    meaning: cycles of each page walk
    count: stlb.miss_cycles
    per: stlb.total.misses - stlb.total.merges
    least: 0.5

faults:
  - {unit: branch, part: direction-predictor, kind: event, shows: [wrong_directions], unless: [wrong_direct_targets]}
  - {unit: branch, part: btb, kind: event, shows: [wrong_direct_targets]}
  - {unit: branch, part: indirect-predictor, kind: event, shows: [wrong_indirect_targets]}
  - {unit: branch, part: return-stack, kind: event, shows: [wrong_returns]}
  - {unit: branch, part: recovery, kind: pattern, shows: [loss_with_mispredictions], unless: [mispredictions]}

  - {unit: fetch, part: l1i, kind: event, shows: [l1i_misses]}
  - {unit: fetch, part: l1i, kind: pattern, shows: [loss_with_fetches], unless: [fuller_rob, much_emptier_rob]}
  - {unit: fetch, part: itlb, kind: event, shows: [itlb_misses]}
  - {unit: fetch, part: dib, kind: event, shows: [l1i_reads], unless: [mispredictions, much_emptier_rob]}
  - {unit: fetch, part: fetch-bandwidth, kind: pressure, shows: [fewer_l1i_reads], unless: [mispredictions, fuller_rob]}
  - {unit: fetch, part: fetch-bandwidth, kind: hidden, shows: [emptier_rob, high_ipc], unless: [mispredictions]}
  - {unit: decode, part: decoder, kind: pattern, shows: [much_emptier_rob, high_ipc], unless: [mispredictions, l1i_misses, fewer_l1i_reads]}
  - {unit: rob, part: rob, kind: pattern, shows: [emptier_rob, less_overlap], unless: [mispredictions]}
  - {unit: rob, part: rob, kind: pattern, shows: [much_emptier_rob, memory_bound], unless: [mispredictions]}
  - {unit: lsq, part: load-queue, kind: hidden, shows: [emptier_rob, memory_bound], unless: [mispredictions]}
  - {unit: lsq, part: ports, kind: pattern, shows: [loss_with_loads], unless: &shown [mispredictions, demand_misses, l1i_misses, l2_time, llc_time, dram_time, emptier_rob]}
  - {unit: lsq, part: store-queue, kind: pattern, shows: [loss_with_stores], unless: [mispredictions, demand_misses]}
  - {unit: issue, part: scheduler, kind: pattern, shows: [less_overlap], unless: [mispredictions, emptier_rob]}
  - {unit: issue, part: scheduler, kind: hidden, shows: [loss], unless: *shown}
  - {unit: execute, part: alu, kind: hidden, shows: [fuller_rob], unless: *shown}
  - {unit: execute, part: alu, kind: hidden, shows: [loss], unless: *shown}
  - {unit: registers, part: capacity, kind: hidden, shows: [less_overlap], unless: *shown}
  - {unit: commit, part: bandwidth, kind: pattern, shows: [much_fuller_rob, high_ipc], unless: [mispredictions, demand_misses]}

  - {unit: memory, part: l1d, kind: event, shows: [l1d_misses]}
  - {unit: memory, part: l1d, kind: pattern, shows: [loss_with_loads], unless: *shown}
  - {unit: memory, part: l2, kind: event, shows: [l2_misses], unless: [useful_prefetches]}
  - {unit: memory, part: l2, kind: latency, shows: [l2_time], unless: [l1d_misses, l1i_misses]}
  - {unit: memory, part: llc, kind: event, shows: [llc_misses], unless: [l2_misses]}
  - {unit: memory, part: llc, kind: latency, shows: [llc_time]}
  - {unit: memory, part: prefetcher, kind: event, shows: [useful_prefetches, demand_misses]}
  - {unit: memory, part: prefetcher, kind: pressure, shows: [useless_prefetches, prefetches_issued]}
  - {unit: memory, part: dram, kind: latency, shows: [dram_time], unless: [llc_misses, useful_prefetches]}
  - {unit: memory, part: dram, kind: event, shows: [row_misses, dram_time]}
  - {unit: memory, part: dtlb, kind: event, shows: [dtlb_misses]}
  - {unit: memory, part: stlb, kind: event, shows: [stlb_misses]}
  - {unit: memory, part: page-walker, kind: latency, shows: [walk_time], unless: [dram_time]}
