"""Errors whose message is meant for the user. Pages and commands show it with no traceback."""


class EegcpError(Exception):
    """Something that the user can put right. The message is one sentence that names the cause."""


class RecordingError(EegcpError):
    """A recording cannot be opened, or cannot give what was asked of it."""


class LabelError(EegcpError):
    """A label file or manifest cannot be read, or is ambiguous."""


class BundleError(EegcpError):
    """A bundle is missing or damaged, or cannot be built from what was given."""
