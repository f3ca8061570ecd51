"""Notes for the user. They go to standard error, which leaves standard output to the results."""

import sys


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    from pa_engine.render.terminal import printable

    print(printable(message), file=sys.stderr)
