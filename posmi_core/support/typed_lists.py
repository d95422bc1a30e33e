"""Lists as people type them, where a comma parts values and may also group a number's digits."""

import re


def split_at_commas(typed: str, least: int = 1) -> list[str]:
    """`10,80,1000` is three values, and so is `10,80,1,000`.

    least: the smallest whole number that could be a value.
    """
    values: list[str] = []
    for piece in typed.split(","):
        if values and _continues_number(values, piece, least):
            values[-1] += piece
        else:
            values.append(piece)
    return [value.strip() for value in values]


def _continues_number(values: list[str], piece: str, least: int) -> bool:
    """Three digits belong to the number before them only where the two make no sense apart."""
    head = re.search(r"(?<![^\s;])[1-9]\d{0,11}$", values[-1])
    if not head or not re.match(r"\d{3}(?![^\s;])", piece):
        return False
    before = values[-2].strip() if len(values) > 1 and values[-1][0].isspace() else ""
    out_of_order = before.isdecimal() and int(head[0]) < int(before[:18])  # as in `80, 2,500`
    return piece[0] == "0" or int(head[0]) < least or out_of_order


def split_numbers(typed: str, least: int) -> list[str]:
    """The same, where spaces and semicolons part values too."""
    return " ".join(split_at_commas(typed, least)).replace(";", " ").split()
