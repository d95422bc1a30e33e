"""Fills a FLEx text. Each phrase gains a note with a guess for each word that has no category.

FLEx's importer has no place for a guessed category. It drops a word's `pos`, or takes it for the
linguist's own analysis whatever its status. A phrase's note is kept, and cannot be mistaken.
"""

from posmi_core.corpus.formats import flex
from posmi_core.corpus.formats.xml_files import elements
from posmi_core.exports.filling.filler import FillRequest, FillResult, Guess
from posmi_core.exports.filling.splicing import EditableXml, escaped, start_tag
from posmi_core.exports.filling.transcripts import EARLIER_GUESSES_STAY, with_guesses

NOTE_START = "posmi guessed: "
IN_FLEX = (
    "The guesses are in a note on each phrase, which FLEx shows on its Note line once the text is "
    "imported. They change no analysis and add no category."
)


def fill(request: FillRequest) -> FillResult:
    systems, markup = flex.WritingSystems(request.file), EditableXml(request.file)
    transcript = flex.transcript(request.file, request.tag_column, systems)
    language = systems.translation or systems.classes or "en"
    opening = start_tag("item", {"type": "note", "lang": language}) + NOTE_START
    phrases = (element for element in elements(request.file, "phrases/*") if element.tag != "item")
    guesses, kept, has_earlier = list[Guess](), 0, False
    for phrase, (utterance, found) in zip(phrases, with_guesses(request, transcript), strict=True):
        kept += sum(map(bool, utterance.tags))
        if any(note.text.startswith(NOTE_START) for note in flex.items(phrase, "note")):
            has_earlier = True
            continue
        lines = [word.line for word in utterance.place] or [phrase.line] * len(found)
        words = zip(lines, utterance.words, found, strict=True)
        if new := [Guess(line, word, *guess) for line, word, guess in words if guess]:
            listed = "; ".join(f"{g.word} {g.tag} ({g.probability:.0%})" for g in new)
            markup.add_after(phrase.children()[-1], [f"{opening}{escaped(listed)}</item>"])
            guesses += new
    notes = [IN_FLEX] * bool(guesses) + [EARLIER_GUESSES_STAY] * has_earlier
    return FillResult(guesses, kept, markup.to_bytes(), tuple(notes))
