"""The ways in which a run fails, each with its own exit code."""


class InputError(Exception):
    """A file or setting cannot be used. The message names where, why and the fix."""


class DataTestError(Exception):
    """The marts were built and a test of them failed."""


class BuildError(Exception):
    """A model failed for a reason that is not in the user's input."""
