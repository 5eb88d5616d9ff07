"""Predict from a run table what the tuned compiler would reach, and plan which runs to make for that."""

from uarchlab.codesign.predictors.base import ProgramPredictor
from uarchlab.codesign.predictors.methods import METHODS

__all__ = ["METHODS", "ProgramPredictor"]
