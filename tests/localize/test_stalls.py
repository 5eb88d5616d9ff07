"""Our own method, on a toy pipeline whose counters obey known laws."""

import html.parser
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from samples import GEM5_SET, save_tables

import uarchlab
from uarchlab.errors import InputError
from uarchlab.jobs.load import Model
from uarchlab.localize.evaluation import evaluate_on
from uarchlab.localize.selection import Selection
from uarchlab.localize.stalls import descriptions
from uarchlab.localize.stalls.descriptions import Description, built_in_description, matching
from uarchlab.localize.stalls.signatures import SignatureFit
from uarchlab.localize.stalls.statistics import quantile
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.dataset.storage import read_dataset, write_dataset
from uarchsim.bugs import CORE_BUG_TYPES, MEMORY_BUG_TYPES
from uarchsim.simulation import COUNTER_NAMES

WORKLOADS = {"crc": 0.6, "fft": 1.0, "sort": 1.7, "zip": 1.3}
DESCRIPTION = {
    "exact": True,
    "pipeline": ["front", "back"],
    "signals": [
        {"unit": "front", "meaning": "blocked alone", "count": "front.blocked", "given": ["back.blocked"]},
        {"unit": "back", "meaning": "blocked with room", "count": "back.blocked", "given": ["*.full"]},
        {"unit": "queue", "meaning": "<b>full</b>", "count": "queue.full", "scale": "ratio", "parameters": ["entries"]},
        {"unit": "cache", "meaning": "misses", "count": "cache.misses", "scale": "ratio"},
    ],
}


def design(name, entries=64, bug=None, strength=1.0):
    """A full queue blocks the back, which blocks the front. A stage's own stall strikes in window 2 of 5."""
    traces = []
    for workload, load in WORKLOADS.items():
        own = {unit: 4000 * strength * (bug == unit) * (np.arange(5) == 2) for unit in ("front", "back")}
        full = np.full(5, 40_000 * load / (entries / (1 + strength * (bug == "queue"))))
        misses = np.full(5, 100 * load * (1 + strength * (bug == "cache")))
        back = full + own["back"]
        counts = {"front.blocked": back + own["front"], "back.blocked": back, "queue.full": full}
        counts |= {"cache.misses": misses, "loads": 2000 * load, "stores": 900 * load, "branches": 1500 / load}
        counts["cycles"] = 6000 * load + counts["front.blocked"] + 3 * misses
        table = pd.DataFrame(counts).round().assign(instructions=10_000, window=range(5))
        traces.append(table.assign(design=name, workload=workload))
    return pd.concat(traces)


def run(**settings):
    return Dataset.build(design("run", **settings))


@pytest.fixture(scope="module")
def study():
    """No training design has a bug in the front."""
    sizes = {"a": 32, "b": 40, "c": 48, "d": 56, "e": 72, "f": 80, "g": 96, "new": 64}
    traces, labels = [], []
    for architecture, entries in sizes.items():
        split = "test" if architecture == "new" else "train"
        units = ["back", "queue", "cache"] + ["front"] * (split == "test")
        for unit, strength in [("none", 0), *((unit, strength) for unit in units for strength in (0.7, 1.4))]:
            name = f"{architecture}-{unit}-{strength}"
            traces.append(design(name, entries, unit, strength))
            labels.append((name, architecture, split, unit, None if unit == "none" else f"{unit}.slow"))
    designs = pd.DataFrame(labels, columns=["design", "architecture", "split", "unit", "bug_type"])
    architectures = pd.DataFrame({"architecture": list(sizes), "entries": sizes.values(), "note": list(sizes)})
    return Dataset.build(pd.concat(traces), designs, architectures)


def fit(training, **settings):
    return Model.fit(training, Selection({}), "stalls", settings, 0)


@pytest.fixture(scope="module")
def model(study):
    return fit(study.split("train"), description=DESCRIPTION)


def outcome(answers):
    (answer,) = answers
    return answer.verdict, answer.ranking[0].unit


def test_a_unit_without_training_bugs_is_found_with_its_evidence(model):
    (answer,) = model.locate(run(bug="front"), architecture={"entries": 64})
    assert outcome([answer]) == ("bug", "front")
    assert sum(suspect.score for suspect in answer.ranking) == pytest.approx(1, abs=1e-4)
    (sign,) = answer.ranking[0].evidence
    assert (sign.meaning, sign.counters) == ("blocked alone", ["front.blocked"])
    for place in sign.workloads:
        # 4,000 cycles in 50,000 instructions.
        assert place.observed - place.expected == pytest.approx(80, abs=1)
        assert place.windows == [2]


