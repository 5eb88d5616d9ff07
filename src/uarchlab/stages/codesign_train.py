"""Fit the predictors that are registered, and score them on validation architectures that no plan can pick."""

from pydantic import Field

from uarchlab.codesign.model import Predictor, set_aside, validate_predictor
from uarchlab.codesign.planning import plan_program
from uarchlab.codesign.program_runs import split_programs
from uarchlab.codesign.table import read_run_table
from uarchlab.stages.codesign_common import PREDICTORS, TABLE, VALIDATION_FILE, codesign_section
from uarchlab.stages.common import run_stage
from uarchlab.support.outputs import replacing, write_json
from uarchlab.support.settings import Settings


class TrainSettings(Settings):
    methods: list[str] = Field(min_length=1)
    tuned: int
    seed: int = Field(ge=0)


def main() -> None:
    settings = codesign_section("train", TrainSettings)
    programs = split_programs(read_run_table(TABLE))
    aside = set_aside(programs[0].architectures)
    candidates = [runs.without(aside) for runs in programs]
    training = [runs.tuned_on(plan_program(runs, settings.tuned, seed=settings.seed)) for runs in candidates]
    with replacing(PREDICTORS, "predictors") as draft:
        for method in settings.methods:
            predictor = Predictor.fit(training, method, settings.seed)
            predictor.save(draft / method / "predictor")
            validation = validate_predictor(predictor, [runs.only(aside) for runs in programs])
            write_json(draft / method / VALIDATION_FILE, validation.model_dump())


if __name__ == "__main__":
    run_stage(main)
