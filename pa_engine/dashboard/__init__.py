"""State, caches and widgets that the pages share, and the launcher."""
