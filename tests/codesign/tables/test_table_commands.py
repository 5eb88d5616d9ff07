from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import uarchlab
from uarchlab.codesign.tables.reading import read_run_table

PAIR = ["program", "architecture"]


def predicted(command, table, *options, metric="cycles"):
    finished = command("codesign", "predict", table, "--metric", metric, "--json", *options)
    assert finished.status == 0, finished.err
    return pd.DataFrame(finished.lines).set_index(PAIR)


def error(toy, rows):
    return (rows["predicted"] / toy.best[rows.index] - 1).abs().mean()


@pytest.mark.parametrize("name", ["", "plan", "predict", "next", "train", "validate"])
def test_help_has_an_example(command, name):
    assert f"Example: uarchlab codesign {name}" in command("codesign", *name.split(), "--help").out


def test_from_a_plan_to_predictions_that_beat_the_baselines(command, toy):
    untuned = toy.save(Path("untuned"), toy.runs.query("setting == 'O1'"))
    (plan,) = command("codesign", "plan", untuned, "--budget", 14, "--json").lines
    table = toy.save(Path("tuned"), toy.tuned_on(plan))

    rows = predicted(command, table)
    assert list(rows) == ["predicted", "low", "high"]
    assert set(rows.index) == {(program, name) for program, name in toy.best.index if name not in plan[program]}
    assert toy.best[rows.index].between(rows["low"], rows["high"]).mean() > 0.8
    for method in ("svm", "constant"):
        rival = predicted(command, table, "--method", method)
        assert error(toy, rows) < 0.85 * error(toy, rival)
        assert (rows["high"] / rows["low"]).median() < (rival["high"] / rival["low"]).median()


@pytest.mark.parametrize("method", ["variance", "kmeans", "random"])
def test_a_plan_has_distinct_architectures_and_ignores_tuned_rows(toy, table, method):
    untuned = toy.save(Path("untuned"), toy.runs.query("setting == 'O1'"))
    assert uarchlab.plan_tuning(table, 9, method) == uarchlab.plan_tuning(untuned, 9, method)
    assert sorted(uarchlab.plan_tuning(table, 64, method)["parser"]) == list(toy.architectures.index)


def test_a_larger_budget_extends_the_plan(table):
    assert uarchlab.plan_tuning(table, 12)["filter"][:5] == uarchlab.plan_tuning(table, 5)["filter"]


@pytest.mark.parametrize("method", ["gp", "svm", "ann", "constant", "completion"])
def test_every_method_orders_its_bounds_and_never_predicts_worse_than_o1(command, toy, table, method):
    rows = predicted(command, table, "--method", method, metric="edd")
    o1 = toy.runs.query("setting == 'O1'").set_index(PAIR).loc[rows.index]
    assert (np.diff([0 * o1["cycles"], rows["low"], rows["predicted"], rows["high"]], axis=0) >= 0).all()
    assert (rows["high"] / (o1["energy"] * o1["cycles"] ** 2)).between(0.05, 1 + 1e-12).all()


def test_the_constant_is_the_geometric_mean_and_all_lists_measured_values(command):
    Path("runs.csv").write_text(
        "program,architecture,setting,cycles\np,a,O1,100\np,a,s,25\np,b,O1,200\np,b,s,100\np,c,O1,50\np,c,s,60\np,d,O1,80"
    )
    rows = predicted(command, "runs.csv", "--method", "constant", "--all")
    assert list(rows["predicted"]) == pytest.approx([25, 100, 50, 40])


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same_answer(command, tuned_runs):
    tuned_runs.to_parquet("plain.parquet")
    saved = tuned_runs.assign(flags="-O2 -g", date="2026-01-02", setting=tuned_runs["setting"].replace("O1", "-O1"))
    saved["icache_misses"] = saved["icache_misses"].where(saved["setting"] == "-O1")
    saved["cycles"] = saved["cycles"].map("{:_}".format).str.replace("_", " ")
    failed = saved.tail(1).assign(setting="crashed", cycles=None, energy=None)
    saved = pd.concat([saved, saved.head(3), failed]).sample(frac=1, random_state=0)
    text = saved.rename(columns={"program": " Program", "energy": "ENERGY"}).to_csv(sep=";", decimal=",")
    Path("saved.csv").write_text(f"My study\n{text};;;\n", encoding="utf-8-sig", newline="\r\n")
    pd.testing.assert_frame_equal(*(predicted(command, name, metric="ed") for name in ("plain.parquet", "saved.csv")))


