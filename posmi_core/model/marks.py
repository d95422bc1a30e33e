"""What a model has learned from beyond its text, which every table must say."""

WEAKLY_SUPERVISED, OUTSIDE_TEXT, EDITED = "weakly supervised", "outside text", "edited"
OTHER_LANGUAGES = "trained on other languages"


def with_edited(marks: tuple[str, ...], edited: bool) -> tuple[str, ...]:
    return (*marks, EDITED) if edited and EDITED not in marks else marks


def as_mark(marks: tuple[str, ...]) -> str:
    """Return the marks in brackets, to follow a name; or nothing if there are none."""
    return f" ({', '.join(marks)})" if marks else ""
