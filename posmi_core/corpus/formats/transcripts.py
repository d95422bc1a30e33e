"""Lines that a linguist has written down, as sentences of tokens."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Generic, TypeVar

import regex

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.interlinear import BREAKS, is_word, split_at_breaks
from posmi_core.corpus.formats.reader import FileContents
from posmi_core.corpus.metadata import REFERENCE, TEXT
from posmi_core.corpus.segmenting import sample_of, segmenter_for
from posmi_core.corpus.segmenting.apostrophes import apostrophes_in_transcript
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import AnnotatedSentence

P = TypeVar("P")

SAMPLE = 2_000  # utterances

PAUSE = regex.compile(r"[,;…—–]|\.\.|--|\p{Sentence_Terminal}(?<!\p{ASCII})")


PUNCTUATION = ".,;:!?\"“”«»`‘’'"


@dataclass(slots=True)
class Utterance(Generic[P]):
    """A sentence in the words that its file divides it into, with what the file says of them."""

    words: list[str]  # as the file divides them, so perhaps with punctuation at their edges
    tags: list[str]  # one for each, or none at all
    reference: str
    translations: Mapping[str, str]  # as an AnnotatedSentence has them
    place: P  # in the file, for whoever writes it again
    divided: bool = False  # whether the punctuation stands apart already
    glosses: Sequence[str] = ()  # one for each word, or none at all
    morphemes: Sequence[str] = ()  # likewise


class Tokeniser:
    """Splits a transcript's words into tokens. Only the punctuation at their edges comes off."""

    def __init__(self, lines: Iterable[str], like: Splitting, of_morphemes: bool = False) -> None:
        """With `of_morphemes`, the words are from a tier of morphemes, and split at its breaks."""
        self.at_breaks = of_morphemes and like.version.splits_morphemes
        sample = sample_of(lines)
        found = _letters(sample) if like.abbreviations is None else ""
        letters = "".join(c for c in found if c not in like.word_characters)
        self.segmenter = segmenter_for(
            [sample],
            like._replace(
                word_characters=like.word_characters + letters,
                abbreviations=like.abbreviations or (),
            ),
        )
        self.notes = [f"Taken for letters: {' '.join(letters)}"] if letters else []
        self.notes += [*self.segmenter.word_notes, *["Each morpheme is a token."] * self.at_breaks]
        self.pieces = lru_cache(2**16)(self._morphemes if self.at_breaks else self._pieces)

    def _morphemes(self, word: str) -> Sequence[str]:
        """`ye=m,` gives `ye`, `m` and the comma. A break at the edge stays, as in `-kon`."""
        tokens = list[str]()
        for morpheme in split_at_breaks(word):
            if (bare := morpheme.strip(BREAKS)) and (pieces := list(self._pieces(bare))):
                before, _, after = morpheme.partition(bare)
                pieces[0] = before + pieces[0]
                pieces[-1] += after
                tokens += pieces
        return tokens

    def _pieces(self, word: str) -> Sequence[str]:
        """A word and the punctuation at its edges. Only a pause inside it makes it several."""
        pieces = self.segmenter.words(word)
        places = [at for at, piece in enumerate(pieces) if is_word(piece)]
        if len(places) < 2 or self.segmenter.splitting.unspaced:
            return pieces
        if " " in word:
            return [word]
        core = "".join(pieces[places[0] : places[-1] + 1])
        if core not in word or PAUSE.search(core):
            return pieces
        return [*pieces[: places[0]], core, *pieces[places[-1] + 1 :]]

    def __call__(self, utterance: Utterance[P]) -> list[Sequence[str]]:
        """The tokens of each word."""
        if utterance.divided and not self.at_breaks:
            return [(word,) for word in utterance.words]
        return list(map(self.pieces, utterance.words))


def _letters(sample: str) -> str:
    """The marks that a transcript uses as letters: = and ~, and apostrophes that quote nothing."""
    signs = [sign for sign in "=~" if regex.search(rf"\w{sign}\w", sample)]
    return "".join(signs) + apostrophes_in_transcript(sample)


