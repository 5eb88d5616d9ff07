"""The top-down shares that a default `perf stat` prints since Linux 6.5, without the counts behind them."""

import re
from collections import defaultdict

import numpy as np

_CATEGORIES = ("retiring", "bad_speculation", "frontend_bound", "backend_bound")
_GROUP = re.compile(r"\bTopdownL1\b(?: \((\w+)\))?")
# In every layout the percentage stands just before its unit.
_SHARE = re.compile(
    r'(\d{1,3}[.,]\d+)(?:", "metric-unit" : "|\W{1,8}?)(?:%|percent of slots) +'
    rf"(?:tma_)?({'|'.join(_CATEGORIES)})\b"
)


class TopDownShares:
    """The group's name heads them, and the next count ends them."""

    def __init__(self) -> None:
        self.core: str | None = None
        self.printed: dict[tuple[str, str, str], list[float]] = defaultdict(list)

    def read(self, line: str, time: str, has_count: bool) -> None:
        if has_count:
            self.core = None
            return
        if group := _GROUP.search(line):
            self.core = group[1] or ""
        if self.core is not None and (share := _SHARE.search(line)):
            self.printed[time, self.core, share[2]].append(float(share[1].replace(",", ".")) / 100)

    def in_cycles(self, times: list[str], cycles: np.ndarray, main: str) -> dict[str, np.ndarray]:
        """Counters such as `tma_retiring`, for the `main` core type: cycles add up over windows, as shares do not."""
        if not self.printed:
            return {}
        shares = np.array([[self._share(time, main, name) for time in times] for name in _CATEGORIES])
        shares[:, np.isnan(shares).any(0)] = np.nan
        if np.isnan(shares).all():
            return {}
        return {f"tma_{name}": np.rint(share * cycles) for name, share in zip(_CATEGORIES, shares, strict=True)}

    def _share(self, time: str, core: str, name: str) -> float:
        """Several are those of different CPUs or runs, whose weights are not known."""
        printed = self.printed.get((time, core, name)) or self.printed.get((time, "", name), [])
        return printed[0] if len(printed) == 1 else np.nan
