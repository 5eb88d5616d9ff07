# The built-in simulator, with the units of the core study. docs/descriptions.md explains the keys.
name: core
exact: true
identified_by: [commit.head_wait_cycles.*]
mix: [commit.committed.load, commit.committed.store, commit.committed.branch, commit.committed.alu]
pipeline: [fetch, decode, rename, issue, execute, commit]
signals:
  - unit: fetch
    meaning: fetch was idle, with no miss or squash to wait for
    count: fetch.idle_cycles
    given: [fetch.icache_stall_cycles, fetch.wrong_path_cycles, fetch.squash_cycles]
  - unit: fetch
    meaning: fetch waited for lines for longer than the misses took
    count: fetch.icache_stall_cycles
    given: [l1i.mshr_occupancy, l1i.misses]
    also: {memory: null}

  - unit: branch
    meaning: cycles that fetch took to restart after each squash
    count: fetch.squash_cycles
    given: [branch.mispredicts, decode.resteers, lsq.order_violations]
    also: {fetch: null}
  - unit: branch
    meaning: mispredicted branches
    count: branch.mispredicts
    scale: ratio
    parameters: [predictor, predictor_entries]
  - unit: branch
    meaning: taken branches whose target was not known
    count: branch.btb_misses
    scale: ratio
    parameters: [predictor, btb_entries]

  - unit: decode
    meaning: decode was blocked while rename was not
    count: decode.blocked_cycles
    given: [rename.blocked_cycles, rename.squash_cycles, "*full_events", branch.mispredicts]
  - unit: decode
    meaning: rename had nothing to do while decode had
    count: rename.idle_cycles
    given: [decode.idle_cycles, rename.squash_cycles, branch.mispredicts]

  - unit: rename
    meaning: instructions that waited for the pipeline to drain
    count: rename.serializing_instructions
    scale: ratio
  - unit: rename
    meaning: rename was blocked though nothing after it was full
    count: rename.blocked_cycles
    given:
      - rob.full_cycles
      - registers.full_cycles
      - issue.queue_full_cycles
      - lsq.*_full_cycles
      - rename.squash_cycles
      - rob.full_events
      - registers.full_events
      - issue.queue_full_events
      - lsq.*_full_events
    also: {rob: rob.occupancy, registers: registers.*_occupancy}

  - unit: rob
    meaning: the reorder buffer was full for longer than its occupancy allows
    count: rob.full_cycles
    scale: bound
    given: [rob.occupancy over rob]
  - unit: rob
    meaning: a full reorder buffer stopped rename
    count: rob.full_cycles
    scale: ratio
    also: {commit: null}
    versus: reference

  - unit: registers
    meaning: no register was free for longer than their occupancy allows
    count: registers.full_cycles
    scale: bound
    given: [registers.int_occupancy over int_regs - 32, registers.fp_occupancy over fp_regs - 32]
  - unit: registers
    meaning: the lack of a free register stopped rename
    count: registers.full_cycles
    scale: ratio
    also: {commit: null}
    versus: reference
  - unit: registers
    meaning: time in flight that neither waiting, executing nor being finished accounts for
    count: rob.occupancy
    given: [issue.*_wait_cycles, execute.occupancy, lsq.load_latency_cycles, commit.finished_wait_cycles]
    also: {execute: null, lsq: null}

  - unit: issue
    meaning: ready instructions waited though a port was free
    count: issue.ready_wait_cycles
    given: [execute.busy_wait_cycles, lsq.predicted_dependences]
    also: {lsq: null}
  - unit: issue
    meaning: the issue queue was full for longer than its occupancy allows
    count: issue.queue_full_cycles
    scale: bound
    given: [issue.queue_occupancy over iq]

  - unit: execute
    meaning: operations took longer than their latencies
    count: execute.occupancy
    given: [commit.committed.multiply times mul_latency, commit.committed.fp_* times fp_latency]
  - unit: execute
    meaning: ready instructions found every integer unit busy
    count: execute.busy_events.alu
    scale: ratio
    parameters: [alus, width]
    also: {issue: null}
  - unit: execute
    meaning: ready instructions found the multiplier or the floating-point units busy
    count: execute.busy_events.multiplier + execute.busy_events.fp
    scale: ratio
    parameters: [width, iq]
    also: {issue: null}

  - unit: lsq
    meaning: the load queue was full for longer than its occupancy allows
    count: lsq.load_full_cycles
    scale: bound
    given: [lsq.load_occupancy over lq]
  - unit: lsq
    meaning: the store queue was full for longer than its occupancy allows
    count: lsq.store_full_cycles
    scale: bound
    given: [lsq.store_occupancy over sq]
  - unit: lsq
    meaning: a full load or store queue stopped rename
    count: lsq.*_full_cycles
    scale: ratio
    also: {commit: null}
    versus: reference
  - unit: lsq
    meaning: ready loads and stores found no free port
    count: execute.busy_events.memory
    scale: ratio
    parameters: [mem_ports, width]
    also: {issue: null}

  - unit: memory
    meaning: L1 data cache misses
    count: l1d.misses
    scale: ratio
    parameters: [l1d_kib, l1d_ways]
  - unit: memory
    meaning: L1 misses took longer than the L2's latency and its own misses explain
    count: l1d.mshr_occupancy + l1i.mshr_occupancy
    given:
      - l2.accesses
      - l2.accesses times l2_latency
      - l2.mshr_occupancy
      - l2.mshr_wait_cycles
      - l2.pending_hits
      - prefetch.issued

  - unit: commit
    meaning: commit was blocked though the oldest instruction was finished
    count: commit.blocked_cycles
    given: [commit.head_wait_cycles.*, rob.squash_cycles, branch.mispredicts]
    also: {rob: null}
