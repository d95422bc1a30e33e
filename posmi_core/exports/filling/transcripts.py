"""A class for each word of a transcript, as its file divides them."""

from collections.abc import Iterator, Sequence

from posmi_core.corpus.formats.transcripts import P, Transcript, Utterance, is_word
from posmi_core.exports.filling.filler import Request

Class = tuple[str, float]

EARLIER = (
    "The guesses of an earlier filling stay, since you may have corrected them. "
    "For new ones, fill the original file."
)


def guessed(
    request: Request, transcript: Transcript[P]
) -> Iterator[tuple[Utterance[P], list[Class | None]]]:
    """Each utterance with its words' classes. Punctuation has none."""
    utterances = list(transcript.utterances)
    divided = list(map(transcript.divider, utterances))
    found = iter(request.tag([[token for word in own for token in word] for own in divided]))

    def of_word(tokens: Sequence[str]) -> Class | None:
        """What is written as one word may be several."""
        own = [pair for token, pair in zip(tokens, found, strict=False) if is_word(token)]
        return ("+".join(tag for tag, _ in own), min(sure for _, sure in own)) if own else None

    for utterance, words in zip(utterances, divided, strict=True):
        yield utterance, list(map(of_word, words))
