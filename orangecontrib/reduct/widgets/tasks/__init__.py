"""The work that widgets run off the GUI thread."""
