"""One form that is cut into morphemes, or glossed, in several ways."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
import pandas as pd

from posmi_core.corpus.layers import TokenLayer
from posmi_core.corpus.morphology import morphemes_of
from posmi_core.corpus.text import Corpus, Ints
from posmi_core.numerics.sparse import numbering

# How readily a difference is taken for a slip. Unlike glosses are mostly those of homonyms.
SAME_MEANING, SIMILAR, UNLIKE = 1.0, 0.8, 0.3
LEAST_LIKENESS = 0.6  # of two glosses, by difflib's ratio, to be spellings of one
LONGEST_COMPARED = 100  # characters
MOST_RIVALS = 5  # of a form's commoner analyses, that a rarer one is compared with


class Variant(NamedTuple):
    """An analysis of a form that has a commoner one."""

    layer: str
    found: str
    suggested: str
    positions: Ints
    suggested_positions: Ints
    score: float


class _Analysis(NamedTuple):
    spelling: str
    positions: Ints


def _forms_with_several(forms: Ints, layer: TokenLayer) -> Iterator[list[_Analysis]]:
    """For each form with several values of a layer, those values, the commonest first.

    A capital that only opens a value makes no difference.
    """
    values = numbering(value.lower() if value[:2].istitle() else value for value in layer.values)[
        0
    ][layer.ids]
    tokens = pd.DataFrame({"form": forms, "value": values})[layer.ids > 0]
    tokens = tokens[tokens.groupby("form")["value"].transform("nunique") > 1]
    analyses: dict[object, list[_Analysis]] = defaultdict(list)
    for (form, _), rows in tokens.groupby(["form", "value"], sort=False):
        positions = rows.index.to_numpy()
        spelling = layer.values[np.bincount(layer.ids[positions]).argmax()]
        analyses[form].append(_Analysis(spelling, positions))
    for several in analyses.values():
        yield sorted(several, key=lambda analysis: -len(analysis.positions))


def _likeness(gloss: str, other: str) -> float:
    """SAME_MEANING if two glosses differ only in signs and capitals. Otherwise it is less, down to
    UNLIKE, by the morpheme in which they differ most."""
    pair = [one[:LONGEST_COMPARED].lower() for one in (gloss, other)]
    letters = ["".join(filter(str.isalnum, one)) for one in pair]
    if letters[0] == letters[1]:
        return SAME_MEANING
    pieces = [morphemes_of(one) for one in pair]
    if len(pieces[0]) != len(pieces[1]):
        pieces = [[one] for one in letters]
    ratio = min(SequenceMatcher(None, a, b).ratio() for a, b in zip(*pieces, strict=True))
    return SIMILAR * ratio if ratio >= LEAST_LIKENESS else UNLIKE


def _cut_likeness(corpus: Corpus, one: _Analysis, other: _Analysis) -> float:
    """Two cuts are of one word, and not of homonyms, as far as their usual glosses are alike."""
    if (glosses := corpus.layers.glosses) is None:
        return SAME_MEANING
    usual = [
        Counter(glosses.ids[analysis.positions].tolist()).most_common(1)[0][0]
        for analysis in (one, other)
    ]
    if not all(usual):
        return SAME_MEANING
    return _likeness(*(glosses.values[gloss] for gloss in usual))


def _variants(corpus: Corpus, name: str, layer: TokenLayer, forms: Ints) -> Iterator[Variant]:
    for analyses in _forms_with_several(forms, layer):
        for rank, rarer in enumerate(analyses[1:], 1):
            scores = []
            for commoner in analyses[: min(rank, MOST_RIVALS)]:
                if name == "morphemes":
                    likeness = max(_cut_likeness(corpus, rarer, commoner), 2 * UNLIKE)
                else:
                    likeness = _likeness(rarer.spelling, commoner.spelling)
                usual, unusual = len(commoner.positions), len(rarer.positions)
                scores.append(likeness * usual / (usual + unusual + 1))
            best = analyses[int(np.argmax(scores))]
            spellings = rarer.spelling, best.spelling
            yield Variant(name, *spellings, rarer.positions, best.positions, max(scores))


def variants(corpus: Corpus) -> list[Variant]:
    """Each rarer cut of a word, and each rarer gloss of a word that is cut in one way.

    The score is the commoner analysis's share of the two, less where their meanings differ.
    """
    text, layers, found = corpus.text, corpus.layers, list[Variant]()
    forms = numbering(word.lower() for word in text.words)[0][text.tokens]
    if morphemes := layers.morphemes:
        found += _variants(corpus, "morphemes", morphemes, forms)
        cuts = numbering(value.lower() for value in morphemes.values)[0][morphemes.ids]
        forms = forms * len(morphemes.values) + cuts
    if layers.glosses:
        found += _variants(corpus, "gloss", layers.glosses, forms)
    return found