def test_a_stall_is_blamed_on_the_stage_where_it_starts(model):
    assert outcome(model.locate(run(bug="back"))) == ("bug", "back")


def test_a_small_queue_is_a_bug_only_if_a_large_one_was_intended(model):
    small = run(entries=36)
    assert model.locate(small, architecture={"entries": 36})[0].verdict == "no-bug"
    assert outcome(model.locate(small, architecture={"Entries": 90})) == ("bug", "queue")
    assert model.locate(small)[0].missing_parameters == ["entries"]


def test_with_two_bugs_both_units_come_first(model):
    windows = design("run", bug="cache")
    windows[["front.blocked", "cycles"]] += 800
    (answer,) = model.locate(Dataset.build(windows), architecture={"entries": 64})
    assert {suspect.unit for suspect in answer.ranking[:2]} == {"front", "cache"}


def test_without_a_description_labels_alone_serve(study):
    (answer,) = fit(study.split("train")).locate(run(bug="cache"))
    assert outcome([answer]) == ("bug", "cache")
    assert {suspect.unit for suspect in answer.ranking} == {"back", "queue", "cache"}
    assert answer.ranking[0].evidence[0].counters == ["cache.misses"]


@pytest.mark.parametrize(
    "kept",
    ["architecture == 'e'", "unit != 'none'", "design in ['e-cache-0.7', 'e-none-0']"],
    ids=["one architecture", "no bug-free design", "two designs"],
)
def test_little_training_data_still_gives_an_answer(study, kept):
    model = fit(study.only(study.split("train").designs.query(kept)["design"]), description=DESCRIPTION)
    assert outcome(model.locate(run(entries=72, bug="cache", strength=0.7))) == ("bug", "cache")
    assert outcome(model.locate(run(bug="cache"), run())) == ("bug", "cache")


@pytest.mark.parametrize(
    ("windows", "declared", "reason"),
    [
        (design("run", entries=8), {"entries": 8}, "entries is 8, where the training designs have 32 to 96"),
        (design("run", entries=2), None, "well outside"),
        (design("run").assign(loads=9000, stores=50), {"entries": 64}, "other code"),
        (design("run").query("window < 2 or workload != 'fft'"), {"entries": 64}, "than in training, for fft"),
    ],
)
def test_a_design_unlike_any_in_training_is_unfamiliar(model, windows, declared, reason):
    (answer,) = model.locate(Dataset.build(windows), architecture=declared)
    assert answer.verdict == "unfamiliar"
    assert reason in answer.reason


def jitter(dataset, seed, names=None):
    windows = dataset.counters.copy()
    names = names or ["cycles", *dataset.counter_names]
    factors = np.random.default_rng(seed).lognormal(0, 0.03, (len(WORKLOADS), len(names)))
    windows[names] *= factors.repeat(5, axis=0)
    return Dataset.build(windows)


def test_a_reference_shows_a_bug_that_costs_a_tenth_of_a_percent(model):
    weak = run(bug="front", strength=0.01)
    assert 0.001 < weak.counters["cycles"].sum() / run().counters["cycles"].sum() - 1 < 0.0011
    assert outcome(model.locate(weak, run())) == ("bug", "front")
    assert model.locate(run(), run())[0].verdict == model.locate(run(), weak)[0].verdict == "no-bug"


@pytest.mark.parametrize("exact", [True, False])
def test_noise_is_no_regression_and_hides_no_plain_one(study, exact):
    model = fit(study.split("train"), description=DESCRIPTION | {"exact": exact})
    for seed in range(8):
        reference = jitter(run(), seed)
        assert model.locate(jitter(run(), 100 + seed), reference)[0].verdict == "no-bug"
        assert model.locate(jitter(run(), seed, ["cycles"]), run())[0].verdict == "no-bug"
        assert outcome(model.locate(jitter(run(bug="front", strength=2), 100 + seed), reference)) == ("bug", "front")


