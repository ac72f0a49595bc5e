"""The selectors' base, and the record of a result."""
