"""Ageing: a node's weight is (degree + δ) · a(age), with `a` fitted freely in bins of age."""