def test_neither_noise_on_gem5s_timing_counts_nor_an_absent_stat_is_a_bug():
    data = read_dataset(GEM5_SET).split("train")
    data = replace(data, counters=data.counters.groupby(["design", "workload"], as_index=False).sum().assign(window=0))
    data = data.only(data.designs.query("variation != 'a'")["design"])
    model, healthy = fit(data), data.only(["skylake-like_bug-free"])
    timing = [name for name in healthy.counters if "ommit" not in name and "." in name] + ["cycles"]
    for seed in range(4):
        windows = healthy.counters.astype(dict.fromkeys(timing, float))
        windows[timing] *= np.random.default_rng(seed).lognormal(0, 0.02, (len(windows), len(timing)))
        noisy = replace(healthy, counters=windows)
        assert model.locate(noisy)[0].verdict == model.locate(noisy, healthy)[0].verdict == "no-bug"
    older = Dataset.build(healthy.counters.drop(columns="system.cpu.rob.reads"), healthy.designs, healthy.architectures)
    assert model.locate(older)[0].verdict == "no-bug"


def test_a_source_is_taken_as_exact_once_some_bug_leaves_a_trace_untouched(study):
    training, weak = study.split("train"), run(bug="cache", strength=0.2)
    assert fit(training).locate(weak, run())[0].verdict == "no-bug"
    windows = training.counters.copy()
    untouched = windows["workload"].eq("zip") & windows["design"].str.contains("back")
    windows.loc[untouched & windows["window"].eq(2), ["front.blocked", "back.blocked", "cycles"]] = np.nan
    assert outcome(fit(replace(training, counters=windows.ffill())).locate(weak, run())) == ("bug", "cache")


def test_a_trace_that_was_cut_short_neither_raises_an_alarm_nor_hides_a_bug(model):
    def phased(bug=None, windows=5):
        table = design("run", bug=bug).query("window < @windows or workload != 'fft'")
        return Dataset.build(table.assign(cycles=table["cycles"] + 20_000 * (table["window"] == 0)))

    (answer,) = model.locate(phased(windows=2), phased())
    assert (answer.verdict, answer.reason.endswith("for fft")) == ("unfamiliar", True)
    assert model.locate(phased(windows=4), phased())[0].verdict == "no-bug"
    assert outcome(model.locate(phased("back"), phased(windows=2))) == ("bug", "back")


def test_a_null_cell_does_not_unbalance_an_account(model):
    windows = design("run").reset_index(drop=True)
    windows.loc[windows["window"] == 0, ["front.blocked", "back.blocked", "queue.full"]] = [1500, 1500, 1500]
    whole = model.locate(Dataset.build(windows))[0].verdict
    windows.loc[windows["window"] == 0, "back.blocked"] = np.nan
    (answer,) = model.locate(Dataset.build(windows))
    assert answer.verdict == whole
    assert not [sign for one in answer.ranking for sign in one.evidence if sign.meaning.startswith("blocked")]


def test_a_changed_model_file_is_refused(model):
    model.save(Path("model"))
    path = Path("model/stalls.json")
    path.write_text(path.read_text().replace('"front",', "", 1))
    with pytest.raises(InputError, match="the model is damaged"):
        Model.load(Path("model"))


def test_only_workloads_that_the_reference_has_are_compared(model):
    reference = Dataset.build(design("run").query("workload != 'zip'").replace({"workload": {"fft": "FFT"}}))
    (answer,) = model.locate(run(bug="back"), reference)
    assert (*outcome([answer]), answer.missing_workloads) == ("bug", "back", ["zip"])
    with pytest.raises(InputError, match="in common"):
        model.locate(Dataset.build(design("run").query("workload == 'zip'")), reference)


