"""One module for each method. docs/methods.md cites their sources."""
