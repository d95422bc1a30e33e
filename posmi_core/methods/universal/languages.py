"""The taggers that posmi ships for translations and glosses, and which one suits some text."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import regex

from posmi_core.corpus.languages import language_code
from posmi_core.corpus.text import Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.base import TranslationTagger
from posmi_core.methods.universal.model import UniversalModel
from posmi_core.methods.universal.table_tagger import TableTagger
from posmi_core.support import disk

FOLDER = Path(__file__).with_name("taggers")
SHIPPED = ("en", "es", "fr", "pt", "id", "ru")

WORD = regex.compile(r"[\p{L}\p{M}]+")
FEW_WORDS, SAMPLE = 30, 5_000  # too few to doubt the language that a file names; enough to tell it
KNOWN_IN_TEXT, KNOWN_IN_LIST = 0.4, 0.25  # the share of the words that a tagger must have seen


@cache
def shipped_tagger(language: str) -> TranslationTagger:
    arrays, _ = disk.load_arrays(FOLDER / f"{language}.model", remedy="Install posmi again.")
    model = UniversalModel.from_arrays(arrays, K=len(UPOS), P=3)
    return TranslationTagger.of(language, TableTagger(Text.of_words(()), model), model.forms)


def choose_tagger(
    named: str, texts: Iterable[str], least_known: float, others: Sequence[TranslationTagger] = ()
) -> TranslationTagger | None:
    """Return the tagger that knows the language of some texts, or None if none does.

    named: the language as a file gives it, or the empty string. Files often keep a program's
    default there, so it is not believed against the words.
    others: taggers to prefer to the shipped ones, if they know the words.
    """
    words = list(islice((word for text in texts for word in WORD.findall(text.lower())), SAMPLE))

    def known(tagger: TranslationTagger) -> float:
        return sum(word in tagger.words for word in words) / max(1, len(words))

    if (other := max(others, key=known, default=None)) and known(other) >= least_known:
        return other
    stated = shipped_tagger(code) if (code := language_code(named)) in SHIPPED else None
    if stated and (len(words) < FEW_WORDS or known(stated) >= 1.5 * least_known):
        return stated
    best = max(map(shipped_tagger, SHIPPED), key=known)
    if stated and known(stated) >= max(least_known / 2, known(best) / 1.5):
        return stated
    return best if known(best) >= least_known else None
