import shlex

import pytest

from uarchlab.codesign.exploration.template import CommandTemplate
from uarchlab.support.errors import InputError

VALUES = {"binary": ["a.out"], "cache_ways": ["4"], "L2 size (KiB)": ["256"], "flags": ["-O2", "{binary}"]}
TYPOS = [
    *["{cache ways}", "{ cache_ways }", "{Cache_Ways}", "{cache-ways}", "{cache,ways}", "{'cache_ways'}"],
    *["{cache_ways:d}", "{cache_ways!r}", "{cache_ways*2}", "{cache_ways[0]}", "{cache_ways", "cache_ways}"],
    *["{ways}", "{line size}", "{2nd_level}", "{größe}", "{l1/size}", "{L3 size (KiB)}", "{0}"],
]


@pytest.mark.parametrize("typo", TYPOS)
@pytest.mark.parametrize(
    "command", ["sim {binary} %s", 'sim {binary} "--ways=%s"', 'sh -c "sim {binary} %s | tail -1"']
)
def test_an_unknown_placeholder_is_refused_and_named(command, typo):
    with pytest.raises(InputError, match="no placeholder") as refusal:
        CommandTemplate(command % typo, list(VALUES))
    assert typo.strip("{}") in str(refusal.value).partition("; use")[0]


@pytest.mark.parametrize("word", ["{}", "${HOME}", "{a,b}"])
def test_shell_syntax_is_refused_where_no_shell_would_see_it(word):
    with pytest.raises(InputError, match="no placeholder"):
        CommandTemplate(f"sim {{binary}} {word}", list(VALUES))


@pytest.mark.parametrize(
    "script",
    [
        "sim {binary} | awk '{print $1}'",
        "sim {binary} | awk '/cycles/ {n++} END {print n}'",
        "sim {binary} | awk '{ if ($2 > 0) { total += $2 } } END { printf(\"%d\", total) }'",
        "{ sim {binary}; echo done; } > ${TMPDIR:-/tmp}/log; cat ${HOME}/log ${1}",
        "cp out.{txt,json} {binary}.{1..3}; find . -exec rm {} +; grep -E '[0-9]{3}'",
        "sim {binary} | jq -c '{cycles: .ticks}' | jq '{cycles, energy}'",
        "sim {binary} --options '{\"ways\": {cache_ways} }'",
    ],
)
def test_the_braces_of_code_reach_it_as_they_are(script):
    filled = CommandTemplate(shlex.join(["bash", "-c", script]), list(VALUES)).fill(VALUES)
    assert filled == ["bash", "-c", script.replace("{binary}", "a.out").replace("{cache_ways}", "4")]


def test_any_column_is_a_placeholder_and_values_are_never_filled_in_again():
    template = CommandTemplate("sim --l2={L2 size (KiB)} {flags} -f={flags} {{{cache_ways}}} {{a b}}", list(VALUES))
    assert template.fill(VALUES) == ["sim", "--l2=256", "-O2", "{binary}", "-f=-O2 {binary}", "{4}", "{a", "b}"]
    assert template.used == {"L2 size (KiB)", "flags", "cache_ways"}
