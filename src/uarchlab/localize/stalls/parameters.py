"""Declared parameters as numbers: the logarithm of a size against the usual one, or which choice was made."""

import numpy as np
import pandas as pd

from uarchlab.support.errors import InputError
from uarchlab.support.stored import Stored
from uarchlab.traces.configurations.choices import plain_choice

# Two choices differ in two columns, and so lie as far apart (0.71) as a size and its double (ln 2).
_CHOICE_WEIGHT = 0.5


class Parameter(Stored):
    name: str
    usual: float = 1
    lowest: float = 1
    highest: float = 1
    choices: tuple[str, ...] = ()

    @classmethod
    def fit(cls, declared: pd.Series) -> "Parameter":
        sizes = pd.to_numeric(declared.dropna(), errors="coerce")
        if not (np.isfinite(sizes) & (sizes >= 0)).all():
            spellings = {plain_choice(choice): choice for choice in sorted(declared.dropna().unique())}
            return cls(name=str(declared.name), choices=tuple(sorted(spellings.values())))
        return cls(name=str(declared.name), usual=sizes.mean(), lowest=sizes.min(), highest=sizes.max())

    def encode(self, parameters: pd.DataFrame) -> np.ndarray:
        """Designs x columns, NaN where it is not declared."""
        declared = self._declared(parameters)
        if self.choices:
            columns = _CHOICE_WEIGHT * (declared.to_numpy(dtype=str)[:, None] == np.array(self.choices))
            return np.where(declared.isna().to_numpy()[:, None], np.nan, columns)
        # A size of zero says that the part is absent, and has no logarithm.
        sizes = self._sizes(declared)
        return np.log(np.where(sizes == 0, 0.1, sizes / (self.usual or 1)))[:, None]

    @property
    def is_constant(self) -> bool:
        return len(self.choices) == 1 if self.choices else self.lowest == self.highest

    def out_of_range(self, parameters: pd.DataFrame, stretch: float = 1) -> dict[str, str]:
        """By design, where its declared value is outside the training designs', widened by `stretch`: why."""
        declared = self._declared(parameters).dropna()
        if self.choices:
            strange, known = declared[~declared.isin(self.choices)], " or ".join(self.choices)
        else:
            sizes = pd.Series(self._sizes(declared), declared.index)
            strange = sizes[~sizes.between(self.lowest / stretch, self.highest * stretch)].map("{:g}".format)
            known = f"{self.lowest:g}" if self.is_constant else f"{self.lowest:g} to {self.highest:g}"
        return {
            design: f"{self.name} is {value}, where the training designs have {known}"
            for design, value in strange.items()
        }

    def _declared(self, parameters: pd.DataFrame) -> pd.Series:
        """A choice is spelt as in training."""
        if self.name not in parameters:
            return pd.Series(np.nan, parameters.index)
        declared, spellings = parameters[self.name], {plain_choice(choice): choice for choice in self.choices}
        if not spellings:
            return declared
        return declared.map(lambda value: spellings.get(plain_choice(value), value), na_action="ignore")

    def _sizes(self, declared: pd.Series) -> np.ndarray:
        sizes = pd.to_numeric(declared, errors="coerce").to_numpy(dtype=float)
        if (wrong := declared.notna().to_numpy() & ~((sizes >= 0) & np.isfinite(sizes))).any():
            raise InputError(
                f"the declared parameter {self.name} must be a number, 0 or more, not {declared[wrong].iloc[0]}"
            )
        return sizes
