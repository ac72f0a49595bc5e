"""The tutorials: their widgets, links and notes. tests/test_tutorials.py checks the figures."""

from . import basics, methods, models, pitfalls

LESSONS = sorted(
    [*basics.LESSONS, *pitfalls.LESSONS, *methods.LESSONS, *models.LESSONS],
    key=lambda lesson: lesson.file,
)
