"""What the selectors raise and warn."""


class NothingToSelect(ValueError):
    """The input is valid, but no feature can be chosen from it."""


class DataWarning(UserWarning):
    """The data was used as given, but it looks mistyped or misread."""
