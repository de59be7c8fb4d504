"""Labelled windows of EEG, from folders or the simulator, and their splits by patient."""
