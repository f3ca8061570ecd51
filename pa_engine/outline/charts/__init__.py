"""Functions from finished results to a `spec.Chart`, which the renderers draw."""
