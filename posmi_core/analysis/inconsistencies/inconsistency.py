"""One annotation that is in doubt, with the tokens that are its evidence."""

from typing import NamedTuple

from posmi_core.corpus.text import Ints


class Inconsistency(NamedTuple):
    layer: str
    found: str
    suggested: str
    score: float  # from 0 to 1; for a tag or an answer, the probability of a slip
    positions: Ints  # of the tokens in doubt: one for a tag, and all that have a cut or a gloss
    like_positions: Ints  # of like tokens that have what is suggested, the most alike first
    word_count: int  # the word's tokens that have what was found
    suggested_count: int  # and those that have what is suggested
