# gem5's out-of-order core, with the stat names of versions 23 and later. docs/descriptions.md explains the keys.
name: gem5
exact: true
identified_by: [system.*]
mix:
  - commitStats*.numLoadInsts
  - commitStats*.numStoreInsts
  - commitStats*.committedControl::IsControl
  - commit.committedInstType_0::MemRead
  - commit.committedInstType_0::MemWrite
pipeline: [fetch, decode, rename, issue, execute, commit]
# No count says how long an operation, its write-back or a cache hit took.
unobserved: [execute, registers, memory]
signals:
  - unit: fetch
    meaning: cycles in which fetch neither ran, squashed nor waited for the instruction cache
    count: fetch.nisnDist::total
    given:
      - fetch.cycles
      - fetch.squashCycles
      - icacheStallCycles
      - fetch.miscStallCycles
      - fetch.icacheWaitRetryStallCycles
      - fetch.tlbCycles
      - fetch.blockedCycles
      - fetch.pending*Cycles
      - fetch.icacheSquashes
      - fetch.cacheLines
      - decode.squashCycles
      - decode.branchMispred
      - icache.demandMisses::total
    also: {branch: decode.squashCycles}
  - unit: fetch
    meaning: decode had nothing to do, beyond what cache misses and squashes explain
    count: decode.idleCycles
    scale: ratio
    given: [icacheStallCycles, decode.squashCycles, decode.unblockCycles, rename.skidInsts]
    parameters: [frontend_depth, width]
    also: {branch: null}
  - unit: fetch
    meaning: instruction cache misses
    count: icache.demandMshrMisses::total
    scale: ratio
    parameters: [l1i_kib]
    also: {memory: null}

  - unit: branch
    meaning: mispredicted branches
    count: commit.branchMispredicts
    scale: ratio
    parameters: [predictor, predictor_entries]
  - unit: branch
    meaning: branches that the direction predictor wrongly called taken
    count: branchPred.TakenMispredicted
    scale: ratio
    parameters: [predictor, predictor_entries]
  - unit: branch
    meaning: taken branches whose target was not known
    count: branchPred.BTBMispredicted
    scale: ratio
    parameters: [predictor, btb_entries]
  - unit: branch
    meaning: cycles that fetch spent on each squash
    count: fetch.squashCycles
    given: [decode.squashCycles, decode.branchMispred, fetch.icacheSquashes]
    also: {fetch: null}

  - unit: decode
    meaning: decode was blocked while rename was not
    count: decode.blockedCycles
    given:
      - rename.blockCycles
      - rename.unblockCycles
      - rename.serializeStallCycles
      - rename.skidInsts
      - decode.squashCycles
      - decode.unblockCycles
    also: {rename: null}
  - unit: decode
    meaning: decode was catching up though rename had not held it back
    count: decode.unblockCycles
    given: [rename.blockCycles, rename.unblockCycles, rename.serializeStallCycles, rename.skidInsts, decode.squashCycles]
    also: {rename: null}
  - unit: decode
    meaning: cycles in which decode was in none of its states
    count: numIssuedDist::total
    given: [decode.*Cycles]

  - unit: rename
    meaning: cycles that rename waited for the pipeline to drain
    count: rename.serializeStallCycles
    scale: ratio
  - unit: rename
    meaning: rename stayed blocked for unusually long, given how often a queue filled
    count: rename.blockCycles
    given: [rename.ROBFullEvents, rename.IQFullEvents, iew.*blockCycles, iew.*FullEvents, decode.squashCycles]
    also: {rob: rename.ROBFullEvents, registers: rename.fullRegistersEvents}
  - unit: rename
    meaning: cycles in which rename was in none of its states
    count: numIssuedDist::total
    given: [rename.*Cycles]
  - unit: rename
    meaning: rename was catching up though nothing after it had held it back
    count: rename.unblockCycles
    given:
      - rename.ROBFullEvents
      - rename.IQFullEvents
      - rename.LQFullEvents
      - rename.SQFullEvents
      - rename.fullRegistersEvents
      - rename.skidInsts
      - iew.blockCycles
      - iew.unblockCycles
      - iew.iqFullEvents
      - iew.lsqFullEvents
    also: {rob: rename.ROBFullEvents, registers: rename.fullRegistersEvents}

  - unit: rob
    meaning: a full reorder buffer stopped rename
    count: rename.ROBFullEvents
    scale: ratio
    parameters: [rob, iq, int_regs]
    also: {commit: null}
  - unit: registers
    meaning: the lack of a free register stopped rename
    count: rename.fullRegistersEvents
    scale: ratio
    parameters: [int_regs, fp_regs, rob, iq]
    also: {commit: null}

  - unit: issue
    meaning: ready instructions were passed over though a unit was free
    count: intInstQueueReads + fpInstQueueReads + vecInstQueueReads
    given:
      - instsIssued
      - instsAdded
      - fuBusy
      - squashedInstsIssued
      - squashedInstsExamined
      - numIssuedDist::total
      - iew.instsToCommit
    also: {lsq: commitStats0.numMemRefs, execute: null}
  - unit: issue
    meaning: dispatch was blocked for longer than its full queues explain
    count: iew.blockCycles
    given: [iew.iqFullEvents, iew.lsqFullEvents, iew.unblockCycles, decode.squashCycles, commit.commitSquashedInsts]
    also: {execute: null, rob: null, lsq: null}
  - unit: issue
    meaning: dispatch was catching up though no full queue had held it back
    count: iew.unblockCycles
    given: [iew.iqFullEvents, iew.lsqFullEvents, decode.squashCycles]
    also: {rob: null, lsq: null}
  - unit: issue
    meaning: cycles in which issue did not look for ready instructions
    count: fetch.nisnDist::total
    given: [numIssuedDist::total]
  - unit: issue
    meaning: a full issue queue stopped rename
    count: rename.IQFullEvents + iew.blockCycles
    scale: ratio
    parameters: [iq, width, alus]
    also: {execute: null}

  - unit: execute
    meaning: instructions that had to wait for a result
    count: iew.consumerInst
    given: [iew.producerInst, iew.writebackCount]
    also: {registers: null, issue: null}
  - unit: execute
    meaning: ready instructions found every integer unit busy
    count: statFuBusy::IntAlu
    scale: ratio
    parameters: [alus, width]
  - unit: execute
    meaning: ready instructions found the multiplier or the floating-point units busy
    count: statFuBusy::IntMult + statFuBusy::IntDiv + statFuBusy::Float[ACDS]* + statFuBusy::FloatM[iu]* + statFuBusy::Simd*
    scale: ratio
    parameters: [iq, width, mul_latency]

  - unit: lsq
    meaning: a full load queue stopped rename
    count: rename.LQFullEvents
    scale: ratio
    parameters: [lq, iq]
    also: {commit: null}
  - unit: lsq
    meaning: a full store queue stopped rename or dispatch
    count: rename.SQFullEvents + iew.lsqFullEvents
    scale: ratio
    parameters: [sq, iq]
    also: {commit: null}
  - unit: lsq
    meaning: ready loads and stores found no free port
    count: statFuBusy::Mem* + statFuBusy::FloatMem*
    scale: ratio
    parameters: [mem_ports, width]
  - unit: lsq
    meaning: loads that were squashed or replayed because of a store
    count: lsq0.memOrderViolation + lsq0.rescheduledLoads
    scale: ratio
    parameters: [iq]
  - unit: lsq
    meaning: loads that were not given an older store's data
    count: lsq0.forwLoads
    too: low
    scale: ratio
    parameters: [width, iq]

  - unit: memory
    meaning: L1 data cache misses
    count: dcache.demandMshrMisses::total
    scale: ratio
    parameters: [l1d_kib, l1d_ways]
  - unit: memory
    meaning: L2 misses
    count: l2.demandMshrMisses::total
    scale: ratio
    parameters: [l2_kib]
  - unit: memory
    meaning: cycles in which the whole core waited for a miss
    count: cpu.idleCycles
    given:
      - timesIdled
      - icache.demandMshrMisses::total times l2_latency
      - icache.demandMshrMisses::total times clock_ghz
      - l2.demandMisses::total times clock_ghz
  - unit: memory
    meaning: cycles that the data cache stayed blocked for, each time
    count: dcache.blockedCycles::*
    scale: ratio
    given: [dcache.blockedCauses::*]
    parameters: [l2_latency, clock_ghz]

  - unit: commit
    meaning: cycles in which commit did not look at the oldest instruction
    count: rob.reads
    too: low
    given:
      - commit.numCommittedDist::total
      - numIssuedDist::total
      - commit.commitSquashedInsts
      - commit.commitEligibleSamples
      - decode.squashCycles
    also: {rob: null}
  - unit: commit
    meaning: cycles in which commit neither ran nor squashed
    count: numIssuedDist::total
    given: [commit.numCommittedDist::total, commit.commitSquashedInsts, decode.squashCycles]
    also: {rob: null}
  - unit: commit
    meaning: cycles in which more instructions were finished than commit could take
    count: commit.commitEligibleSamples
    scale: ratio
    parameters: [width, alus, l1d_latency]
    also: {rob: null}
