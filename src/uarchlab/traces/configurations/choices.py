"""One spelling for the name of a predictor, a prefetcher or a replacement policy."""

import re

_CLASS_SUFFIX = re.compile(r"(?<=.{3})(?:branchpredictor|predictor|prefetcher|bp|rp)$")
_NOTHING = {"no", "null", "off", "false", "disabled"}


def plain_choice(name: str) -> str:
    """`BiModeBP` and `bi-mode` as `bimode`; `no` and `Null` as `none`."""
    plain = _CLASS_SUFFIX.sub("", re.sub(r"[\s_-]", "", name.lower()))
    return "none" if plain in _NOTHING else plain
