"""The errors that a user can cause and mend."""


class PosmiError(Exception):
    """A mistake in the input. Its message is written for the user, as plain text."""


class ReadError(PosmiError):
    """A file that cannot be read: says which, where and why."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}")
        self.file, self.line, self.cause = file, line, cause


class ChoiceError(ReadError):
    """A file in which the user must say where the text is. `choices` has a sample for each name."""

    def __init__(self, file: str, line: int | None, cause: str, choices: dict[str, str]) -> None:
        rows = [f"{quote(name)}: {quote(sample)}" for name, sample in list(choices.items())[:40]]
        more = [f"and {len(choices) - len(rows):,} more"] * (len(choices) > len(rows))
        super().__init__(file, line, "\n  ".join([cause, *rows, *more]))
        self.question = f"{file}: {cause}"
        self.choices = choices


class TierError(ChoiceError):
    """The choice is of a tier or a marker, and not of a column."""


class SettingError(PosmiError):
    """A bad value. The message names the setting by its key, and `by_titles` as its field does."""

    def __init__(self, message: str, by_titles: str = "") -> None:
        super().__init__(message)
        self.by_titles = by_titles or message


class DamageError(PosmiError):
    """A file of posmi's own that is no longer as it was written."""


class WriteError(PosmiError, OSError):
    """A disk that is full or read-only, or a file past the system's limit on size."""

    def __str__(self) -> str:
        return f"{self.filename} could not be saved: {self.strerror}."


def quote(text: str, width: int = 60) -> str:
    """Show a piece of the user's input inside a message, cut short and on one line."""
    shown = text if len(text) <= width else text[:width] + "…"
    return "“" + "".join(c if c.isprintable() else " " for c in shown) + "”"


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 word" or "1,200 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def explain(error: BaseException) -> str:
    """Put any failure in one line, for a place where a traceback must not appear."""
    if isinstance(error, PosmiError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "The machine ran out of memory."
    return f"Unexpected {type(error).__name__}: {' '.join(str(error).split())}"
