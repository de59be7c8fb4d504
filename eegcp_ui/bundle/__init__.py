"""A model, its calibration bank and its card, in one folder."""
