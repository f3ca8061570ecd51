"""Single nodes: which are chosen more than their degree predicts, and which will be chosen next."""
