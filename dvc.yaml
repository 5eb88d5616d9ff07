# Each stage is a function in src/uarchlab/workflows/stages.py. It depends on its data, its parameters and the sources
# of its own subject, so an edit to plumbing (support/, cli/, tracking/) reruns nothing.
vars:
  # The project's own environment, on the sources at hand: an experiment's copy has no .venv.
  # Stages spread their work over the cores themselves, so more threads in OpenBLAS would only wait for each other.
  - stage: PATH="$DVC_ROOT/.venv/bin:$PATH" PYTHONPATH=src:simulators OPENBLAS_NUM_THREADS=1 python -m uarchlab stage

stages:
  # Datasets from the built-in simulator.
  compile:
    cmd: ${stage} compile
    params: [programs]
    deps:
      - data/external/programs
      - src/uarchlab/traces/simulated
      - simulators/uarchsim/programs
      - simulators/uarchsim/toolchain
    outs: [data/simulated/programs]

  trace:
    cmd: ${stage} trace
    params: [programs, simpoints]
    deps: [data/external/programs, data/simulated/programs, src/uarchlab/traces/simulated, simulators/uarchsim/tracing]
    outs: [data/simulated/workloads]

  simulate:
    foreach: ${studies}
    do:
      cmd: ${stage} simulate ${key}
      params: ["studies.${key}"]
      deps: [data/simulated/workloads, src/uarchlab/traces/simulated, simulators/uarchsim]
      outs: ["data/simulated/${key}"]

  # Localization: every method on every dataset.
  import:
    foreach: ${datasets}
    do:
      cmd: ${stage} import ${key}
      params: [datasets, holdout]
      deps: ["${item.source}", src/uarchlab/traces]
      outs: ["data/raw/${key}"]

  validate:
    foreach: ${datasets}
    do:
      cmd: ${stage} validate ${key}
      params: [validation]
      deps: ["data/raw/${key}", src/uarchlab/validation]
      outs: ["data/processed/${key}/validation.json"]

  select:
    foreach: ${datasets}
    do:
      cmd: ${stage} select ${key}
      params: [holdout, selection]
      deps: ["data/raw/${key}", "data/processed/${key}/validation.json", src/uarchlab/localize]
      outs: ["data/processed/${key}/selected_counters.json"]

  # Trains the method, and scores it on the validation and the test architectures.
  evaluate: &evaluate
    matrix: {dataset: "${datasets}", method: "${methods}"}
    cmd: ${stage} train_and_evaluate ${item.dataset} ${item.method}
    params: [seed, holdout, "methods.${item.method}"]
    deps: ["data/raw/${item.dataset}", "data/processed/${item.dataset}/selected_counters.json", src/uarchlab/localize]
    outs:
      - models/${item.dataset}/${item.method}
      - results/${item.dataset}/${item.method}/report
      - results/${item.dataset}/${item.method}/holdout.json
      - results/${item.dataset}/${item.method}/training_cost.json
      - results/${item.dataset}/${item.method}/answer_cost.json
      - results/${item.dataset}/${item.method}/diagnostics.json
    metrics:
      - metrics/${item.dataset}/${item.method}.json: {cache: false}
    plots:
      - results/${item.dataset}/${item.method}/top_k.csv:
          {x: k, y: accuracy, title: "${item.method} on ${item.dataset}"}
      - results/${item.dataset}/${item.method}/predictions.csv:
          {template: confusion, x: predicted, y: unit, title: "${item.method} on ${item.dataset}"}

  evaluate_ensemble:
    <<: *evaluate
    matrix: {dataset: "${datasets}", method: "${ensembles}"}
    cmd: ${stage} combine_and_evaluate ${item.dataset} ${item.method} cbc p2bc
    params: [holdout]
    deps:
      - data/raw/${item.dataset}
      - models/${item.dataset}/cbc
      - models/${item.dataset}/p2bc
      - results/${item.dataset}/cbc/training_cost.json
      - results/${item.dataset}/p2bc/training_cost.json
      - src/uarchlab/localize

  # The paper's experiments: top-k curves, impacts, fewer workloads, bug-free designs and costs.
  compare:
    foreach: ${datasets}
    do:
      cmd: ${stage} compare ${key}
      params: [methods, ensembles]
      deps: ["results/${key}", src/uarchlab/reports]
      outs: ["experiments/${key}"]

  # The model behind `compare`: one scorer for all labelled pairs, cross-validated.
  general:
    cmd: ${stage} general
    params: [general]
    deps: [data/external, data/simulated, src/uarchlab/localize, src/uarchlab/validation]
    outs: [models/general, results/general]
    metrics:
      - metrics/general.json: {cache: false}

  # Co-design. The ground truth is every binary of a flag search, on all 288,000 designs of the embedded core.
  codesign_simulate:
    cmd: ${stage} codesign_simulate
    params: [codesign.simulate]
    deps: [src/uarchlab/codesign/tuning, simulators/uarchsim]
    outs: [data/codesign/builtin]

  codesign_validate:
    cmd: ${stage} codesign_validate
    deps: [data/codesign/builtin, src/uarchlab/codesign/tables, src/uarchlab/validation]
    outs: [data/codesign/validation.json]

  codesign_train:
    cmd: ${stage} codesign_train
    params: [codesign.train]
    deps:
      - data/codesign/builtin
      - data/codesign/validation.json
      - src/uarchlab/codesign/predictors
      - src/uarchlab/codesign/tables
      - src/uarchlab/codesign/gaussian_process.py
      - src/uarchlab/codesign/metrics.py
    outs: [data/codesign/predictors]

  # The paper's studies. Each is a folder with a table, a plot and its headline figures.
  codesign_spaces:
    cmd: ${stage} codesign_spaces
    deps: &study
      - data/codesign/builtin
      - data/codesign/validation.json
      - src/uarchlab/codesign
      - src/uarchlab/reports/codesign
    outs: [studies/spaces]

  codesign_accuracy:
    cmd: ${stage} codesign_accuracy
    params: [codesign.accuracy]
    deps: *study
    outs: [studies/accuracy]

  codesign_search:
    cmd: ${stage} codesign_search
    params: [codesign.search]
    deps: [data/codesign/builtin, studies/accuracy/best_design, src/uarchlab/codesign, src/uarchlab/reports/codesign]
    outs: [studies/search]

  register:
    cmd: ${stage} register
    always_changed: true
    deps: [results, experiments, data/codesign/predictors, studies]
