"""Conformal prediction on arrays. Every method gives one p-value per window and class."""

from eegcp_ui.conformal.methods import METHODS, calibrate
from eegcp_ui.conformal.predictor import Evidence, Group, Method, Prediction, Predictor
from eegcp_ui.conformal.scores import SCORES

__all__ = [
    "METHODS",
    "SCORES",
    "Evidence",
    "Group",
    "Method",
    "Prediction",
    "Predictor",
    "calibrate",
]
