"""Gets the waveforms of a bank's windows from the public records that they were cut from."""