def test_a_reference_in_the_designs_table_is_used_by_locate_and_kept_apart_by_evaluate(model, study):
    testing = study.split("test")
    referred = replace(testing, designs=testing.designs.assign(reference="new-none-0"))
    answer = next(answer for answer in model.locate(referred) if answer.design == "new-back-0.7")
    assert [answer] == model.locate(testing.only([answer.design]), testing.only(["new-none-0"]))
    evaluation = evaluate_on(model, referred)
    pd.testing.assert_frame_equal(evaluation.cases, evaluate_on(model, testing).cases)
    assert (len(evaluation.cases), len(evaluation.regression.cases)) == (9, 8)
    assert evaluation.regression.verdicts["detected"] == 8


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_command_from_a_description_to_a_page_and_an_exit_status(command, study):
    write_dataset(study, Path("data"))
    Path("counters.yaml").write_text(yaml.safe_dump(DESCRIPTION))
    Path("core.yaml").write_text("entries: 64\n")
    save_tables(run(), Path("good"))
    save_tables(Dataset.build(design("<script>x</script>", bug="queue")), Path("bad"))
    assert command("train", "data", "-o", "model", "--description", "counters.yaml", "--json").lines[0]["signals"] == 4

    assert command("locate", "model", "good", "--architecture", "core.yaml", "--fail-on-bug").status == 0
    assert command("locate", "model", "bad", "--architecture", "core.yaml").status == 0
    finished = command("locate", "model", "bad", "--reference", "good", "--fail-on-bug", "--html", "answer.html")
    assert finished.status == 1
    assert "sort: 212 against 106 expected" in finished.out

    page = Page("answer.html")
    assert "<script>x</script>" in page.text
    assert "<b>full</b>" in page.text
    assert not [tag for tag, attributes in page.tags if tag in ("script", "link") or "src" in attributes]
    assert [attributes.get("class") for _, attributes in page.tags].count("unit suspect") == 1
    assert ("polyline", "reference") in [(tag, attributes.get("class")) for tag, attributes in page.tags]

    Path("odd.yaml").write_text("entries: many\n")
    Path("other.yaml").write_text("width: 4\n")
    for arguments, cause in [
        ("--reference data", "must be one design"),
        ("--architecture odd.yaml", "entries must be a number"),
        ("--architecture other.yaml", "declares none of the model's parameters"),
        ("--html core.yaml", "would be lost"),
    ]:
        finished = command("locate", "model", "bad", *arguments.split())
        assert (finished.status, finished.out) == (2, "")
        assert cause in finished.err


def test_a_method_that_cannot_use_a_reference_says_so(model_folder, dataset):
    with pytest.raises(InputError, match="cbc reads no reference"):
        uarchlab.load_model(model_folder).locate(dataset, dataset.only(["new-0_bug-free"]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("signals: [", "is not YAML"),
        ("signals: [{unit: front, count: x}]", "meaning: Field required"),
        ("signals: [{unit: front, meaning: m, count: frnt.blocked}]", "no counter matches frnt.blocked"),
        ("signals: [{unit: back, meaning: m, count: loads + lods}]", "no counter matches lods"),
        ("signals: [{unit: back, meaning: m, count: loads, also: {cash: null}}]", "names cash"),
        ("", "expected keys"),
        ("signals: [{unit: frnt, meaning: m, count: front.blocked}]", "names none of the labelled units"),
    ],
)
def test_a_description_that_cannot_apply_is_refused(study, text, cause):
    Path("counters.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        fit(study, description=Description.read(Path("counters.yaml")))


def test_the_built_in_descriptions_fit_their_sources():
    gem5 = read_dataset(GEM5_SET)
    sources = {
        "gem5": (["cycles", *gem5.counter_names], set(gem5.designs["unit"]) - {"none"}),
        "core": (COUNTER_NAMES, {kind.unit for kind in CORE_BUG_TYPES}),
        "memory": (COUNTER_NAMES, {kind.unit for kind in MEMORY_BUG_TYPES}),
    }
    for name, (counters, units) in sources.items():
        description = built_in_description(counters, units)
        assert description == Description.read(Path(descriptions.__file__).with_name(f"{name}.yaml"))
        assert description.usable(counters) == description.signals
        assert {unit for signal in description.signals for unit in (signal.unit, *signal.also)} == units


def test_a_pattern_matches_whole_dotted_parts_in_any_case():
    names = ["cycles", "cpu.fetch.cycles", "cpu.prefetch.cycles", "cpu.Fetch.idleCycles", "L1-dcache-loads"]
    assert matching("cycles", names) == [0]
    assert matching("fetch.*cycles + l1-dcache-loads", names) == [1, 3, 4]


def test_leaving_designs_out_of_the_signatures_equals_fitting_without_them():
    random = np.random.default_rng(0)
    features, types, used = random.normal(size=(30, 3, 4)), random.random((30, 2)), np.arange(30) % 3 > 0
    table = ((features - features.mean(0)) / (features.std(0) + 1e-3)).reshape(30, -1)
    gram = table @ table.T / (table**2).sum(1).mean() + 1
    plain = gram[~used][:, used] @ np.linalg.solve(gram[used][:, used] + 0.2 * np.eye(20), types[used])
    np.testing.assert_allclose(SignatureFit(features, types).match_after_fitting(used, ~used), plain, atol=1e-7)


@given(arrays(float, st.tuples(st.integers(1, 6), st.just(3)), elements=st.sampled_from([np.nan, -2, 0, 1, 7.5])))
def test_quantiles_agree_with_pandas(values):
    np.testing.assert_allclose(quantile(values, 0.8), pd.DataFrame(values).quantile(0.8), atol=1e-12)
