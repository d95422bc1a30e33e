"""Fills a table of tokens, or of sentences."""

from posmi_core.corpus.formats.columns import WordRows, sentences_of
from posmi_core.corpus.formats.reader import NO_COLUMN, NO_TAG
from posmi_core.corpus.formats.sentence_rows import SentenceRows
from posmi_core.corpus.formats.transcripts import Transcript
from posmi_core.exports.filling.filler import FillRequest, FillResult, Guess
from posmi_core.exports.filling.transcripts import with_guesses
from posmi_core.support.errors import ReadError


def fill_words(request: FillRequest) -> FillResult:
    """Every row gets a guess, in columns apart from the user's own."""
    try:
        rows = WordRows.of(request.file, request.tag_column)
    except ReadError:  # it need not be clear which column has the user's tags
        rows = WordRows.of(request.file, request.tag_column or NO_COLUMN)
    sentences = list(sentences_of(rows, lines := list[int]()))
    words = [word for sentence in sentences for word in sentence.words]
    found = request.tag(sentences, rows.layers.gloss_language)
    guesses = [
        Guess(line, word, *guess) for line, word, guess in zip(lines, words, found, strict=True)
    ]
    kept = sum(bool(tag) for sentence in sentences for tag in sentence.tags)
    return FillResult(guesses, kept, rows.table)


def fill_sentences(request: FillRequest) -> FillResult:
    """A row gets a class for each word between spaces, and their mean probability."""
    rows, guesses, kept = SentenceRows(request.file, request.tag_column), [], 0
    transcript = Transcript(request.file, rows.utterances())
    for utterance, found in with_guesses(request, transcript, tagged_too=True):
        if probabilities := [guess.probability for guess in found if guess]:
            tags = " ".join("_".join(guess.tag.split()) if guess else NO_TAG for guess in found)
            mean = round(sum(probabilities) / len(probabilities), 3)
            guesses.append(Guess(utterance.place, " ".join(utterance.words), tags, mean))
        kept += sum(map(bool, utterance.tags))
    return FillResult(guesses, kept, rows.table)
