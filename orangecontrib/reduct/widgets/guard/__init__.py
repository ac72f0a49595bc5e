"""The leak guard: the only code that knows the canvas, or other widgets."""
