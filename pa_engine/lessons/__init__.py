"""The lessons: their texts, their dials and their arithmetic."""