def test_the_answer_follows_the_units_of_the_table(command, toy, table, tuned_runs):
    nanojoules = toy.save(Path("scaled"), tuned_runs.assign(energy=1e9 * tuned_runs["energy"]))
    pd.testing.assert_frame_equal(
        *(k * predicted(command, t, metric="energy") for k, t in [(1e9, table), (1, nanojoules)])
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda runs: runs[[*PAIR, "setting", "cycles"]],
        lambda runs: runs.assign(
            setting=runs["setting"].where(runs["setting"] == "O1", runs["setting"] + runs["architecture"])
        ),
        lambda runs: runs.assign(dcache_misses=runs["dcache_misses"].where(runs["architecture"] != "007")),
        lambda runs: runs.join(pd.DataFrame({f"c{n}": runs["icache_misses"] ** (n / 50) for n in range(200)})),
    ],
    ids=["no counters", "other settings on each", "a counter is missing", "a whole stats dump"],
)
def test_other_shapes_of_table_still_beat_the_constant(command, toy, tuned_runs, change):
    table = toy.save(Path("table"), change(tuned_runs))
    toy.architectures.assign(policy=["lru", "random"] * 32).to_csv(table / "architectures.csv")
    assert error(toy, predicted(command, table)) < 0.85 * error(toy, predicted(command, table, "--method", "constant"))


def test_a_compiler_that_gains_nothing_gives_o1(command, tuned_runs):
    tuned_runs.query("setting == 'O1' or setting == 'poor3'").assign(cycles=1000).to_csv("runs.csv")
    for method in ("gp", "svm", "completion"):
        assert predicted(command, "runs.csv", "--method", method).to_numpy() == pytest.approx(1000, rel=1e-3)


def test_the_runs_that_next_asks_for_sharpen_the_completion(command, toy):
    runs = toy.tuned_on(uarchlab.plan_tuning(toy.save(Path("full"), toy.runs), 4))
    table = toy.save(Path("table"), runs)
    before = error(toy, predicted(command, table, "--method", "completion"))
    for _ in range(2):
        asked = pd.DataFrame(command("codesign", "next", table, "--metric", "cycles", "--runs", 50, "--json").lines)
        assert asked.merge(runs).empty
        runs = pd.concat([runs, asked.merge(toy.runs)])
        runs.to_csv(table / "runs.csv")
    assert error(toy, predicted(command, table, "--method", "completion")) < 0.2 * before


def with_cell(column, value):
    def change(runs):
        runs = runs.astype({column: object})
        runs.loc[runs.index[5], column] = value
        return runs

    return change


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda runs: runs.drop(columns="energy"), ["--metric", "edd"], "needs an energy column"),
        (lambda runs: runs.drop(columns="setting"), [], "no column named setting"),
        (lambda runs: runs.head(0), [], "has no rows"),
        (lambda runs: runs.query("setting == 'O1'"), [], "filter: has tuned rows for 0 architectures"),
        (lambda runs: runs, ["--method", "ann"], "needs the parameters"),
        (with_cell("setting", "O2"), [], "design 005, workload filter: has no O1 run"),
        (with_cell("setting", "small"), [], "setting small has rows that disagree"),
        (with_cell("architecture", None), [], "row 6 has no architecture"),
        (with_cell("cycles", 0), [], "must have positive, finite cycles"),
        (with_cell("cycles", "fast"), [], "column cycles, row 6: 'fast' is not a number"),
        (with_cell("energy", 5e6), [], "check the units"),
        (with_cell("icache_misses", -1), [], "counter icache_misses: setting O1 has a negative"),
        (with_cell("icache_misses", "12o"), [], "column icache_misses, row 6"),
    ],
)
def test_a_bad_table_is_refused_by_name_and_cause(command, tuned_runs, change, options, cause):
    change(tuned_runs).to_csv("mine.csv", index=False)
    finished = command("codesign", "predict", "mine.csv", "--metric", "cycles", "--json", *options)
    assert (finished.status, finished.out) == (2, "")
    assert "mine.csv" in finished.err
    assert cause in finished.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["plan", "--budget", 65], "from 1 to 64"),
        (["plan", "--budget", 0], "from 1 to 64"),
        (["plan", "--budget", 5, "--method", "best"], "choose from variance"),
        (["predict", "--metric", "speed"], "choose from cycles"),
        (["predict", "--metric", "ed", "--method", "svr"], "choose from gp"),
        (["predict", "--metric", "ed", "--model", "nowhere"], "nowhere: no such model"),
    ],
)
def test_a_bad_option_is_refused(command, table, arguments, cause):
    finished = command("codesign", *arguments, table)
    assert finished.status == 2
    assert cause in finished.err


def test_the_suite_names_each_failure(command, toy, table, tuned_runs):
    assert command("codesign", "validate", table).status == 0
    bad = toy.save(Path("bad"), with_cell("cycles", -3)(tuned_runs))
    toy.architectures.drop("009").to_csv(bad / "architectures.csv")
    finished = command("codesign", "validate", bad, "--json")
    assert finished.status == 1
    found = {(failure["check"], failure["design"]) for failure in finished.lines[0]["failures"]}
    assert found == {("impossible_cycles", "005"), ("lacks_parameters", "009")}


