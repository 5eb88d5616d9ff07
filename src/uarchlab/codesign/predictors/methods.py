"""Predictors of the tuned compiler that need only the O1 run of a new architecture. One file and one row each."""

from uarchlab.codesign.predictors.base import ProgramPredictor
from uarchlab.codesign.predictors.constant import Constant
from uarchlab.codesign.predictors.gp import WinningSettings
from uarchlab.codesign.predictors.network import Network
from uarchlab.codesign.predictors.svm import SupportVectors
from uarchlab.support.errors import InputError, listing

DEFAULT_METHOD = "gp"
METHODS: dict[str, type[ProgramPredictor]] = {
    DEFAULT_METHOD: WinningSettings,
    "svm": SupportVectors,
    "ann": Network,
    "constant": Constant,
}


def method_class(name: str) -> type[ProgramPredictor]:
    if name not in METHODS:
        raise InputError(f"there is no method {name}; choose from {listing(METHODS)}")
    return METHODS[name]
