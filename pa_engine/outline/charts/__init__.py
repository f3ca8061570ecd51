"""Pure functions from a result to a `Chart`."""
