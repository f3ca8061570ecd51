"""Checks of a model against a network: broadcasts, change points, the test of fit, and the ladder's comparison."""
