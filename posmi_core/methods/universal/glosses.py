"""What a gloss, or a meaning in a word list, says of its word's part of speech."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import Floats
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.base import TranslationTagger
from posmi_core.methods.universal.gloss_labels import CLASSES, label_class
from posmi_core.methods.universal.languages import KNOWN_IN_LIST, choose_tagger, shipped_tagger

REMARK = regex.compile(r"(?<=\S.*)\([^()]*\)|\([^()]*\)(?=.*\S)")
MARKED_LABEL = regex.compile(r"\$[^-=\s]+")
SENSES = regex.compile(r"[;,/|]")
PART = regex.compile(r"\p{L}{1,5}['’](?=\p{L}{2})|\$?[\p{L}\p{M}\p{N}]+")
LONGEST = 300  # characters of a gloss that are read
VERB_MARKERS = {
    "en": "to be become",
    "es": "ser estar",
    "fr": "se s' être",
    "pt": "ser estar",
}
"""A meaning of several words that begins with one of these is a verb's."""

EVIDENCE_FLOOR = 0.05
MEANING_WEIGHT, AFFIX_WEIGHT = 2.2, 1.0  # of `log_evidence`, for a token's own gloss
HEADS = [UPOS.index(tag) for tag in ("NOUN", "VERB", "PROPN")]


def _row(shares: dict[str, float]) -> Floats:
    return np.array([shares.get(tag, 0) for tag in UPOS], np.float32)


ALONE = np.array([_row(kind.alone) for kind in CLASSES])
ATTACHED = np.array([_row(kind.attached) for kind in CLASSES])
MARKED_VERB = _row({"VERB": 0.9, "ADJ": 0.1})
PREPOSITIONAL = _row({"ADV": 0.5, "ADP": 0.3, "NOUN": 0.1, "ADJ": 0.1})  # as "in front" is


class GlossTags(NamedTuple):
    """Two (G, 17) tables for G glosses. A row sums to 1, or to 0 where it has nothing to say."""

    meaning: Floats  # by the words of a gloss, or by its labels if it has no word
    affixes: Floats  # by the labels beside those words, such as PST in `go-PST`

    def scores(self) -> Floats:
        """(G, 17) what each gloss adds to the logits of a token that has it."""
        meaning, affixes = map(log_evidence, self)
        return MEANING_WEIGHT * meaning + AFFIX_WEIGHT * affixes


def log_evidence(shares: Floats) -> Floats:
    """Log probabilities that rule no tag out. They are 0 for a tag that nothing speaks for."""
    logs: Floats = np.log1p(shares / EVIDENCE_FLOOR, dtype=np.float32)
    return logs


def read_glosses(glosses: Sequence[str], tagger: TranslationTagger | None) -> GlossTags:
    """tagger: for the glosses' language. With None, only their grammatical labels are read."""
    known = (tagger or shipped_tagger("en")).words
    phrases, phrase_rows = list[list[str]](), list[int]()
    meaning, affixes = np.zeros((2, len(glosses), len(UPOS)), np.float32)
    for row, gloss in enumerate(glosses):
        for sense in SENSES.split(_cleaned(gloss)):
            parts = PART.findall(sense)
            classes = [label_class(part, part.lower() in known) for part in parts]
            labels = [kind for kind in classes if kind is not None]
            if words := [part for part, kind in zip(parts, classes, strict=True) if kind is None]:
                phrases.append([word.lower() if word.isupper() else word for word in words])
                phrase_rows.append(row)
                affixes[row] += ATTACHED[labels].sum(0)
            elif labels:
                meaning[row] += ALONE[min(labels)]
    if phrases and tagger:
        np.add.at(meaning, phrase_rows, _phrase_tags(phrases, tagger))
    return GlossTags(_as_shares(meaning), _as_shares(affixes))


def _cleaned(gloss: str) -> str:
    """Without remarks in brackets, and with `$` before each part of a label such as `$neg.real`."""
    gloss = REMARK.sub(" ", gloss[:LONGEST].replace("’", "'"))
    return MARKED_LABEL.sub(lambda label: label[0].replace(".", ".$"), gloss)


def _as_shares(votes: Floats) -> Floats:
    shares: Floats = votes / votes.sum(1, keepdims=True).clip(min=1e-9)
    return shares


def _phrase_tags(phrases: list[list[str]], chosen: TranslationTagger) -> Floats:
    """(P, 17) the tags of each phrase's head: its first noun or verb, or else its last word."""
    builder, tagger = CorpusBuilder(verbatim=True), chosen.tagger
    builder.add((words, [""] * len(words)) for words in phrases)
    text, markers = builder.build().text, VERB_MARKERS.get(chosen.language, "").split()
    in_context, alone = tagger.posteriors(text), tagger.word_posteriors(text)[text.tokens]
    tags = np.empty((len(phrases), len(UPOS)), np.float32)
    for row, (words, (start, stop)) in enumerate(zip(phrases, text.spans(), strict=True)):
        if len(words) == 1:
            tags[row] = alone[start]
        elif words[0].lower() in markers:
            tags[row] = MARKED_VERB
        elif UPOS[alone[start].argmax()] == "ADP":
            tags[row] = PREPOSITIONAL
        else:
            both = (in_context[start:stop] + alone[start:stop]) / 2
            tags[row] = next((word for word in both if word.argmax() in HEADS), both[-1])
    return tags


def gloss_tagger(
    glosses: Sequence[str], language: str, others: Sequence[TranslationTagger] = ()
) -> TranslationTagger | None:
    """The tagger for the language of some glosses, judged by the words among their parts.

    language, others: as for `choose_tagger`.
    """
    parts = (part for gloss in glosses for part in PART.findall(_cleaned(gloss)))
    words = (part for part in parts if part.isalpha() and not part.isupper())
    return choose_tagger(language, words, KNOWN_IN_LIST, others)


def gloss_probabilities(glosses: Sequence[str], language: str = "") -> Floats:
    """Return (G, 17) probabilities of the universal tags, with zeros where a gloss says nothing.

    glosses: by the Leipzig rules (`2SG-become-PST`), or as a dictionary has them (`to go; leave`).
    language: theirs, by code or name. If it is empty, it is told from all the glosses together.
    """
    meaning, affixes = read_glosses(glosses, gloss_tagger(glosses, language))
    has_meaning = meaning.any(1, keepdims=True)
    return _as_shares(np.where(has_meaning, meaning * (affixes + 0.3), affixes))
