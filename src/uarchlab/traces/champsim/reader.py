"""Read ChampSim's output, text or JSON, as one window: the region of interest, over all cores.

Heartbeats are passed over. They hold only instructions and cycles, and those of the warm-up run on into the rest.
"""

import re
from pathlib import Path

import pandas as pd

from uarchlab.support.opening import open_text
from uarchlab.traces.champsim.counters import Window
from uarchlab.traces.champsim.json_report import read_phases
from uarchlab.traces.champsim.key_value_report import TITLE, read_key_values
from uarchlab.traces.champsim.text_report import read_region
from uarchlab.traces.reading import Reading

MAX_BYTES = 256 << 20
_TEXT = re.compile(r"\*\*\* ChampSim|ChampSim completed|Region of Interest Statistics|Heartbeat CPU +\d+ instructions")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"(name|roi|sim|traces)"\s*:')
_JSON_AFTER_TEXT = re.compile(r'^\[\{"name":"[^"]*","roi":.*', re.MULTILINE)


def is_champsim(head: str) -> bool:
    return bool(_TEXT.search(head) or TITLE in head or (_JSON.match(head) and re.search(r'"(roi|sim)"', head)))


def read_champsim(path: Path) -> list[Reading]:
    with open_text(path, MAX_BYTES, errors="replace") as file:
        text = file.read()
    windows = read_phases(text, path) if _JSON.match(text) else [_read_text(text, path)]
    return [Reading(pd.DataFrame([window.counts for window in windows], dtype=float))]


def _read_text(text: str, path: Path) -> Window:
    """With `--json` and no file name the JSON follows the text. Its figures are exact where the text rounds them."""
    if TITLE in text:
        return read_key_values(text, path)
    window = read_region(_JSON_AFTER_TEXT.sub("", text), path)
    if report := _JSON_AFTER_TEXT.search(text):
        window.counts |= read_phases(report[0], path)[0].counts
    return window
