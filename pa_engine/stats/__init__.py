"""Estimates, variances, rank envelopes and tails. Nothing here knows a model."""
