"""From a network to estimates: over the history, in windows, between change points, from a snapshot."""
