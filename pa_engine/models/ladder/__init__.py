"""The ladder of models. Each rung drops one assumption, which shows why a network misses the paper's."""
