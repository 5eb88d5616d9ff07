"""SimPoint weights, as people save them."""

from pathlib import Path

import pytest

from uarchlab.localize.comparison.weights import read_weights
from uarchlab.support.errors import InputError

SIMPOINTS = ["mcf_00", "mcf_01"]


def shares(text, workloads=SIMPOINTS):
    Path("weights").write_text(text)
    weights, _ = read_weights(Path("weights"), workloads)
    return [weights[workload].share for workload in workloads]


@pytest.mark.parametrize(
    "text",
    [
        "workload,weight\nmcf_00,0.25\nmcf_01,0.75\n",
        "\ufeffWeight;Workload\r\n0,75;MCF_01\r\n0,25;MCF_00\r\n;\r\n",
        "My weights\n\nTrace\tWeight\nmcf_00.txt\t25%\nmcf_01.txt\t75%\n",
        "benchmark,simpoint,weight\nmcf,0,0.25\n,1,0.75\ngcc,0,1\nTotal,,2\n",
        "workload weight\nmcf_00   0.25\nmcf_01   0.75\n",
        "mcf_00,0.25\nmcf_01,0.75",
        "mcf_00;0,25\nmcf_01;0,75\n",
        "# mcf\nmcf_00: 2.5e-1\nmcf_01: .75\n",
        "0.75 1\n0.25 0\n",
        "0 0.25\n1 0.75\n",
    ],
)
def test_every_form_gives_the_same_weights(text):
    assert shares(text) == [0.25, 0.75]


def test_a_program_is_the_same_in_any_letter_case():
    Path("weights").write_text("program,workload,weight\nmcf,mcf_00,1\nMCF,mcf_01,1\n")
    assert {weight.program for weight in read_weights(Path("weights"), SIMPOINTS)[0].values()} == {"mcf"}


def test_the_checkpoints_of_gem5_are_matched_by_weight_since_their_numbers_are_not_clusters():
    name = "cpt.simpoint_0{}_inst_{}_weight_{:f}_interval_1000_warmup_0"
    assert shares("0.25 0\n0.75 1\n", [name.format(0, 3000, 0.75), name.format(1, 9000, 0.25)]) == [0.75, 0.25]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("workload,weight\nmcf_00,0.25\n", "no weight for mcf_01"),
        ("0.25 1\n0.75 2\n", "no weight for mcf_00"),
        ("mcf_00,0.25\nmcf_01,0.7\nmcf_01,0.05\n", "more than one weight for mcf_01"),
        ("mcf_00,-1\nmcf_01,2\n", "0 or more"),
        ("workload,weight\nmcf_00,nan\nmcf_01,2\n", "0 or more"),
        ("workload,weight\nmcf_00,heavy\n", "heavy"),
        ("workload,weight\nmcf_00,\n", "has no weight"),
        ("weight\n0.25\n0.75\n", "needs the columns"),
        ("Some notes\n", "no table"),
        ("17 0\n203 1\n", "intervals"),
        ("", "a weight above 0"),
    ],
)
def test_what_cannot_be_matched_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        shares(text)
