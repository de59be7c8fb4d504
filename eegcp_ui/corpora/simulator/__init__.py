"""Simulated 10–20 scalp EEG with TUEV's six classes. Everything follows from seeds.

Draws come from `numpy.random.RandomState`, whose stream NumPy keeps fixed across releases: a
bundle stores only the seeds of its windows, and must get the same waveforms back in later years.
"""
