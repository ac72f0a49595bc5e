"""What the widgets are built on."""
