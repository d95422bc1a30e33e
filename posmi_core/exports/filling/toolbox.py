"""Fills a Toolbox text. Each interlinear block gains a line of guesses, aligned with its words."""

from itertools import accumulate, pairwise, takewhile

from posmi_core.corpus.formats import toolbox
from posmi_core.corpus.formats.standard_format import Field
from posmi_core.corpus.formats.tiers import ADDED_WORDS, GUESSES, Role, role_of
from posmi_core.corpus.formats.toolbox import INTERLINEAR, WORD, Bundle, starts
from posmi_core.exports.filling.filler import FillRequest, FillResult, Guess
from posmi_core.exports.filling.splicing import EditableLines
from posmi_core.exports.filling.transcripts import EARLIER_GUESSES_STAY, with_guesses

NOTHING = "***"  # as Toolbox writes it
SURVEYED = 2_000  # blocks


def fill(request: FillRequest) -> FillResult:
    transcript = toolbox.transcript(request.file, request.tag_column)
    lines = EditableLines(request.file)
    sentences = list(with_guesses(request, transcript))
    bundles = [bundle for utterance, _ in sentences for bundle in utterance.place]
    in_bytes = request.file.is_utf8 and _aligns_by_bytes(bundles[:SURVEYED])
    guesses, kept, has_earlier = list[Guess](), 0, False
    for utterance, found in sentences:
        kept += sum(map(bool, utterance.tags))
        remaining = iter(found)
        for bundle in utterance.place:
            pairs = [(word, next(remaining)) for word in WORD.findall(bundle.text.written)]
            if bundle.first(GUESSES):
                has_earlier = True
            elif any(guess for _, guess in pairs):
                tags = ["_".join(guess.tag.split()) if guess else NOTHING for _, guess in pairs]
                for line in _guess_lines(bundle.text.written, tags, in_bytes):
                    lines.add_after(_block(bundle)[-1].last_line, line)
                guesses += [Guess(bundle.text.line, word, *guess) for word, guess in pairs if guess]
    return FillResult(guesses, kept, lines.to_bytes(), (EARLIER_GUESSES_STAY,) * has_earlier)


def _block(bundle: Bundle) -> list[Field]:
    """Return a line of text and its interlinear lines, which Toolbox needs to stay together.

    They end with the last known one before the translation, or with unknown ones right below it.
    """
    below = list(takewhile(lambda f: role_of(f.marker) is not Role.TRANSLATION, bundle.below))
    known = max(
        (at for at, f in enumerate(below, 1) if role_of(f.marker) in INTERLINEAR), default=0
    )
    block = [bundle.text, *below[:known]]
    for field in below[known:]:
        if field.line > block[-1].last_line + 1 or role_of(field.marker) is not Role.UNKNOWN:
            break
        block.append(field)
    return block


def _aligns_by_bytes(bundles: list[Bundle]) -> bool:
    """Toolbox counts bytes. Other programs count characters, which the lines must then show."""
    pairs = [pair for bundle in bundles for pair in pairwise(f.written for f in _block(bundle))]
    by_bytes, by_characters = (
        sum(set(starts(above, in_bytes)) <= set(starts(below, in_bytes)) for above, below in pairs)
        for in_bytes in (True, False)
    )
    return by_bytes >= by_characters


def _guess_lines(text: str, tags: list[str], in_bytes: bool) -> list[str]:
    """Put each tag in its word's column. If there is no room, repeat the words with wider gaps."""

    def width(item: str) -> int:
        return len(item.encode() if in_bytes else item)

    def line(marker: str, items: list[str], columns: list[int]) -> str:
        ends = [0, *(column + width(item) for column, item in zip(columns, items, strict=True))]
        placed = zip(items, columns, ends, strict=False)
        return f"\\{marker} " + "".join(" " * (start - end) + item for item, start, end in placed)

    columns = starts(text, in_bytes)
    gaps = (after - before for before, after in pairwise(columns))
    if "\n" not in text and all(width(tag) < gap for tag, gap in zip(tags, gaps, strict=False)):
        return [line(GUESSES, tags, columns)]
    words = WORD.findall(text)
    widths = (1 + max(map(width, pair)) for pair in zip(words[:-1], tags, strict=False))
    columns = list(accumulate(widths, initial=0))
    return [line(ADDED_WORDS, words, columns), line(GUESSES, tags, columns)]
