"""One module for each command, holding a function of the same name.

Each imports what it needs inside that function, so that `eegcp --help` answers at once.
"""
