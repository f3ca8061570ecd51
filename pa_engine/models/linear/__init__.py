"""The linear model: its parameters, its estimators and its simulators."""
