"""Lines that a linguist has written down, as sentences of tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from typing import Generic, TypeVar

import regex

from posmi_core.corpus.builder import Described
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import Reading
from posmi_core.corpus.metadata import REFERENCE, TEXT, TRANSLATION
from posmi_core.corpus.segmenting import Segmenter, sample_of
from posmi_core.corpus.splitting import Splitting

P = TypeVar("P")

NO_CLASS = frozenset({"", "_", "-", "?", "??", "???", "*", "***"})
SAMPLE = 2_000  # utterances

is_word = regex.compile(r"[\p{L}\p{N}]").search
PAUSE = regex.compile(r"[,;…—–]|\.\.|--|\p{Sentence_Terminal}(?<!\p{ASCII})")
EDGE = regex.compile(r"(?<![\w])(['’])\w|\w(['’])(?!\w)")
QUOTATION = regex.compile(r"(?<!\w)['`‘’]\w.{0,400}?[^\w\s]['’](?!\w)|[`‘]")


@dataclass(slots=True)
class Utterance(Generic[P]):
    words: list[str]  # as the file divides them, so perhaps with punctuation at their edges
    tags: list[str]  # one for each, or none at all
    reference: str
    translation: str
    place: P  # in the file, for whoever writes it again
    divided: bool = False  # whether the punctuation stands apart already


class Divider:
    """The spaces are trusted, so only the punctuation at a word's edges is split from it."""

    def __init__(self, lines: Iterable[str], like: Splitting) -> None:
        sample = sample_of(lines)
        self.letters = "" if like.abbreviations is not None else _letters(sample)
        self.letters = "".join(c for c in self.letters if c not in like.word_characters)
        self.segmenter = Segmenter(
            [sample],
            like._replace(
                word_characters=like.word_characters + self.letters,
                abbreviations=like.abbreviations or (),
            ),
        )
        self.pieces = lru_cache(2**16)(self._pieces)

    def _pieces(self, word: str) -> Sequence[str]:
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
        if utterance.divided:
            return [(word,) for word in utterance.words]
        return list(map(self.pieces, utterance.words))


def _letters(sample: str) -> str:
    """The signs of clitics and reduplication; and an apostrophe that quotes nothing."""
    letters = [sign for sign in "=~" if regex.search(rf"\w{sign}\w", sample)]
    lines = [line for line in sample.split("\n") if EDGE.search(line)]
    bare = [line for line in lines if not QUOTATION.search(line[:2_000])]
    if 2 * len(bare) > len(lines):
        letters += sorted({a or b for line in bare for a, b in EDGE.findall(line)})
    return "".join(letters)


@dataclass(frozen=True)
class Transcript(Generic[P]):
    utterances: Iterator[Utterance[P]]
    divider: Divider
    tag_tier: str | None = None
    notes: tuple[str, ...] = ()
    tiers: dict[str, str] = field(default_factory=dict)  # a sample of each, by its name

    def reading(self) -> Reading:
        letters, segmenter = self.divider.letters, self.divider.segmenter
        notes = [*self.notes, *[f"Taken for letters: {' '.join(letters)}"] * bool(letters)]
        notes += segmenter.word_notes
        sentences = map(self._sentence, self.utterances)
        return Reading(
            sentences, self.tag_tier, tuple(notes), tiers=self.tiers, splitting=segmenter.splitting
        )

    def _sentence(self, utterance: Utterance[P]) -> Described:
        parts = self.divider(utterance)
        tokens = [token for part in parts for token in part]
        tags = [""] * len(tokens)
        if any(utterance.tags):
            pairs = zip(parts, utterance.tags, strict=True)
            tags = [own for part, tag in pairs for own in _tags(part, tag)]
        about = {REFERENCE: utterance.reference, TRANSLATION: utterance.translation}
        if not utterance.divided:
            about[TEXT] = " ".join(utterance.words) + " "
        return tokens, tags, about


def _tags(tokens: Sequence[str], tag: str) -> list[str]:
    """A word's tag is not its punctuation's. If it is several words, none can have it."""
    if len(tokens) == 1:
        return [tag]
    words = [is_word(token) is not None for token in tokens]
    return [tag * (own and sum(words) == 1) for own in words]


def transcript_of(
    file: InputFile,
    utterances: Iterator[Utterance[P]],
    tag_tier: str | None = None,
    notes: Iterable[str] = (),
    tiers: dict[str, str] | None = None,
) -> Transcript[P]:
    opening = list(islice(utterances, SAMPLE))
    divider = Divider((" ".join(utterance.words) for utterance in opening), file.like)
    return Transcript(chain(opening, utterances), divider, tag_tier, tuple(notes), tiers or {})


def as_written(
    utterances: Iterator[Utterance[P]], sample: list[str], file: InputFile, notes: list[str]
) -> Reading:
    """For text in an ordinary spelling, whose words are split as those of raw text are."""
    segmenter = Segmenter(sample, file.like)

    def sentence(utterance: Utterance[P]) -> Described:
        words = segmenter.words(text := " ".join(utterance.words) + " ")
        about = {REFERENCE: utterance.reference, TRANSLATION: utterance.translation, TEXT: text}
        return words, [""] * len(words), about

    said = (*notes, *segmenter.word_notes)
    return Reading(map(sentence, utterances), notes=said, splitting=segmenter.splitting)


def as_class(written: str) -> str:
    """Empty for what stands in the place of one."""
    return "" if written in NO_CLASS else written


def aligned(words: list[str], tags: list[str]) -> list[str] | None:
    """A tag for each word, if there are as many, with or without lone punctuation."""
    if len(tags) == len(words):
        return list(map(as_class, tags))
    if len(tags) != sum(is_word(word) is not None for word in words):
        return None
    rest = iter(tags)
    return [as_class(next(rest)) if is_word(word) else "" for word in words]


def look_like_classes(pairs: Iterable[tuple[str, str]]) -> bool:
    """Whether the words' tags are too few to be their glosses."""
    tagged = [(word, tag) for word, tag in pairs if tag]
    words, tags = ({pair[side] for pair in tagged} for side in (0, 1))
    return 0 < len(tags) <= max(30, 0.6 * len(words))
