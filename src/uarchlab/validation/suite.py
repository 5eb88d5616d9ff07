"""Run the checks as Great Expectations suites, and write Data Docs."""

import html
from pathlib import Path

import great_expectations as gx
import numpy as np
from great_expectations.data_context import AbstractDataContext
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)

from uarchlab.traces.dataset import Dataset
from uarchlab.validation.checks import Check, Failure, Summary
from uarchlab.validation.data_docs import write_data_docs
from uarchlab.validation.design_checks import summarise_designs
from uarchlab.validation.report import ValidationReport
from uarchlab.validation.trace_checks import Limits, summarise_traces


def validate_dataset(
    dataset: Dataset, limits: Limits, data_docs: Path | None = None, name: str = "the dataset"
) -> ValidationReport:
    """Check `dataset`. Data Docs go to the folder `data_docs`, whether it passes or not, and call it `name`."""
    summaries = [summarise_traces(dataset, limits), summarise_designs(dataset)]
    return ValidationReport(
        designs=len(summaries[-1].keys),
        workloads=len(dataset.workloads),
        windows=len(dataset.counters),
        expectations=sum(len(summary.checks) for summary in summaries),
        failures=run_suites(summaries, data_docs, name),
    )


def run_suites(summaries: list[Summary], data_docs: Path | None, dataset: str) -> list[Failure]:
    """One suite for each summary."""
    context = gx.get_context(
        project_config=DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            analytics_enabled=False,
            progress_bars=ProgressBarsConfig(globally=False),
        ),
        mode="ephemeral",
    )
    failures = [failure for summary in summaries for failure in _run_suite(context, summary, dataset)]
    if data_docs:
        write_data_docs(context, summaries, dataset, data_docs)
    return failures


def _run_suite(context: AbstractDataContext, summary: Summary, dataset: str) -> list[Failure]:
    # Great Expectations lets NaN pass a range check, and infinity is out of every range.
    frame = summary.keys.assign(**{check.name: np.nan_to_num(check.values, nan=np.inf) for check in summary.checks})
    # Data Docs put the cells of their tables into the page as they are.
    frame[list(summary.keys)] = summary.keys.map(html.escape)
    expectations = [
        gx.expectations.ExpectColumnValuesToBeBetween(
            column=check.name,
            min_value=check.low,
            max_value=check.high,
            description=_description(check, summary, dataset),
        )
        for check in summary.checks
    ]
    asset = context.data_sources.add_pandas(summary.name).add_dataframe_asset(summary.name)
    definition = gx.ValidationDefinition(
        name=summary.name,
        data=asset.add_batch_definition_whole_dataframe(summary.name),
        suite=context.suites.add(gx.ExpectationSuite(summary.name, expectations)),
    )
    outcome = context.validation_definitions.add(definition).run(
        batch_parameters={"dataframe": frame},
        result_format={"result_format": "COMPLETE", "unexpected_index_column_names": list(summary.keys)},
    )
    failed = {result.expectation.configuration.kwargs["column"] for result in outcome.results if not result.success}
    # A result lists only its first unexpected rows, and the report names them all.
    return [failure for check in summary.checks if check.name in failed for failure in summary.failures(check)]


def _description(check: Check, summary: Summary, dataset: str) -> str:
    counted = f" Counted for each: {check.counted}." if check.counted else ""
    text = f"{check.rule}. Checked on the {len(summary.keys):,} {summary.subjects} of {dataset}.{counted}"
    # A description is put into the page as it is, after its $names are filled in.
    return html.escape(text, quote=False).replace("$", "&#36;")
