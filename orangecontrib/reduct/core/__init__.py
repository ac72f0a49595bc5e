"""The data that every layer works on: reading, preparation, progress and wording."""
