"""One form that is cut into morphemes, or glossed, in several ways."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple
from unicodedata import category

import numpy as np
import pandas as pd

from posmi_core.analysis.inconsistencies.inconsistency import Inconsistency
from posmi_core.corpus.layers import TokenLayer
from posmi_core.corpus.morphology import morphemes_of
from posmi_core.corpus.text import Corpus, Ints
from posmi_core.numerics.sparse import numbering

# How readily a difference is taken for a slip. Unlike glosses are mostly those of homonyms.
SAME_MEANING, SIMILAR, UNLIKE = 1.0, 0.8, 0.3
LEAST_LIKENESS = 0.6  # of two glosses, by difflib's ratio, to be spellings of one
LONGEST_COMPARED = 100  # characters
MOST_RIVALS = 5  # of a form's commoner analyses, that a rarer one is compared with


class _Analysis(NamedTuple):
    spelling: str
    positions: Ints


def _comparable(layer: str, value: str) -> str:
    """Without what makes no difference: an opening capital, and punctuation around morphemes."""
    if layer == "morphemes":
        return "".join(c for c in value.lower() if c in "-=~" or category(c)[0] in "LMN")
    return value.lower() if value[:2].istitle() else value


def _value_ids(name: str, layer: TokenLayer) -> Ints:
    return numbering(_comparable(name, value) for value in layer.values)[0][layer.ids]


def _forms_with_several(forms: Ints, name: str, layer: TokenLayer) -> Iterator[list[_Analysis]]:
    """For each form with several values of a layer, those values, the commonest first."""
    values = _value_ids(name, layer)
    tokens = pd.DataFrame({"form": forms, "value": values})[layer.ids > 0]
    tokens = tokens[tokens.groupby("form")["value"].transform("nunique") > 1]
    analyses: dict[object, list[_Analysis]] = defaultdict(list)
    for (form, _), rows in tokens.groupby(["form", "value"], sort=False):
        positions = rows.index.to_numpy()
        spelling = layer.values[np.bincount(layer.ids[positions]).argmax()]
        analyses[form].append(_Analysis(spelling, positions))
    for several in analyses.values():
        yield sorted(several, key=lambda analysis: -len(analysis.positions))


def _letters(analysis: str) -> str:
    return "".join(c for c in analysis.lower() if category(c)[0] in "LMN")


def _likeness(gloss: str, other: str) -> float:
    """SAME_MEANING if two glosses differ only in signs and capitals. Otherwise it is less, down to
    UNLIKE, by the morpheme in which they differ most."""
    pair = [one[:LONGEST_COMPARED].lower() for one in (gloss, other)]
    letters = [_letters(one) for one in pair]
    if letters[0] == letters[1]:
        return SAME_MEANING
    pieces = [morphemes_of(one) for one in pair]
    if len(pieces[0]) != len(pieces[1]):
        pieces = [[one] for one in letters]
    ratio = min(SequenceMatcher(None, a, b).ratio() for a, b in zip(*pieces, strict=True))
    return SIMILAR * ratio if ratio >= LEAST_LIKENESS else UNLIKE


def _are_homonyms(corpus: Corpus, one: _Analysis, other: _Analysis) -> bool:
    """Whether two cuts of a form have unlike glosses, morpheme for morpheme."""
    if (glosses := corpus.layers.glosses) is None:
        return False
    first, second = (
        glosses.values[np.bincount(glosses.ids[analysis.positions]).argmax()]
        for analysis in (one, other)
    )
    is_comparable = first and second and len(morphemes_of(first)) == len(morphemes_of(second))
    return bool(is_comparable) and _likeness(first, second) == UNLIKE


def _score(corpus: Corpus, layer: str, rarer: _Analysis, commoner: _Analysis) -> float:
    """From 0 to 1: how surely two analyses of a form should be one."""
    usual, unusual = len(commoner.positions), len(rarer.positions)
    usual_share = usual / (usual + unusual + 1)
    if layer == "gloss":
        return _likeness(rarer.spelling, commoner.spelling) * usual_share
    likeness = UNLIKE if _are_homonyms(corpus, rarer, commoner) else SAME_MEANING
    if _letters(rarer.spelling) != _letters(commoner.spelling):
        return likeness * SIMILAR * usual_share
    # Only the breaks differ. The more often both are used, the more it needs settling.
    return likeness * usual / (usual + 1) * (1 - (1 - SIMILAR) / (unusual + 1))


def _variants(corpus: Corpus, name: str, layer: TokenLayer, forms: Ints) -> Iterator[Inconsistency]:
    for analyses in _forms_with_several(forms, name, layer):
        for rank, rarer in enumerate(analyses[1:], 1):
            rivals = analyses[: min(rank, MOST_RIVALS)]
            scores = [_score(corpus, name, rarer, commoner) for commoner in rivals]
            best = analyses[int(np.argmax(scores))]
            yield Inconsistency(
                layer=name,
                found=rarer.spelling,
                suggested=best.spelling,
                score=max(scores),
                positions=rarer.positions,
                like_positions=best.positions,
                word_count=len(rarer.positions),
                suggested_count=len(best.positions),
            )


def doubtful_analyses(corpus: Corpus) -> list[Inconsistency]:
    """Each rarer cut of a word, and each rarer gloss of a word that is cut in one way."""
    text, layers, found = corpus.text, corpus.layers, list[Inconsistency]()
    forms = numbering(word.lower() for word in text.words)[0][text.tokens]
    if morphemes := layers.morphemes:
        found += _variants(corpus, "morphemes", morphemes, forms)
        forms = forms * len(morphemes.values) + _value_ids("morphemes", morphemes)
    if layers.glosses:
        found += _variants(corpus, "gloss", layers.glosses, forms)
    return found
