"""Networks from parameters: whole edge lists, degrees alone, and many runs at once."""
