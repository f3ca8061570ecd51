"""How well a fitted model reproduces the degrees: envelopes, a test, the misfit, and the tails."""
