# DVC does not follow imports, so each stage lists its source files; a test checks the lists.
vars:
  # The project's own environment, on the sources at hand: an experiment's copy has no .venv.
  - stage: PATH="$DVC_ROOT/.venv/bin:$PATH" PYTHONPATH=src:simulators python -m uarchlab.stages

stages:
  compile:
    cmd: ${stage}.compile
    params:
      - programs
    deps:
      - data/external/programs
      - src/uarchlab/stages/compile.py
      - src/uarchlab/support
      - src/uarchlab/simulation/programs.py
      - simulators/uarchsim/programs
      - simulators/uarchsim/toolchain
    outs:
      - data/simulated/programs

  trace:
    cmd: ${stage}.trace
    params:
      - programs
      - simpoints
    deps:
      - data/external/programs
      - data/simulated/programs
      - src/uarchlab/stages/trace.py
      - src/uarchlab/support
      - src/uarchlab/simulation/programs.py
      - src/uarchlab/simulation/workloads.py
      - simulators/uarchsim/tracing
    outs:
      - data/simulated/workloads

  simulate:
    foreach: ${studies}
    do:
      cmd: ${stage}.simulate ${key}
      params:
        - studies.${key}
      deps:
        - data/simulated/workloads
        - src/uarchlab/stages/simulate.py
        - src/uarchlab/support
        - src/uarchlab/simulation/study.py
        - src/uarchlab/simulation/tables.py
        - src/uarchlab/traces
        - simulators/uarchsim/architectures
        - simulators/uarchsim/bugs
        - simulators/uarchsim/memory
        - simulators/uarchsim/outoforder
        - simulators/uarchsim/counters.py
        - simulators/uarchsim/kernels.py
        - simulators/uarchsim/records.py
        - simulators/uarchsim/simulation.py
        - simulators/uarchsim/studies.py
        - simulators/uarchsim/tracing/storage.py
        - simulators/uarchsim/tracing/trace.py
        - simulators/uarchsim/typed_yaml.py
      outs:
        - data/simulated/${key}

  import:
    foreach: ${datasets}
    do:
      cmd: ${stage}.import_traces ${key}
      deps:
        - ${item.source}
        - src/uarchlab/stages/import_traces.py
        - src/uarchlab/support
        - src/uarchlab/traces
      outs:
        - data/raw/${key}

  validate:
    foreach: ${datasets}
    do:
      cmd: ${stage}.validate ${key}
      params:
        - validation
      deps:
        - data/raw/${key}
        - src/uarchlab/stages/validate.py
        - src/uarchlab/support
        - src/uarchlab/traces
        - src/uarchlab/workflows/validate.py
        - src/uarchlab/validation
      outs:
        - data/processed/${key}/validation.json

  select:
    foreach: ${datasets}
    do:
      cmd: ${stage}.select ${key}
      params:
        - holdout
        - selection
      deps:
        - data/raw/${key}
        - data/processed/${key}/validation.json
        - src/uarchlab/stages/select.py
        - src/uarchlab/support
        - src/uarchlab/traces
        - src/uarchlab/localize/holdout.py
        - src/uarchlab/localize/selection.py
      outs:
        - data/processed/${key}/selected_counters.json

  # Lets an edit retrain only the methods that import the edited file.
  method_sources:
    foreach: ${methods}
    do: &method_sources
      cmd: ${stage}.method_sources ${key}
      deps:
        - src/uarchlab/stages/method_sources.py
        - src/uarchlab/support
        - src/uarchlab/support/imports.py
        - src/uarchlab/localize
      outs:
        - data/processed/method_sources/${key}.json

  ensemble_sources:
    foreach: ${ensembles}
    do:
      <<: *method_sources
      cmd: ${stage}.method_sources ${item} cbc p2bc
      outs:
        - data/processed/method_sources/${item}.json

  train:
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: ${stage}.train ${item.dataset} ${item.method}
    params:
      - seed
      - holdout
      - methods.${item.method}
    deps:
      - data/raw/${item.dataset}
      - data/processed/${item.dataset}/selected_counters.json
      - data/processed/method_sources/${item.method}.json
      - src/uarchlab/stages/train.py
      - src/uarchlab/support
      - src/uarchlab/traces
      - src/uarchlab/localize/card.py
      - src/uarchlab/localize/cost.py
      - src/uarchlab/localize/findings.py
      - src/uarchlab/localize/holdout.py
      - src/uarchlab/localize/method.py
      - src/uarchlab/localize/method_files.py
      - src/uarchlab/localize/model.py
      - src/uarchlab/localize/selection.py
      - src/uarchlab/tracking/model_folder.py
      - src/uarchlab/tracking/packaging.py
    outs: &model
      - models/${item.dataset}/${item.method}
      - results/${item.dataset}/${item.method}/training_cost.json

  combine:
    matrix:
      dataset: ${datasets}
      method: ${ensembles}
    cmd: ${stage}.combine ${item.dataset} ${item.method} cbc p2bc
    deps:
      - models/${item.dataset}/cbc
      - models/${item.dataset}/p2bc
      - results/${item.dataset}/cbc/training_cost.json
      - results/${item.dataset}/p2bc/training_cost.json
      - data/processed/method_sources/${item.method}.json
      - src/uarchlab/stages/combine.py
      - src/uarchlab/localize/card.py
      - src/uarchlab/localize/combining.py
      - src/uarchlab/localize/model.py
      - src/uarchlab/tracking/model_folder.py
      - src/uarchlab/tracking/packaging.py
    outs: *model

  evaluate: &evaluate
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: ${stage}.evaluate ${item.dataset} ${item.method}
    params:
      - holdout
    deps:
      - data/raw/${item.dataset}
      - models/${item.dataset}/${item.method}
      - data/processed/method_sources/${item.method}.json
      - src/uarchlab/stages/evaluate.py
      - src/uarchlab/support
      - src/uarchlab/traces
      - src/uarchlab/localize/answers
      - src/uarchlab/localize/card.py
      - src/uarchlab/localize/cost.py
      - src/uarchlab/localize/declarations.py
      - src/uarchlab/localize/evaluation
      - src/uarchlab/localize/findings.py
      - src/uarchlab/localize/holdout.py
      - src/uarchlab/localize/method.py
      - src/uarchlab/localize/method_files.py
      - src/uarchlab/localize/model.py
      - src/uarchlab/localize/results.py
      - src/uarchlab/localize/selection.py
      - src/uarchlab/reports/evaluation_files.py
      - src/uarchlab/reports/plots.py
      - src/uarchlab/reports/spreadsheets.py
      - src/uarchlab/reports/wording.py
      - src/uarchlab/tracking/model_folder.py
    outs:
      - results/${item.dataset}/${item.method}/report
      - results/${item.dataset}/${item.method}/holdout.json
      - results/${item.dataset}/${item.method}/answer_cost.json
      - results/${item.dataset}/${item.method}/diagnostics.json
    metrics:
      - metrics/${item.dataset}/${item.method}.json:
          cache: false
    plots:
      - results/${item.dataset}/${item.method}/top_k.csv:
          x: k
          y: accuracy
          title: ${item.method} on ${item.dataset}
      - results/${item.dataset}/${item.method}/predictions.csv:
          template: confusion
          x: predicted
          y: unit
          title: ${item.method} on ${item.dataset}

  evaluate_ensemble:
    <<: *evaluate
    matrix:
      dataset: ${datasets}
      method: ${ensembles}

  # The paper's experiments: top-k curves, impacts, fewer workloads, bug-free designs and costs.
  compare:
    foreach: ${datasets}
    do:
      cmd: ${stage}.compare ${key}
      params:
        - methods
        - ensembles
      deps:
        - results/${key}
        - src/uarchlab/stages/compare.py
        - src/uarchlab/stages/outcomes.py
        - src/uarchlab/support
        - src/uarchlab/localize/results.py
        - src/uarchlab/reports/comparison.py
        - src/uarchlab/reports/plots.py
        - src/uarchlab/reports/spreadsheets.py
        - src/uarchlab/reports/wording.py
      outs:
        - experiments/${key}

  # Every binary of a flag search, on all 288,000 designs of the embedded core.
  codesign_simulate:
    cmd: ${stage}.codesign_simulate
    params:
      - codesign.simulate
    deps:
      - src/uarchlab/stages/codesign_simulate.py
      - src/uarchlab/support
      - src/uarchlab/codesign/simulators/flag_jobs.py
      - src/uarchlab/codesign/simulators/flag_search.py
      - src/uarchlab/codesign/simulators/study.py
      - src/uarchlab/simulation/programs.py
      - src/uarchlab/simulation/workloads.py
      - simulators/uarchsim/flags
      - simulators/uarchsim/inorder
      - simulators/uarchsim/kernels.py
      - simulators/uarchsim/programs
      - simulators/uarchsim/toolchain
      - simulators/uarchsim/tracing
      - simulators/uarchsim/typed_yaml.py
    outs:
      - data/codesign/builtin

  codesign_validate:
    cmd: ${stage}.codesign_validate
    deps:
      - data/codesign/builtin
      - src/uarchlab/stages/codesign_validate.py
      - src/uarchlab/codesign/checks.py
      - src/uarchlab/codesign/metrics.py
      - src/uarchlab/codesign/program_runs.py
      - src/uarchlab/codesign/table.py
      - src/uarchlab/support
      - src/uarchlab/stages/codesign_common.py
      - src/uarchlab/traces
      - src/uarchlab/validation
    outs:
      - data/codesign/validation.json

  codesign_train:
    cmd: ${stage}.codesign_train
    params:
      - codesign.train
    deps:
      - data/codesign/builtin
      - data/codesign/validation.json
      - src/uarchlab/stages/codesign_train.py
      - src/uarchlab/codesign/features.py
      - src/uarchlab/codesign/kernels.py
      - src/uarchlab/codesign/metrics.py
      - src/uarchlab/codesign/model.py
      - src/uarchlab/codesign/planning.py
      - src/uarchlab/codesign/predictors
      - src/uarchlab/codesign/program_runs.py
      - src/uarchlab/codesign/projection.py
      - src/uarchlab/codesign/stored.py
      - src/uarchlab/codesign/table.py
      - src/uarchlab/support
      - src/uarchlab/stages/codesign_common.py
      - src/uarchlab/traces
    outs:
      - data/codesign/predictors

  # The paper's studies. Each is a folder with a table, a plot and its headline figures.
  codesign_spaces:
    cmd: ${stage}.codesign_spaces
    deps:
      - data/codesign/builtin
      - data/codesign/validation.json
      - src/uarchlab/stages/codesign_spaces.py
      - src/uarchlab/codesign/metrics.py
      - src/uarchlab/codesign/program_runs.py
      - src/uarchlab/codesign/simulators/every_design.py
      - src/uarchlab/codesign/simulators/ground_truth.py
      - src/uarchlab/codesign/studies/flags.py
      - src/uarchlab/codesign/studies/spaces.py
      - src/uarchlab/codesign/studies/study.py
      - src/uarchlab/codesign/studies/truth.py
      - src/uarchlab/codesign/table.py
      - src/uarchlab/support
      - src/uarchlab/reports/spreadsheets.py
      - src/uarchlab/stages/codesign_common.py
      - src/uarchlab/traces
      - simulators/uarchsim/inorder
      - simulators/uarchsim/tracing/trace.py
    outs:
      - studies/spaces

  codesign_accuracy:
    cmd: ${stage}.codesign_accuracy
    params:
      - codesign.accuracy
    deps:
      - data/codesign/builtin
      - data/codesign/validation.json
      - src/uarchlab/stages/codesign_accuracy.py
      - src/uarchlab/codesign/completion.py
      - src/uarchlab/codesign/features.py
      - src/uarchlab/codesign/frugal.py
      - src/uarchlab/codesign/kernels.py
      - src/uarchlab/codesign/metrics.py
      - src/uarchlab/codesign/planning.py
      - src/uarchlab/codesign/predictors
      - src/uarchlab/codesign/program_runs.py
      - src/uarchlab/codesign/projection.py
      - src/uarchlab/codesign/simulators/every_design.py
      - src/uarchlab/codesign/simulators/ground_truth.py
      - src/uarchlab/codesign/stored.py
      - src/uarchlab/codesign/studies/accuracy.py
      - src/uarchlab/codesign/studies/study.py
      - src/uarchlab/codesign/studies/trials.py
      - src/uarchlab/codesign/studies/truth.py
      - src/uarchlab/codesign/table.py
      - src/uarchlab/support
      - src/uarchlab/reports/spreadsheets.py
      - src/uarchlab/stages/codesign_common.py
      - src/uarchlab/traces
      - simulators/uarchsim/inorder
      - simulators/uarchsim/tracing/trace.py
    outs:
      - studies/accuracy

  codesign_search:
    cmd: ${stage}.codesign_search
    params:
      - codesign.search
    deps:
      - data/codesign/builtin
      - studies/accuracy/best_design/table.csv
      - src/uarchlab/stages/codesign_search.py
      - src/uarchlab/codesign/features.py
      - src/uarchlab/codesign/kernels.py
      - src/uarchlab/codesign/metrics.py
      - src/uarchlab/codesign/predictors/base.py
      - src/uarchlab/codesign/program_runs.py
      - src/uarchlab/codesign/search
      - src/uarchlab/codesign/simulators/every_design.py
      - src/uarchlab/codesign/simulators/ground_truth.py
      - src/uarchlab/codesign/stored.py
      - src/uarchlab/codesign/studies/searching.py
      - src/uarchlab/codesign/studies/study.py
      - src/uarchlab/codesign/studies/truth.py
      - src/uarchlab/codesign/table.py
      - src/uarchlab/support
      - src/uarchlab/reports/spreadsheets.py
      - src/uarchlab/stages/codesign_common.py
      - src/uarchlab/traces
      - simulators/uarchsim/inorder
      - simulators/uarchsim/tracing/trace.py
    outs:
      - studies/search

  register:
    cmd: ${stage}.register
    always_changed: true
    deps:
      - results
      - experiments
      - data/codesign/predictors
      - studies
