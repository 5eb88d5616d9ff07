# gem5's CPUs and caches. docs/descriptions.md explains the keys. The accounts follow src/cpu/o3 of version 24.
symptoms:
  loss: {meaning: cycles, count: cycles, least: 0.001}

  # Fetch
  icache_misses:
    meaning: instruction cache misses
    count: [icache.demandMshrMisses::total, icache.demandMisses::total]
    cost: 20
  icache_stalls:
    meaning: cycles that fetch waited for the instruction cache
    count: icacheStallCycles
  icache_wait_per_line:
    meaning: cycles that fetch waited for each line, beyond the time of the misses
    count: icacheStallCycles - icache.demandMissLatency::total in ticks
    per: fetch.cacheLines
    least: 0.5
  fetch_after_hits:
    meaning: cycles that fetch waited for the instruction cache, in step with the lines fetched
    count: icacheStallCycles
    follows: fetch.cacheLines
  itlb_misses:
    meaning: instruction TLB misses
    count: itb.*Misses
    cost: 10
    least: 0.5
  itlb_stalls: {meaning: cycles that fetch waited for the instruction TLB, count: fetch.tlbCycles}
  fetch_bubbles:
    meaning: cycles in which fetch neither ran, squashed nor waited for the instruction cache
    count: &fetch_bubbles >-
      fetch.nisnDist::total - fetch.cycles - 0.5 fetch.squashCycles - icacheStallCycles - fetch.miscStallCycles
      - fetch.icacheWaitRetryStallCycles - fetch.tlbCycles - fetch.pending*Cycles
  bubbles_after_squashes:
    meaning: idle cycles of fetch, in step with the squashes
    count: *fetch_bubbles
    follows: decode.squashCycles
  fetch_squash_time:
    meaning: cycles that fetch spent squashing, beyond the two that each squash takes
    count: fetch.squashCycles - 2 decode.squashCycles - 2 decode.branchMispred
  fetch_width: {meaning: most instructions fetched in a cycle, count: "fetch.nisnDist::[0-9]*", measure: peak}
  fetch_buffer_refills:
    meaning: refills of the fetch buffer for each instruction fetched
    count: fetch.cacheLines
    per: fetchStats0.numInsts
    least: 0.3
  decode_starved: {meaning: cycles in which decode had nothing to do, count: decode.idleCycles}
  refill_time:
    meaning: idle cycles of decode that the instruction cache does not explain, in step with the squashes
    count: decode.idleCycles - icacheStallCycles
    follows: decode.squashCycles

  # Branches
  mispredictions:
    meaning: mispredicted branches
    count: [branchPred.condIncorrect, commit.branchMispredicts, iew.branchMispredicts]
    cost: 15
    least: 0.05
  wrong_directions:
    meaning: branches whose direction was mispredicted
    count:
      - >-
        branchPred.condIncorrect - branchPred.BTBMispredicted - branchPred.ras.incorrect
        - branchPred.mispredicted_0::*Indirect* - branchPred.indirectMispredicted
      - commit.branchMispredicts
      - iew.branchMispredicts
    cost: 15
    least: 0.05
  btb_misses:
    meaning: taken branches whose target the BTB lacked
    count: [branchPred.BTBMispredicted, branchPred.BTBLookups - branchPred.BTBHits]
    cost: 15
    least: 0.5
  wrong_returns:
    meaning: returns whose target was mispredicted
    count: [branchPred.mispredicted_0::Return, branchPred.ras.incorrect]
    cost: 20
    least: 0.2
  wrong_indirect_targets:
    meaning: indirect jumps and calls whose target was mispredicted
    count: [branchPred.mispredicted_0::*Indirect*, branchPred.indirectMispredicted]
    cost: 20
    least: 0.3
  loss_with_squashes:
    meaning: cycles, lost in step with the mispredictions
    count: cycles
    least: 0.001
    follows: [decode.squashCycles, branchPred.condIncorrect]

  # Decode and rename. A squash catches a group of instructions for each cycle of delay between two stages.
  rename_starved:
    meaning: cycles in which rename had nothing to do while decode had
    count: rename.idleCycles - decode.idleCycles
  decode_catching_up:
    meaning: cycles in which decode was catching up, beyond those in which rename held it back
    count: decode.unblockCycles - 0.5 decode.blockedCycles
  decode_blocked_alone:
    meaning: cycles in which decode was blocked while rename was not
    count: decode.blockedCycles - rename.blockCycles - rename.unblockCycles - rename.serializeStallCycles
    least: 2
  decode_skipped:
    meaning: cycles in which decode was in none of its states
    count: numIssuedDist::total - decode.*Cycles
  decode_group:
    meaning: instructions decoded in each busy cycle
    count: decode.decodedInsts
    per: decode.runCycles + decode.unblockCycles
    too: low
    least: 0.3
  rename_starved_after_squashes:
    meaning: cycles in which rename had nothing to do while decode had, in step with the squashes
    count: rename.idleCycles - decode.idleCycles
    follows: decode.squashCycles
  squashed_before_rename:
    meaning: instructions that each squash caught between decode and rename
    count: decode.decodedInsts - rename.renamedInsts
    per: decode.squashCycles
    least: 0.7
    cost: 0.5
  squashed_before_dispatch:
    meaning: instructions that each squash caught between rename and dispatch
    count: rename.renamedInsts - iew.dispatchedInsts
    per: decode.squashCycles
    least: 0.5
    cost: 0.5
  micro_ops: {meaning: micro-operations committed, count: commitStats0.numOps, least: 0.01}
  serializing: {meaning: cycles that rename waited for the pipeline to drain, count: rename.serializeStallCycles}
  serializing_instructions:
    meaning: instructions that made rename drain the pipeline (their cycles, where they are not counted)
    count: [rename.serializing + rename.tempSerializing, rename.serializeStallCycles]
    cost: 50
    least: 0.5
  rename_skipped:
    meaning: cycles in which rename was in none of its states
    count: numIssuedDist::total - rename.*Cycles
  rename_catching_up:
    meaning: cycles in which rename was catching up though no queue was full
    count: rename.unblockCycles - rename.*FullEvents - rename.fullRegistersEvents - 0.3 iew.unblockCycles
    least: 1
  rename_unblocking: {meaning: cycles in which rename was catching up, count: rename.unblockCycles, least: 0.5}
  source_registers:
    meaning: source registers of each instruction renamed
    count: rename.intLookups + rename.fpLookups + rename.vecLookups
    per: rename.renamedInsts
    least: 0.04
    cost: 2
  flag_reads:
    meaning: reads of the condition codes by each instruction executed
    count: numCCRegReads
    per: executeStats0.numInsts
    least: 0.2
  dependents:
    meaning: instructions that each result wakes up
    count: iew.consumerInst
    per: iew.producerInst
    least: 0.15

  # The window
  fewer_waiting:
    meaning: instructions that had to wait for a result
    count: iew.consumerInst
    too: low
    least: 0.01
    cost: 2
  more_waiting: {meaning: instructions that had to wait for a result, count: iew.consumerInst, least: 0.01}
  any_more_waiting:  # whatever its share of the loss: a smaller window holds fewer of them, not more
    meaning: instructions that had to wait for a result
    count: iew.consumerInst
    least: 0.02
    cost: 20
  rob_share:
    meaning: the reorder buffer's share of the times that rename was stopped
    count: rename.ROBFullEvents
    per: rename.*FullEvents + rename.fullRegistersEvents
    least: 0.7
    cost: 8
  rob_full: {meaning: times that a full reorder buffer stopped rename, count: rename.ROBFullEvents, least: 2, cost: 1.5}
  iq_full: {meaning: times that a full issue queue stopped rename, count: rename.IQFullEvents + iew.iqFullEvents, least: 0.5}
  lq_full: {meaning: times that a full load queue stopped rename, count: rename.LQFullEvents, least: 1, cost: 0.7}
  sq_full: {meaning: times that a full store queue stopped rename, count: rename.SQFullEvents, least: 0.5, cost: 0.7}
  no_registers:
    meaning: times that the lack of a free register stopped rename
    count: rename.fullRegistersEvents
    least: 1
    cost: 0.7

  # Issue and execute
  issue_width: {meaning: most instructions issued in a cycle, count: "numIssuedDist::[0-9]*", measure: peak, cost: 2}
  dispatch_catching_up:
    meaning: cycles in which dispatch was catching up though no queue was full
    count: iew.unblockCycles - iew.iqFullEvents - iew.lsqFullEvents
  passed_over:
    meaning: ready instructions that were passed over though a unit was free
    count: &passed_over >-
      intInstQueueReads + fpInstQueueReads + vecInstQueueReads - 2 instsIssued - fuBusy - squashedInstsIssued
      - numIssuedDist::total
  accesses_passed_over:
    meaning: ready instructions that were passed over, in step with the loads and stores
    count: *passed_over
    follows: commitStats0.numMemRefs
  issue_skipped:
    meaning: cycles in which issue did not look for ready instructions
    count: fetch.nisnDist::total - numIssuedDist::total
  squashed_before_execution:
    meaning: instructions that each squash caught between issue and execution
    count: numSquashedInsts
    per: decode.squashCycles
    least: 0.7
    cost: 20
  squashed_before_writeback:
    meaning: results that each squash caught waiting to be written back
    count: iew.instsToCommit - iew.writebackCount
    per: decode.squashCycles
    least: 1.5
    cost: 20
  alus_busy:
    meaning: ready instructions that found every integer unit busy
    count: statFuBusy::IntAlu
    least: 1
    cost: 0.7
  other_units_busy:
    meaning: ready instructions that found the multiplier, the divider or the floating-point units busy
    count: >-
      statFuBusy::IntMult + statFuBusy::IntDiv + statFuBusy::Float[ACDS]* + statFuBusy::FloatM[iu]*
      + statFuBusy::Simd*
    least: 0.7
  loss_with_multiplies:
    meaning: cycles, lost in step with the multiplications
    count: cycles
    least: 0.001
    follows: commitStats0.committedInstType::IntMult
  loss_with_divides:
    meaning: cycles, lost in step with the divisions
    count: cycles
    least: 0.001
    follows: commitStats0.committedInstType::*Div + commitStats0.committedInstType::*Sqrt
  loss_with_floats:
    meaning: cycles, lost in step with the floating-point operations
    count: cycles
    least: 0.001
    follows: commitStats0.numFpInsts + commitStats0.numVecInsts
  long_operations:
    meaning: multiplications, divisions and floating-point operations in each cycle
    count: &long >-
      commitStats0.committedInstType::IntMult + 4 commitStats0.committedInstType::*Div + commitStats0.numFpInsts
    per: cycles
    measure: level
    least: 0.02

  # Loads and stores
  ports_busy:
    meaning: ready loads and stores that found no free port
    count: statFuBusy::Mem* + statFuBusy::FloatMem*
    least: 1
    cost: 0.7
  order_violations:
    meaning: loads that ran ahead of a store to the same place, and were squashed
    count: [lsq0.memOrderViolation, iew.memOrderViolationEvents]
    cost: 20
    least: 1
  predicted_dependences:
    meaning: loads that were held back for a store that they were predicted to need
    count: MemDepUnit__0.conflictingLoads
    least: 1.5
  dependent_accesses:
    meaning: the share of loads and stores that were held back for an older store
    count: MemDepUnit__0.conflictingLoads + MemDepUnit__0.conflictingStores
    per: MemDepUnit__0.insertedLoads + MemDepUnit__0.insertedStores
    least: 0.5
    cost: 4
  reissued_loads:  # a load that finds no cache port is executed again, and no stat counts that
    meaning: loads that were issued again though no store was in their way
    count: executeStats0.numInsts - iew.instsToCommit - lsq0.rescheduledLoads - lsq0.ignoredResponses
    least: 3
    cost: 2
  replayed_loads:
    meaning: loads that were replayed because a store could not forward to them
    count: lsq0.rescheduledLoads
    cost: 8
    least: 1
  lost_forwarding:
    meaning: loads that were given an older store's data
    count: lsq0.forwLoads
    too: low
    cost: 4
    least: 5
  cache_refusals:
    meaning: loads and stores that the data cache refused
    count: lsq0.blockedByCache
    cost: 4
    least: 1

  # Memory
  load_time:
    meaning: cycles from a load's issue to its data
    count: lsq0.loadToUse::sum
    per: [lsq0.loadToUse::total, lsq0.loadToUse::samples]
    least: 0.2
    cost: 2
  miss_time:
    meaning: cycles that data accesses spent on misses
    count: dcache.demandMissLatency::total in ticks
    least: 0.02
  dcache_misses:
    meaning: lines that the L1 data cache had to fetch, on a miss or by a prefetch that was used
    count:
      - dcache.overallMshrMisses::total - dcache.prefetcher.pfUnused
      - dcache.demandMshrMisses::total
      - dcache.demandMisses::total
    cost: 40
    least: 0.2
  l2_misses:
    meaning: lines that the L2 had to fetch, on a miss or by a prefetch that was used
    count:
      - l2.overallMshrMisses::total - l2.prefetcher.pfUnused
      - l2.demandMshrMisses::total
      - l2.demandMisses::total
    cost: 100
  l3_misses:
    meaning: L3 misses
    count: [l3.demandMshrMisses::total, l3.demandMisses::total]
    cost: 100
  demand_misses:
    meaning: demand misses in the data caches
    count: dcache.demandMshrMisses::total + l2.demandMshrMisses::total + l3.demandMshrMisses::total
    cost: 100
    least: 0.03
  useful_prefetches:
    meaning: lines that were prefetched and then used
    count: "*.HardPFReq.mshrMisses::total - *.pfUnused"
    too: low
    cost: 100
    least: 0.2
  timely_prefetches:
    meaning: prefetched lines that arrived before they were needed
    count: "*.pfUseful"
    too: low
    cost: 60
    least: 0.2
  useless_prefetches:
    meaning: prefetched lines that were evicted unused
    count: "*.pfUnused"
    cost: 10
    least: 1
  prefetches_issued: {meaning: prefetches issued, count: "*.pfIssued", cost: 10, least: 0.5}
  fewer_prefetches: {meaning: prefetches issued, count: "*.pfIssued", too: low, cost: 20, least: 1}
  l2_time:
    meaning: cycles of each L1 miss, beyond the time of the L2's own misses
    count: >-
      dcache.overallMshrMissLatency::total in ticks + icache.overallMshrMissLatency::total in ticks
      - l2.demandMissLatency::total in ticks
    per: dcache.overallMshrMisses::total + icache.overallMshrMisses::total
    cost: 2
    least: 0.2
  l2_miss_time:
    meaning: cycles of each L2 miss
    count: l2.overallMshrMissLatency::total in ticks
    per: l2.overallMshrMisses::total
    cost: 2
  l1_miss_time:
    meaning: cycles of each L1 data miss
    count: [dcache.overallMshrMissLatency::total in ticks, dcache.demandMissLatency::total in ticks]
    per: [dcache.overallMshrMisses::total, dcache.demandMisses::total]
  dram_time:
    meaning: cycles of each DRAM read
    count: dram.totMemAccLat in ticks
    per: dram.readBursts
    least: 0.3
    cost: 2
  no_mshr:
    meaning: cycles that a cache was blocked for lack of an MSHR or write buffer
    count: "*.blockedCycles::*"
    least: 1
  asleep_per_miss:
    meaning: cycles that the whole core slept, each time that it waited for a miss
    count: cpu.idleCycles
    per: timesIdled
    least: 0.05
    cost: 3
  loss_with_misses:
    meaning: cycles, lost in step with the L1 misses
    count: cycles
    least: 0.001
    follows: dcache.demandMshrMisses::total + icache.demandMshrMisses::total
  dtlb_misses: {meaning: data TLB misses, count: dtb.*Misses, cost: 10, least: 0.5}

  # Commit
  commit_width:
    meaning: most instructions committed in a cycle
    count: "commit.numCommittedDist::[0-9]*"
    measure: peak
  commit_skipped:
    meaning: cycles in which commit did not look at the oldest instruction
    count: >-
      commit.numCommittedDist::total + commit.commitSquashedInsts + commitStats0.numOps - commit.commitEligibleSamples
      - rob.reads
  squashed_in_rob:
    meaning: instructions that each squash removed from the reorder buffer
    count: commit.commitSquashedInsts
    per: decode.squashCycles
    least: 0.2
    cost: 0.5
  nonspeculative:
    meaning: instructions that could not issue until they were the oldest
    count: commit.commitNonSpecStalls
    cost: 20
    least: 1
  rob_squash_time:
    meaning: cycles that the reorder buffer took to drop each squashed instruction
    count: numIssuedDist::total - commit.numCommittedDist::total - 0.5 decode.squashCycles
    per: commit.commitSquashedInsts
    least: 0.7

