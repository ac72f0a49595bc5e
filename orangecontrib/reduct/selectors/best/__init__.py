"""The parts of Best Features, which methods/best.py puts together."""
