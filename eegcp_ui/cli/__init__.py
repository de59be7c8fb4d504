"""The `eegcp` command."""
