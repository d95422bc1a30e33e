"""A guess for each word of a transcript, as its file divides them."""

from collections.abc import Iterator, Sequence

from posmi_core.corpus.formats.interlinear import is_word
from posmi_core.corpus.formats.transcripts import P, Transcript, Utterance
from posmi_core.exports.filling.filler import FillRequest, TokenGuess

EARLIER_GUESSES_STAY = (
    "The guesses of an earlier filling stay, since you may have corrected them. "
    "For new ones, fill the original file."
)


def with_guesses(
    request: FillRequest, transcript: Transcript[P], tagged_too: bool = False
) -> Iterator[tuple[Utterance[P], list[TokenGuess | None]]]:
    """Each utterance with a guess for each word.

    Punctuation gets none. Nor does a word that has the user's own class, unless `tagged_too`.
    """
    utterances = list(transcript.utterances)
    found = request.tag(map(transcript.sentence, utterances), transcript.contents.gloss_language)

    def of_word(tokens: Sequence[str]) -> TokenGuess | None:
        """What is written as one word may be several."""
        parts = [guess for token, guess in zip(tokens, found, strict=False) if is_word(token)]
        if len(parts) < 2:
            return parts[0] if parts else None
        return TokenGuess("+".join(p.tag for p in parts), min(p.probability for p in parts))

    for utterance in utterances:
        guesses = list(map(of_word, transcript.tokeniser(utterance)))
        if any(utterance.tags) and not tagged_too:
            guesses = [None if tag else g for g, tag in zip(guesses, utterance.tags, strict=True)]
        yield utterance, guesses
