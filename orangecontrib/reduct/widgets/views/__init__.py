"""Tables, labels and panes that show a result."""