class Transcript(Generic[P]):
    """A file's utterances, and the tokeniser that suits the first of them."""

    def __init__(
        self,
        file: InputFile,
        utterances: Iterator[Utterance[P]],
        tag_tier: str | None = None,
        notes: Iterable[str] = (),
        tiers: dict[str, str] | None = None,
        of_morphemes: bool = False,
        gloss_language: str = "",
    ) -> None:
        opening = list(islice(utterances, SAMPLE))
        lines = (" ".join(utterance.words) for utterance in opening)
        self.tokeniser = Tokeniser(lines, file.like, of_morphemes)
        self.utterances = chain(opening, utterances)
        self.contents = FileContents(  # which takes its sentences from `utterances`
            map(self.sentence, self.utterances),
            tag_tier,
            (*notes, *self.tokeniser.notes),
            tiers=tiers or {},
            splitting=self.tokeniser.segmenter.splitting,
            gloss_language=gloss_language,
        )

    def sentence(self, utterance: Utterance[P]) -> AnnotatedSentence:
        """An utterance in tokens, each with its tag, its gloss and its morphemes."""
        by_word = self.tokeniser(utterance)
        tokens = [token for word in by_word for token in word]

        def by_token(values: Sequence[str]) -> list[str]:
            if not any(values):
                return []
            pairs = zip(by_word, values, strict=True)
            return [each for word, value in pairs for each in self._for_each_token(word, value)]

        about = {REFERENCE: utterance.reference}
        if not (utterance.divided or self.tokeniser.at_breaks):
            about[TEXT] = " ".join(utterance.words) + " "
        return AnnotatedSentence(
            tokens,
            by_token(utterance.tags) or [""] * len(tokens),
            about,
            utterance.translations,
            by_token(_trimmed(utterance.glosses, by_word)),
            by_token(_trimmed(utterance.morphemes, by_word)),
        )

    def _for_each_token(self, tokens: Sequence[str], value: str) -> list[str]:
        """A word's tag, gloss or morphemes for each of its tokens. Its punctuation gets none.

        A word that is several words gives them nothing, and a word that is several morphemes gives
        each its part.
        """
        if len(tokens) == 1:
            return [value]
        are_words = [is_word(token) is not None for token in tokens]
        parts = (
            split_at_breaks(value) if self.tokeniser.at_breaks and sum(are_words) > 1 else [value]
        )
        if len(parts) != sum(are_words):
            return [""] * len(tokens)
        rest = iter(parts)
        return [next(rest) if is_a_word else "" for is_a_word in are_words]


def _trimmed(values: Sequence[str], by_word: Sequence[Sequence[str]]) -> Sequence[str]:
    """Each word's gloss or morphemes, without the punctuation that they repeat from the text."""
    if not any(values):
        return ()
    return [
        value if value.isalnum() else _without_punctuation(value, tokens)
        for value, tokens in zip(values, by_word, strict=True)
    ]


def _without_punctuation(value: str, tokens: Sequence[str]) -> str:
    """Trim a value. Marks that are in the word stay, and so do brackets that pair: `you(pl)`."""
    if not (word := "".join(filter(is_word, tokens))):
        return ""
    unpaired = (pair for pair in ("()", "[]") if value.count(pair[0]) != value.count(pair[1]))
    return value.strip("".join(c for c in chain(PUNCTUATION, *unpaired) if c not in word))


def as_written(
    utterances: Iterator[Utterance[P]], sample: list[str], file: InputFile, notes: list[str]
) -> FileContents:
    """Read utterances in an ordinary spelling, splitting their words as raw text is split."""
    segmenter = segmenter_for(sample, file.like)

    def sentence(utterance: Utterance[P]) -> AnnotatedSentence:
        words = segmenter.words(text := " ".join(utterance.words) + " ")
        about = {REFERENCE: utterance.reference, TEXT: text}
        return AnnotatedSentence(words, [""] * len(words), about, utterance.translations)

    all_notes = (*notes, *segmenter.word_notes)
    return FileContents(map(sentence, utterances), notes=all_notes, splitting=segmenter.splitting)
