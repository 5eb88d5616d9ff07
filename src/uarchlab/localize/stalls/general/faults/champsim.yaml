# ChampSim. docs/descriptions.md explains the keys. Of the core it counts only the reorder buffer's occupancy at a
# misprediction, so the core's faults are told apart by that, by how far misses overlap, and by where the loss falls.
symptoms:
  loss: {meaning: cycles, count: cycles, least: 0.001}
  high_ipc: {meaning: instructions in each cycle, count: instructions, per: cycles, measure: level, least: 3}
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

  l1i_misses: {meaning: L1 instruction cache misses, count: l1i.load.misses - l1i.load.merges, cost: 25}
  l1i_reads:
    meaning: fetches that missed the decoded-instruction buffer, and went to the L1I
    count: l1i.load.accesses
    least: 1
    cost: 2
  more_l1i_reads: {meaning: fetches from the L1I, count: l1i.load.accesses, least: 0.2, cost: 20}
  fewer_l1i_reads: {meaning: fetches from the L1I, count: l1i.load.accesses, too: low, least: 0.3, cost: 5}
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
  much_emptier_rob: {<<: *occupancy, least: 0.8}
  fuller_rob: {<<: *occupancy, too: high, least: 0.1}
  much_fuller_rob: {<<: *occupancy, too: high, least: 0.4}
  less_overlap:
    meaning: L1 data misses that joined an earlier one
    count: l1d.load.merges + l1d.prefetch.misses
    too: low
    cost: 200
    least: 0.2
  # Loads of one line that reach the L1D's queue in the same cycle are one access, so a thinner stream makes more.
  spread_loads: &spread
    meaning: loads that reached the L1D apart from others of their line
    count: l1d.load.accesses
    cost: 30
  far_spread_loads: {<<: *spread, least: 0.5}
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
    count: l2c.total.misses - l2c.total.merges - l2c.write.misses - l2c.prefetch.useless
    cost: 40
  llc_misses:
    meaning: last-level cache misses
    count: llc.total.misses - llc.write.misses
    cost: 150
  demand_misses:
    meaning: loads that missed, in all data caches
    count: l2c.load.misses + llc.load.misses + l1d.load.misses - l1d.load.merges
    cost: 100
    least: 0.1
  useful_prefetches: &useful
    meaning: lines that were prefetched into the L1D and then used
    count: l1d.prefetch.useful
    too: low
    cost: 80
    least: 2
  useful_l2_prefetches:
    <<: *useful
    meaning: lines that were prefetched into the L2 or the last-level cache and then used
    count: l2c.prefetch.useful + llc.prefetch.useful
    least: 1
  useful_l1i_prefetches:
    <<: *useful
    meaning: lines that were prefetched into the L1I and then used
    count: l1i.prefetch.useful
    least: 0.5
  useless_prefetches: {meaning: prefetched lines that were evicted unused, count: "*.prefetch.useless", cost: 20, least: 1}
  prefetches_issued: {meaning: prefetches issued, count: "*.prefetch.issued", cost: 20, least: 0.5}
  l1_miss_time:
    meaning: cycles of each L1 miss
    count: l1d.miss_cycles + l1i.miss_cycles
    per: >-
      l1d.total.misses - l1d.total.merges - l1d.prefetch.misses + l1d.prefetch.merges + l1i.load.misses
      - l1i.load.merges
    cost: 3
    least: 0.05
  l2_miss_time:
    meaning: cycles of each L2 miss
    count: l2c.miss_cycles
    per: l2c.load.misses + l2c.rfo.misses + l2c.translation.misses
    cost: 3
  llc_miss_time: &llc
    meaning: cycles of each last-level cache miss
    count: llc.miss_cycles
    per: llc.load.misses + llc.rfo.misses + llc.translation.misses
    cost: 3
  long_llc_misses: {<<: *llc, least: 0.25, cost: 1}
  row_misses:
    meaning: DRAM reads that missed the row buffer
    count: dram.read.row_misses
    per: dram.read.row_misses + dram.read.row_hits
    cost: 60
  prefetch_requests: {meaning: "requests of the L1D's prefetcher, which retries", count: l1d.prefetch.requested, least: 2, cost: 10}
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
  - {unit: branch, part: recovery, kind: pattern, shows: [loss_with_mispredictions], unless: [mispredictions, emptier_rob, fuller_rob]}

  - {unit: fetch, part: l1i, kind: event, shows: [l1i_misses]}
  - {unit: fetch, part: l1i, kind: pattern, shows: [loss_with_fetches], unless: [fuller_rob, more_l1i_reads, spread_loads]}
  - {unit: fetch, part: prefetcher, kind: pressure, shows: [useful_l1i_prefetches]}
  - {unit: fetch, part: itlb, kind: event, shows: [itlb_misses]}
  - {unit: fetch, part: dib, kind: event, shows: [l1i_reads], unless: [mispredictions, spread_loads, fuller_rob]}
  - {unit: fetch, part: fetch-bandwidth, kind: pressure, shows: [fewer_l1i_reads], unless: [mispredictions, fuller_rob, less_overlap]}
  - {unit: fetch, part: fetch-bandwidth, kind: pattern, shows: [spread_loads, high_ipc], unless: [mispredictions, more_l1i_reads, fuller_rob]}
  - {unit: fetch, part: fetch-bandwidth, kind: hidden, shows: [emptier_rob], unless: [mispredictions, more_l1i_reads]}
  - {unit: decode, part: decoder, kind: pattern, shows: [much_emptier_rob, more_l1i_reads, high_ipc], unless: [mispredictions, l1i_misses]}
  - {unit: decode, part: decoder, kind: pattern, shows: [far_spread_loads, more_l1i_reads, high_ipc], unless: [mispredictions, fuller_rob]}
  - {unit: decode, part: decoder, kind: pattern, shows: [loss_with_mispredictions, emptier_rob], unless: [mispredictions, more_l1i_reads]}
  - {unit: rename, part: bandwidth, kind: hidden, shows: [much_emptier_rob, spread_loads, high_ipc], unless: [mispredictions]}
  - {unit: rob, part: rob, kind: pressure, shows: [much_emptier_rob, memory_bound], unless: [mispredictions, l1i_misses, fewer_l1i_reads]}
  - {unit: rob, part: rob, kind: pattern, shows: [much_emptier_rob, less_overlap], unless: [mispredictions]}
  - {unit: rob, part: rob, kind: hidden, shows: [emptier_rob], unless: [mispredictions]}
  - {unit: decode, part: decoder, kind: hidden, shows: [emptier_rob], unless: [mispredictions, fewer_l1i_reads]}
  - {unit: lsq, part: load-queue, kind: pressure, shows: [far_spread_loads, memory_bound], unless: [mispredictions, much_emptier_rob]}
  - {unit: lsq, part: load-queue, kind: hidden, shows: [emptier_rob, memory_bound], unless: [mispredictions]}
  - {unit: lsq, part: store-queue, kind: hidden, shows: [loss_with_stores], unless: [mispredictions, demand_misses]}
  - {unit: issue, part: scheduler, kind: pattern, shows: [less_overlap], unless: [mispredictions, much_emptier_rob, useful_prefetches, useful_l2_prefetches, l1_miss_time]}
  - {unit: issue, part: scheduler, kind: hidden, shows: [loss], unless: &shown [mispredictions, demand_misses, l1i_misses, l1_miss_time, much_emptier_rob]}
  - {unit: execute, part: alu, kind: pattern, shows: [fuller_rob], unless: [mispredictions, demand_misses, l1_miss_time, more_l1i_reads, less_overlap]}
  - {unit: execute, part: alu, kind: pattern, shows: [spread_loads, high_ipc], unless: [mispredictions, emptier_rob, much_fuller_rob, fewer_l1i_reads, far_spread_loads]}
  - {unit: execute, part: alu, kind: hidden, shows: [loss], unless: *shown}
  - {unit: registers, part: capacity, kind: hidden, shows: [less_overlap], unless: [mispredictions, useful_prefetches, l1_miss_time]}
  - {unit: commit, part: bandwidth, kind: pressure, shows: [much_fuller_rob, more_l1i_reads], unless: [mispredictions, demand_misses]}

  - {unit: memory, part: l1d, kind: event, shows: [l1d_misses], unless: [useful_prefetches]}
  - {unit: memory, part: replacement, kind: hidden, shows: [demand_misses]}
  - {unit: memory, part: l1d, kind: hidden, shows: [fuller_rob], unless: *shown}
  - {unit: memory, part: l1d, kind: pattern, shows: [loss_with_loads], unless: [mispredictions, emptier_rob, spread_loads, more_l1i_reads]}
  - {unit: memory, part: mshr, kind: pressure, shows: [prefetch_requests, less_overlap]}
  - {unit: memory, part: l2, kind: event, shows: [l2_misses], unless: [useful_prefetches]}
  - {unit: memory, part: l2, kind: latency, shows: [l1_miss_time], unless: [llc_miss_time, l2_misses, llc_misses, useful_prefetches, emptier_rob]}
  - {unit: memory, part: llc, kind: event, shows: [llc_misses], unless: [l2_misses, useful_prefetches]}
  - {unit: memory, part: llc, kind: latency, shows: [l2_miss_time], unless: [long_llc_misses, useful_prefetches]}
  - {unit: memory, part: prefetcher, kind: event, shows: [useful_prefetches, demand_misses], unless: [much_emptier_rob]}
  - {unit: memory, part: prefetcher, kind: event, shows: [useful_l2_prefetches, demand_misses], unless: [much_emptier_rob]}
  - {unit: memory, part: prefetcher, kind: pressure, shows: [useless_prefetches, prefetches_issued]}
  - {unit: memory, part: dram, kind: latency, shows: [long_llc_misses], unless: [llc_misses, useful_prefetches]}
  - {unit: memory, part: dram, kind: event, shows: [row_misses, llc_miss_time]}
  - {unit: memory, part: dtlb, kind: event, shows: [dtlb_misses]}
  - {unit: memory, part: stlb, kind: event, shows: [stlb_misses]}
  - {unit: memory, part: page-walker, kind: latency, shows: [walk_time], unless: [llc_miss_time]}
