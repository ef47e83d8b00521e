"""The failures that a caller is expected to handle. Every message is fit to show to a user."""


class IRLError(Exception):
    """Base of the errors below."""


class InputError(IRLError, ValueError):
    """A file, an array or a setting is not acceptable."""


class TooLarge(InputError):
    """The method cannot cope with a world of this size, but Algorithm 2 can."""


class SolverError(IRLError, RuntimeError):
    """No answer could be found that passes its own checks."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the work."""
