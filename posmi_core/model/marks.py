"""What a model has learned from beyond its text, which every table must say."""

WEAKLY_SUPERVISED, OUTSIDE_TEXT, EDITED = "weakly supervised", "outside text", "edited"
OTHER_LANGUAGES = "trained on other languages"


def as_mark(marks: tuple[str, ...]) -> str:
    """For after a name."""
    return f" ({', '.join(marks)})" if marks else ""
