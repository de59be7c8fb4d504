"""A model, its calibration bank and its card, in one folder."""

from eegcp_ui.bundle.bank import Bank
from eegcp_ui.bundle.bundle import Bundle, load_bundle, shipped_bundles
from eegcp_ui.bundle.card import Card

__all__ = ["Bank", "Bundle", "Card", "load_bundle", "shipped_bundles"]
