"""The Learn page’s widgets and layout."""
