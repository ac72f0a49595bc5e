"""Which rows belong together, or follow each other in time."""
