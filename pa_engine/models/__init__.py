"""Models of growth. Each is fitted, scored and simulated through one protocol."""