def test_a_run_that_failed_is_not_asked_for_again(toy, tuned_runs, table):
    first = uarchlab.next_runs(table, "cycles", 1)[0]
    failed = toy.save(Path("failed"), pd.concat([tuned_runs, pd.DataFrame([first])]))
    assert first not in uarchlab.next_runs(failed, "cycles", 100)


def test_one_failed_run_barely_moves_the_predictions(command, toy, tuned_runs, table):
    tuned = tuned_runs[tuned_runs["setting"] != "O1"]
    winners = tuned.loc[tuned.groupby(PAIR)["cycles"].idxmin()]
    lost = tuned.drop(winners.index).query("setting in @winners.setting").groupby("program").head(1).index
    gapped = predicted(command, toy.save(Path("gapped"), tuned_runs.drop(lost)))
    assert error(toy, gapped) < 1.5 * error(toy, predicted(command, table))


def test_na_in_the_counters_of_tuned_rows_changes_nothing(command, toy, tuned_runs, table):
    runs = tuned_runs.astype({"icache_misses": object, "dcache_misses": object})
    runs.loc[runs["setting"] != "O1", ["icache_misses", "dcache_misses"]] = "NA"
    assert predicted(command, toy.save(Path("with-na"), runs)).equals(predicted(command, table))


def test_a_table_cut_inside_a_number_is_refused(command, table):
    *rows, last = (table / "runs.csv").read_text().splitlines()
    Path("runs.csv").write_text("\n".join([*rows, ",".join(last.split(",")[:4])[:-1]]))
    assert "seems cut short" in command("codesign", "predict", "runs.csv", "--metric", "cycles").err


def test_to_a_stored_model_one_further_run_does_not_make_an_architecture_tuned(command, toy, table):
    uarchlab.train_predictor(table, "model", "constant")
    other = sorted(set(toy.runs["setting"]) - {"O1"})[0]
    rows = predicted(
        command, toy.save(Path("two"), toy.runs[toy.runs["setting"].isin(["O1", other])]), "--model", "model"
    )
    assert len(rows) == len(toy.best)


def test_an_architecture_that_lacks_a_winning_setting_is_predicted(command):
    cycles = {"O1": 100, "O2": 90, "Os": 95, "O3": 50}
    rows = [f"p,{name},{setting},{value}" for name in "abcd" for setting, value in cycles.items()]
    Path("runs.csv").write_text("\n".join(["program,architecture,setting,cycles", *rows[:-1], ""]))
    (row,) = predicted(command, "runs.csv").itertuples()
    assert row.Index == ("p", "d")
    assert row.low <= 50 <= row.predicted < 70
    Path("runs.csv").write_text(Path("runs.csv").read_text() + "p,d,O3,\n")
    assert predicted(command, "runs.csv", "--all").loc["p", "d"].tolist() == [90, 90, 90]


def test_with_decimal_commas_a_point_groups_thousands():
    Path("runs.csv").write_text("program;architecture;setting;cycles;energy;misses\np;a;O1;92620;1,25;1.315\n")
    assert read_run_table(Path("runs.csv")).runs[["energy", "misses"]].to_numpy().tolist() == [[1.25, 1315]]


def test_a_stored_model_takes_words_in_any_case_and_misses_no_parameter(command, toy, tuned_runs):
    table, declared = toy.save(Path("table"), tuned_runs), toy.architectures.assign(policy=["lru", "fifo"] * 32)

    def answer(architectures):
        architectures.to_csv(table / "architectures.csv")
        return command("codesign", "predict", table, "--metric", "cycles", "--model", "model", "--json")

    declared.to_csv(table / "architectures.csv")
    uarchlab.train_predictor(table, "model")
    assert answer(declared.assign(policy=declared["policy"].str.upper())).lines == answer(declared).lines != []
    assert "parameter policy in words, which the table lacks" in answer(toy.architectures).err
    assert "'4o' is not a number" in answer(with_cell("dcache_kib", "4O")(declared)).err
    assert "parameter dcache_kib, which" in answer(with_cell("dcache_kib", "8kB")(declared)).err


def test_a_word_among_numbers_is_no_slip_and_an_unmeasured_cell_leaves_the_decimal_point():
    Path("runs.csv").write_text("program,architecture,setting,cycles,energy\np,a,O1,92620,1.813\np,b,O1,9000,n/a\n")
    Path("architectures.csv").write_text("architecture,ways\na,2\nb,4\nc,Full\n")
    table = read_run_table(Path())
    assert (table.runs["energy"][0], table.parameters["ways"].tolist()) == (1.813, ["2", "4", "full"])


def test_a_decimal_point_in_one_parameter_settles_a_grouping_comma_in_another(toy, tuned_runs):
    folder = toy.save(Path("table"), tuned_runs)
    (folder / "architectures.csv").write_text('architecture,sets,ghz\n000,"4,096",3.4\n001,"1,024",2\n')
    assert read_run_table(folder).parameters.to_dict("list") == {"sets": [4096, 1024], "ghz": [3.4, 2]}
