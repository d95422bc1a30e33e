"""A corpus from what a Python program holds: lists of words, strings, a Series or a DataFrame."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, starmap
from numbers import Integral
from typing import Any, NamedTuple

from posmi_core.corpus.builder import AnySentence, CorpusBuilder
from posmi_core.corpus.formats.columns import READ_AS_MISSING
from posmi_core.corpus.formats.data_frames import FrameCorpus
from posmi_core.corpus.formats.plain import has_unspaced_words, looks_tokenised
from posmi_core.corpus.formats.reader import NO_TAG, FileContents
from posmi_core.corpus.metadata import TEXT
from posmi_core.corpus.segmenting import segmenter_for
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import AnnotatedSentence, Corpus
from posmi_core.support.errors import PosmiError, quote

SAMPLE = 200  # sentences, by which strings are judged to be tokenised or not

Split = tuple[Sequence[str], str]
"""A sentence's words and, unless it was tokenised, its text."""


def is_pandas(value: object, *kinds: str) -> bool:
    """Whether a value is of one of pandas's classes. This does not import pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, kind) for kind in kinds))


def corpus_from_sentences(
    sentences: Iterable[Any],
    tags: Iterable[Any] | None = None,
    name: str = "corpus",
    *,
    word_characters: str = "",
    translations: Iterable[Any] | Mapping[str, Iterable[Any]] | None = None,
    glosses: Iterable[Any] | None = None,
    morphemes: Iterable[Any] | None = None,
) -> Corpus:
    """Make a corpus from sentences that are in memory.

    Args:
        sentences: A list or a Series with a list of words, or a string, for each sentence. Or a
            DataFrame with a row for each sentence or each token, and headers as a file has them.
        tags: A list of gold tags for each sentence. "_", "" and None stand for no tag.
        name: What lists and tables call the corpus.
        word_characters: What else counts as a letter, where strings are split into words.
        translations: A string for each sentence; or such a list for each language, by its name.
        glosses: For each sentence, a list with each word's gloss, such as `3PL=REAL`.
        morphemes: Likewise, each word's morphemes, such as `ye=m`. None stands for no value.

    Returns:
        The corpus.

    Example:
        >>> posmi.corpus_from_sentences([["the", "dog"]], [["DET", "NOUN"]]).gold.names
        ('DET', 'NOUN')
        >>> table = pd.DataFrame({"sentence": [1, 1, 2], "word": ["the", "dog", "Hi"]})
        >>> posmi.corpus_from_sentences(table).text
        Text(3 tokens, 3 types, 2 sentences)
    """
    by_language = translations if isinstance(translations, Mapping) else {"": translations}
    layers = _GivenLayers(
        {language: list(given) for language, given in by_language.items() if given is not None},
        None if glosses is None else list(glosses),
        None if morphemes is None else list(morphemes),
    )
    like = Splitting(word_characters=word_characters)
    return corpus_like(like, sentences, tags, name, layers if any(layers) else None)


class _GivenLayers(NamedTuple):
    """The layers that a program gives, each with a value for every sentence."""

    translations: Mapping[str, Sequence[Any]]
    glosses: Sequence[Any] | None
    morphemes: Sequence[Any] | None

    def added_to(self, sentences: Iterable[AnySentence]) -> Iterator[AnnotatedSentence]:
        count = 0
        for count, sentence in enumerate(starmap(AnnotatedSentence, sentences), 1):
            texts = _strings([_at(given, count) for given in self.translations.values()], count, "")
            translations = dict(zip(self.translations, texts, strict=True))
            yield sentence._replace(
                translations={**sentence.translations, **translations},
                glosses=_for_words(_at(self.glosses, count), count) or sentence.glosses,
                morphemes=_for_words(_at(self.morphemes, count), count) or sentence.morphemes,
            )
        for given in self.translations.values():
            _check_count("translations", given, count)
        _check_count("glosses", self.glosses, count)
        _check_count("morphemes", self.morphemes, count)


def _check_count(name: str, values: Sequence[Any] | None, sentences: int) -> None:
    if values is not None and len(values) != sentences:
        raise PosmiError(f"There are {sentences:,} sentences, but {name} for {len(values):,}.")


def _at(values: Sequence[Any] | None, number: int) -> Any:
    return values[number - 1] if values is not None and number <= len(values) else None


def _for_words(values: Any, number: int) -> Sequence[str]:
    """One sentence's glosses or morphemes, which may be a list, or a string with spaces."""
    if _is_missing(values):
        return ()
    strings = values.split() if isinstance(values, str) else _strings(values, number, "")
    return ["" if string == NO_TAG else string for string in strings]


