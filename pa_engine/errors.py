"""The errors that a user can mend."""


class InputError(ValueError):
    """A file, parameter or setting cannot be used.

    The message is for the user: it names the place, the cause and the way out. It can quote the user's
    own text, so an interface must show it as plain text.
    """