faults:
  - {unit: fetch, part: l1i, kind: event, shows: [icache_misses]}
  - {unit: fetch, part: l1i, kind: latency, shows: [icache_wait_per_line, icache_stalls], unless: [icache_misses, mispredictions]}
  - {unit: fetch, part: l1i, kind: pattern, shows: [fetch_after_hits], unless: [icache_misses]}
  - {unit: fetch, part: itlb, kind: event, shows: [itlb_misses], unless: [mispredictions]}
  - {unit: fetch, part: itlb, kind: stall, shows: [itlb_stalls]}
  - {unit: fetch, part: bandwidth, kind: stall, shows: [fetch_bubbles], unless: [bubbles_after_squashes]}
  - {unit: fetch, part: bandwidth, kind: limit, shows: [fetch_width]}
  - {unit: fetch, part: bandwidth, kind: event, shows: [fetch_buffer_refills]}
  - {unit: fetch, part: recovery, kind: stall, shows: [fetch_squash_time], unless: [rob_squash_time]}
  - {unit: fetch, part: latency, kind: pattern, shows: [refill_time], unless: [mispredictions, fetch_bubbles, fetch_squash_time]}
  - {unit: fetch, part: latency, kind: pattern, shows: [decode_starved, loss_with_squashes], unless: [mispredictions, fetch_bubbles, fetch_squash_time, icache_stalls]}
  - {unit: fetch, part: bandwidth, kind: hidden, shows: [decode_starved], unless: [mispredictions, order_violations, icache_stalls, rename_starved]}

  - {unit: branch, part: direction-predictor, kind: event, shows: [wrong_directions], unless: [btb_misses]}
  - {unit: branch, part: btb, kind: event, shows: [btb_misses, mispredictions]}
  - {unit: branch, part: return-stack, kind: event, shows: [wrong_returns]}
  - {unit: branch, part: indirect-predictor, kind: event, shows: [wrong_indirect_targets]}
  - {unit: branch, part: recovery, kind: stall, shows: [bubbles_after_squashes]}
  - {unit: branch, part: recovery, kind: pattern, shows: [loss_with_squashes], unless: [mispredictions, decode_starved, squashed_before_rename, squashed_before_dispatch, rob_squash_time]}

  - {unit: decode, part: bandwidth, kind: stall, shows: [decode_catching_up, rename_starved], unless: [rename_catching_up]}
  - {unit: decode, part: bandwidth, kind: stall, shows: [decode_blocked_alone]}
  - {unit: decode, part: bandwidth, kind: stall, shows: [decode_skipped]}
  - {unit: decode, part: bandwidth, kind: stall, shows: [decode_group], unless: [fetch_width, fetch_buffer_refills, mispredictions, icache_stalls, decode_starved]}
  - {unit: decode, part: latency, kind: latency, shows: [squashed_before_rename], unless: [rename_catching_up]}
  - {unit: decode, part: latency, kind: pattern, shows: [rename_starved_after_squashes], unless: [mispredictions]}
  - {unit: decode, part: microcode, kind: event, shows: [micro_ops]}

  - {unit: rename, part: serialization, kind: stall, shows: [serializing, serializing_instructions]}
  - {unit: rename, part: serialization, kind: hidden, shows: [serializing], unless: [miss_time]}
  - {unit: rename, part: latency, kind: latency, shows: [squashed_before_dispatch], unless: [dispatch_catching_up]}
  - {unit: rename, part: bandwidth, kind: stall, shows: [rename_skipped]}
  - {unit: rename, part: bandwidth, kind: stall, shows: [rename_catching_up, rename_unblocking], unless: [dispatch_catching_up]}
  - {unit: rename, part: dependencies, kind: event, shows: [source_registers]}
  - {unit: rename, part: dependencies, kind: event, shows: [flag_reads]}
  - {unit: rename, part: dependencies, kind: pressure, shows: [dependents]}

  - {unit: rob, part: capacity, kind: stall, shows: [rob_full, fewer_waiting], unless: &commit [commit_width, commit_skipped]}
  - {unit: rob, part: capacity, kind: pressure, shows: [rob_full], unless: &behind [commit_width, commit_skipped, dcache_misses, l2_misses, useful_prefetches, l2_miss_time, load_time, no_mshr]}
  - {unit: rob, part: capacity, kind: pressure, shows: [rob_share, fewer_waiting], unless: *behind}
  - {unit: rob, part: recovery, kind: latency, shows: [rob_squash_time]}
  - {unit: registers, part: capacity, kind: stall, shows: [no_registers, fewer_waiting], unless: *commit}
  - {unit: registers, part: capacity, kind: pressure, shows: [no_registers], unless: *behind}
  - {unit: registers, part: latency, kind: hidden, shows: [more_waiting], unless: &shown [mispredictions, demand_misses, load_time, l2_time, l2_miss_time, dram_time, icache_stalls, passed_over, issue_skipped, fewer_waiting, miss_time, no_mshr, order_violations, decode_starved]}

  - {unit: issue, part: capacity, kind: stall, shows: [iq_full, fewer_waiting], unless: [issue_width, alus_busy, other_units_busy, dependent_accesses, no_mshr]}
  - {unit: issue, part: capacity, kind: pressure, shows: [iq_full], unless: [any_more_waiting, issue_width, alus_busy, other_units_busy, dependent_accesses, miss_time, no_mshr, loss_with_floats, loss_with_multiplies]}
  - {unit: issue, part: bandwidth, kind: limit, shows: [issue_width], unless: [alus_busy, ports_busy, fetch_width, decode_group, rename_catching_up]}
  - {unit: issue, part: bandwidth, kind: stall, shows: [dispatch_catching_up]}
  - {unit: issue, part: selection, kind: stall, shows: [passed_over], unless: [accesses_passed_over]}
  - {unit: issue, part: selection, kind: stall, shows: [issue_skipped]}

  - {unit: execute, part: units, kind: stall, shows: [alus_busy]}
  - {unit: execute, part: units, kind: stall, shows: [other_units_busy]}
  - {unit: execute, part: bandwidth, kind: pressure, shows: [squashed_before_writeback], unless: [mispredictions]}
  - {unit: execute, part: latency, kind: pressure, shows: [squashed_before_execution, any_more_waiting], unless: [mispredictions, miss_time]}
  - {unit: execute, part: latency, kind: pattern, shows: [loss_with_multiplies], unless: *shown}
  - {unit: execute, part: latency, kind: pattern, shows: [loss_with_divides], unless: *shown}
  - {unit: execute, part: latency, kind: pattern, shows: [loss_with_floats], unless: *shown}
  - {unit: execute, part: latency, kind: hidden, shows: [long_operations, loss], unless: *shown}
  - {unit: execute, part: latency, kind: hidden, shows: [loss], unless: *shown}

  - {unit: lsq, part: load-queue, kind: stall, shows: [lq_full, fewer_waiting], unless: [commit_width, commit_skipped, no_mshr]}
  - {unit: lsq, part: load-queue, kind: pressure, shows: [lq_full], unless: *behind}
  - {unit: lsq, part: store-queue, kind: stall, shows: [sq_full, fewer_waiting], unless: [commit_width, commit_skipped, load_time, no_mshr]}
  - {unit: lsq, part: store-queue, kind: pressure, shows: [sq_full], unless: *behind}
  - {unit: lsq, part: ports, kind: stall, shows: [ports_busy], unless: [no_mshr, replayed_loads]}
  - {unit: lsq, part: ports, kind: event, shows: [reissued_loads], unless: [no_mshr, cache_refusals, mispredictions]}
  - {unit: lsq, part: ports, kind: stall, shows: [accesses_passed_over]}
  - {unit: lsq, part: ports, kind: pressure, shows: [cache_refusals], unless: [no_mshr]}
  - {unit: lsq, part: memory-dependence, kind: event, shows: [order_violations]}
  - {unit: lsq, part: memory-dependence, kind: pressure, shows: [predicted_dependences]}
  - {unit: lsq, part: memory-dependence, kind: pressure, shows: [dependent_accesses], unless: [any_more_waiting, miss_time]}
  - {unit: lsq, part: forwarding, kind: event, shows: [replayed_loads]}
  - {unit: lsq, part: forwarding, kind: pressure, shows: [lost_forwarding], unless: [fewer_waiting]}

  - {unit: memory, part: l1d, kind: event, shows: [dcache_misses]}
  - {unit: memory, part: l1d, kind: latency, shows: [load_time], unless: [miss_time, replayed_loads, cache_refusals, reissued_loads, squashed_before_execution, squashed_before_writeback]}
  - {unit: memory, part: l1d, kind: hidden, shows: [miss_time]}
  - {unit: memory, part: l2, kind: event, shows: [l2_misses]}
  - {unit: memory, part: l2, kind: latency, shows: [l2_time], unless: [icache_misses, dcache_misses]}
  - {unit: memory, part: l2, kind: pattern, shows: [loss_with_misses], unless: [mispredictions, serializing, fewer_waiting]}
  - {unit: memory, part: l2, kind: pattern, shows: [asleep_per_miss], unless: [dram_time, other_units_busy]}
  - {unit: memory, part: llc, kind: event, shows: [l3_misses]}
  - {unit: memory, part: prefetcher, kind: event, shows: [useful_prefetches, demand_misses]}
  - {unit: memory, part: prefetcher, kind: pressure, shows: [timely_prefetches, miss_time], unless: [dcache_misses, l2_misses]}
  - {unit: memory, part: prefetcher, kind: pressure, shows: [useless_prefetches, prefetches_issued]}
  - {unit: memory, part: prefetcher, kind: pressure, shows: [fewer_prefetches, miss_time], unless: [dcache_misses, l2_misses]}
  - {unit: memory, part: mshr, kind: stall, shows: [no_mshr], unless: [icache_misses, dcache_misses, l2_misses]}
  - {unit: memory, part: dram, kind: latency, shows: [dram_time], unless: [dcache_misses, l2_misses]}
  - {unit: memory, part: dram, kind: latency, shows: [l2_miss_time], unless: [l2_misses, l3_misses]}
  - {unit: memory, part: l2, kind: pressure, shows: [l1_miss_time], unless: [l2_miss_time]}
  - {unit: memory, part: dtlb, kind: event, shows: [dtlb_misses], unless: [mispredictions]}

  - {unit: commit, part: bandwidth, kind: limit, shows: [commit_width]}
  - {unit: commit, part: bandwidth, kind: stall, shows: [commit_skipped]}
  - {unit: commit, part: serialization, kind: event, shows: [nonspeculative]}
  - {unit: commit, part: latency, kind: hidden, shows: [squashed_in_rob, loss_with_squashes], unless: [mispredictions]}
  - {unit: commit, part: recovery, kind: pressure, shows: [rob_squash_time]}
