"""Fit, test and simulate the directed linear preferential attachment model."""
