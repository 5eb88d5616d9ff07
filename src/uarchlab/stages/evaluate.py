"""Score one model on the validation architectures, for promotion, and on the test designs, for the record."""

from pathlib import Path

from uarchlab.localize.cost import model_size
from uarchlab.localize.evaluation.accuracy import evaluate_on, score_holdout
from uarchlab.localize.evaluation.answer_cost import answer_cost
from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.reports.evaluation_files import headline, write_evaluation
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.stages.common import model_folder, results_folder, run_stage, section, traces_folder
from uarchlab.support.outputs import write_json
from uarchlab.traces.storage import read_dataset
from uarchlab.tracking.model_folder import read_model


def main(dataset: str, method: str) -> None:
    data = read_dataset(traces_folder(dataset))
    localizer = read_model(model_folder(dataset, method))
    holdout = score_holdout(localizer, hold_out(data, section("holdout", HoldoutSettings))[1])
    evaluation = evaluate_on(localizer, data.split("test"))

    results = results_folder(dataset, method)
    write_evaluation(evaluation, f"{method} on {dataset}", results / "report")
    write_json(results / "holdout.json", holdout.model_dump())
    metrics = {"validation_score": holdout.score, **headline(evaluation), "diagnostics": localizer.card.diagnostics}
    write_json(Path("metrics", dataset, f"{method}.json"), metrics)
    write_json(results / "diagnostics.json", localizer.card.diagnostics)
    write_json(results / "answer_cost.json", answer_cost(localizer, data) | model_size(model_folder(dataset, method)))
    write_csv(evaluation.overall.drop_duplicates("k"), results / "top_k.csv")
    write_csv(evaluation.bugs[["unit", "predicted"]], results / "predictions.csv")


if __name__ == "__main__":
    run_stage(main)
