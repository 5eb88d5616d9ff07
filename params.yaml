# Every method is trained on every dataset. Try a change with `dvc exp run -S methods.cbc.trees=50`.
# These sizes keep a cold run on two cores under 10 minutes.
seed: 0

# A source is a dataset folder, or raw runs with a designs.csv beside them.
# `layout`, `dumps` and `skip_empty` may stand beside it, as in `uarchlab import`.
datasets:
  gem5: {source: data/external/gem5-o3}
  core: {source: data/simulated/core}
  memory: {source: data/simulated/memory}

# A method is a file in src/uarchlab/localize/methods. The networks are smaller than the paper's, which are
# `filters: [100, 100], dense: [300, 100, 50]`.
methods:
  random: {}
  prior: {}
  cbc: {trees: 100, depth: 6, learning_rate: 0.3, bins: 64, counter_share: 1.0}
  cbc-cnn: {filters: [16, 16], dense: [32, 16], steps: 8, epochs: 30, learning_rate: 0.005}
  p2bc:
    ipc: {trees: 250, depth: 2, folds: 5}
    networks: {filters: [32, 32], dense: [64, 32], epochs: 3, learning_rate: 0.005, smoothing: 0.2}
    copies: 20
  stalls: {}

# The ensemble of cbc and p2bc; write [] to go without.
ensembles: [ensemble]

validation:
  lowest_ipc: 0.005
  highest_ipc: 12
  rising_share: 0.75

# Training architectures that no model is fitted on. They decide promotion.
holdout:
  validation_share: 0.2

selection:
  alpha: 0.7
  beta: 0.95

# The labelled pairs that the general model is fitted on. Cross-validation leaves a family out together.
general:
  datasets:
    gem5-x86: {source: data/external/gem5-x86, family: x86}
    gem5-riscv: {source: data/external/gem5-o3}
    champsim: {source: data/external/champsim, family: champsim}
    champsim-injected: {source: data/external/champsim-injected, family: champsim}
    core: {source: data/simulated/core, family: built-in, most_per_kind: 12}
    memory: {source: data/simulated/memory, family: built-in, most_per_kind: 12, unit: memory}

# The built-in simulator: its programs, the workloads taken from each, and the studies run on them.
programs:
  built_in: null  # all, or a list of names
  own: {}
simpoints: {interval: 200000, warm_up: 200000, clusters: 2, keep: 1, seed: 0}
studies:
  core: {window_cycles: 20000, architectures: null}
  memory: {window_cycles: 20000, architectures: null}

codesign:
  # The ground truth: each setting of each program is compiled and run whole. The paper has 1,000 settings.
  simulate:
    programs: [adpcm, aes, connect4, corners, engine, routing, spelling, viterbi]
    flags: clang
    settings: 36
    architectures: 200
    seed: 0
  # The predictors that are registered. The methods are listed in docs/codesign.md.
  train: {methods: [constant, svm, gp], tuned: 20, seed: 0}
  # Each seed has its own sample of designs. `sizes` are further numbers of tuned architectures.
  accuracy: {tuned: 20, sizes: [5, 10, 40], seeds: 2}
  # The search of all designs gets this share of the simulations that the paper's method takes.
  search: {share: 0.25, seeds: 2}

# `make paper` runs the pipeline in profiles/paper, with these values in place of those above. See docs/scale.md.
profiles:
  paper:
    datasets: {core: {source: data/simulated/core}}
    general.datasets: {core: {source: data/simulated/core, most_per_kind: 12}, gem5-x86: {source: data/external/gem5-x86}}
    simpoints: {interval: 25000, warm_up: 50000, clusters: 8, keep: 8, total: 190, seed: 0}
    studies: {core: {window_cycles: 12000, architectures: null}}
    methods.cbc.trees: 50
    methods.cbc-cnn.steps: 4
    methods.p2bc.ipc.trees: 100
    codesign.simulate: {programs: null, small_inputs: true, flags: clang, settings: 1000, architectures: 200, seed: 0}
    codesign.accuracy.seeds: 1
    codesign.search: {share: 0.16, seeds: 1}
