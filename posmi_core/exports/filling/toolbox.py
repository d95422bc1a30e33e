"""Fills a Toolbox text. Each line of it gets a line of guesses, aligned with its words."""

from itertools import takewhile

from posmi_core.corpus.formats import toolbox
from posmi_core.corpus.formats.tiers import GUESSES, role_of
from posmi_core.corpus.formats.toolbox import INTERLINEAR, WORD, Bundle, starts
from posmi_core.exports.filling.filler import Filled, Guess, Request
from posmi_core.exports.filling.splicing import Lines
from posmi_core.exports.filling.transcripts import EARLIER, guessed

NOTHING = "***"  # as Toolbox writes it


def fill(request: Request) -> Filled:
    transcript, lines = toolbox.transcript(request.file, request.tag_column), Lines(request.file)
    sentences = list(guessed(request, transcript))
    bundles = [bundle for utterance, _ in sentences for bundle in utterance.place]
    in_bytes = request.file.is_utf8 and _aligned(bundles, True) > _aligned(bundles, False)
    guesses, kept, earlier = list[Guess](), 0, False
    for utterance, classes in sentences:
        words = zip(utterance.words, utterance.tags, classes, strict=True)
        for bundle in utterance.place:
            own = [next(words) for _ in WORD.findall(bundle.text.written)]
            kept += sum(bool(tag) for _, tag, _ in own)
            new = [found if not tag else None for _, tag, found in own]
            if bundle.first(GUESSES):
                earlier = True
            elif any(new):
                tags = ["_".join(found[0].split()) if found else NOTHING for found in new]
                line = _in_columns(tags, starts(bundle.text.written, in_bytes), in_bytes)
                lines.add_after(_last_line(bundle), f"\\{GUESSES} {line}")
                pairs = zip(own, new, strict=True)
                guesses += [Guess(bundle.text.line, w[0], *found) for w, found in pairs if found]
    return Filled(guesses, kept, lines.to_bytes(), (EARLIER,) * earlier)


def _aligned(bundles: list[Bundle], in_bytes: bool) -> int:
    """How many have a line below them with an item under each word."""
    return sum(
        set(starts(bundle.text.written, in_bytes)) <= set(starts(bundle.below[0].written, in_bytes))
        for bundle in bundles[:2_000]
        if bundle.below
    )


def _in_columns(tags: list[str], columns: list[int], in_bytes: bool) -> str:
    parts, width = list[str](), 0
    for tag, column in zip(tags, columns, strict=True):
        parts.append(" " * max(bool(parts), column - width) + tag)
        width += len(parts[-1].encode()) if in_bytes else len(parts[-1])
    return "".join(parts)


def _last_line(bundle: Bundle) -> int:
    """Toolbox needs the interlinear lines together."""
    block = takewhile(lambda field: role_of(field.marker) in INTERLINEAR, bundle.below)
    return [bundle.text, *block][-1].last_line
