"""The errors that users are shown."""


class CamitError(Exception):
    """Something the user can mend. The message is one plain line that names the cause."""


class InputError(CamitError):
    """A file, packet or model that cannot be read."""


class OptionError(CamitError):
    """A choice of options or of model that would fail on every recording."""