def corpus_like(
    like: Splitting,
    sentences: Iterable[Any],
    tags: Iterable[Any] | None = None,
    name: str = "corpus",
    layers: _GivenLayers | None = None,
) -> Corpus:
    """A corpus from sentences in memory, whose strings are split as another corpus's were."""
    builder = CorpusBuilder(verbatim=not like.version.drops_invisible)
    frame = FrameCorpus(sentences, like) if is_pandas(sentences, "DataFrame") else None
    contents = _from_frame(frame, tags, like) if frame else _from_lists(sentences, tags, like)
    added = layers.added_to(contents.sentences) if layers else contents.sentences
    builder.add(added, contents.gloss_language)
    for warning in frame.file.warnings if frame else ():
        warnings.warn(warning, stacklevel=3)
    return replace(builder.build(name), splitting=contents.splitting or like)


def _from_frame(frame: FrameCorpus, tags: Iterable[Any] | None, like: Splitting) -> FileContents:
    if tags is None and not frame.has_lists:
        contents = frame.read()
        return replace(contents, sentences=(each for each in contents.sentences if each[0]))
    contents = _from_lists(frame.sentences(), frame.tag_lists() if tags is None else tags, like)
    if not frame.layers.columns:
        return contents
    sentences = frame.with_layers(starmap(AnnotatedSentence, contents.sentences))
    return replace(contents, sentences=sentences, gloss_language=frame.layers.gloss_language)


def _from_lists(
    sentences: Iterable[Any], tags: Iterable[Any] | None, like: Splitting
) -> FileContents:
    if isinstance(sentences, str | bytes | Mapping) or is_pandas(tags, "DataFrame"):
        raise PosmiError("Give a list of words, or a string, for each sentence. The same for tags.")
    rest = iter(sentences)
    sample = list(islice(rest, SAMPLE))
    split, splitting = _splitter([one for one in sample if isinstance(one, str)], tags, like)
    return FileContents(_with_tags(chain(sample, rest), tags, split), splitting=splitting)


def _splitter(
    sample: list[str], tags: object, like: Splitting
) -> tuple[Callable[[str], Split], Splitting]:
    """A function that splits a string as a file of such lines would be, and its splitting."""
    segmenter = segmenter_for(sample, like)
    unspaced = segmenter.lacks_spaces or has_unspaced_words(sample, like)
    if len(sample) > 1 and not unspaced and all(len(line.split()) < 2 for line in sample):
        raise PosmiError(
            "These strings look like words, and not sentences. Give a list of words for each "
            "sentence, or a table with the columns sentence and word."
        )
    if tags is not None or (looks_tokenised(sample, like) and not unspaced):
        return lambda line: (segmenter.at_spaces(" ".join(line.splitlines())), ""), like
    return lambda line: (segmenter.words(line), line + " "), segmenter.splitting


def _is_missing(value: Any) -> bool:
    return (
        value is None
        or type(value).__name__ == "NAType"
        or (isinstance(value, float) and value != value)
    )


def _strings(values: Any, number: int, missing: str | None) -> Sequence[str]:
    """A sentence's words or tags as strings. `missing` stands for None and NaN, if allowed."""
    if isinstance(values, Mapping | bytes) or not isinstance(values, Iterable):
        raise PosmiError(
            f"Sentence {number:,} is {quote(repr(values))}, and not a list or a string."
        )
    strings = list(values)
    for place, value in enumerate(strings):
        if isinstance(value, str):
            continue
        if missing is not None and _is_missing(value):
            strings[place] = missing
        elif isinstance(value, Integral):
            strings[place] = str(value)
        else:
            raise PosmiError(
                f"Sentence {number:,} holds {quote(repr(value))}, which is not a string."
                + READ_AS_MISSING * _is_missing(value)
            )
    return strings


def _with_tags(
    sentences: Iterable[Any], tags: Iterable[Any] | None, split: Callable[[str], Split]
) -> Iterator[AnnotatedSentence]:
    tag_lists, number = None if tags is None else list(tags), 0
    for number, sentence in enumerate(sentences, 1):
        given_tags = _at(tag_lists, number)
        if _is_missing(sentence):  # an empty row
            yield AnnotatedSentence([], [])
            continue
        is_text = isinstance(sentence, str)
        words, text = split(sentence) if is_text else (_strings(sentence, number, None), "")
        if _is_missing(given_tags):
            yield AnnotatedSentence(words, [""] * len(words), {TEXT: text})
            continue
        if isinstance(given_tags, str) and len(given_tags) != len(words):
            given_tags = given_tags.split()
        if len(names := _strings(given_tags, number, "")) != len(words):
            raise PosmiError(
                f"Sentence {number:,} has {len(words):,} words and {len(names):,} tags. "
                "Each word needs one tag, or an empty string in its place."
            )
        yield AnnotatedSentence(words, ["" if tag == NO_TAG else tag for tag in names])
    _check_count("tags", tag_lists, number)
