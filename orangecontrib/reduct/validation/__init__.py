"""The one place that splits rows, judges a subset, scores it and tests a difference."""
