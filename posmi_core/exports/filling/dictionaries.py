"""Fills a dictionary: each entry without a class gets a guess, in the dictionary's own classes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from posmi_core.corpus.dictionaries import lift, read_entries, tables, toolbox
from posmi_core.corpus.dictionaries.entries import Entry, guess_note, guessed_class
from posmi_core.corpus.formats.standard_format import Field
from posmi_core.corpus.formats.xml_files import Element
from posmi_core.exports.filling.filler import FillRequest, FillResult, Guess
from posmi_core.exports.filling.splicing import EditableLines, EditableXml, escaped, start_tag
from posmi_core.store.run import session_of
from posmi_core.teaching.dictionary_comparison import Comparison
from posmi_core.teaching.entry_guesses import WordGuess, guess_entries

P = TypeVar("P")

BEFORE_CLASS = frozenset({"hm", "lc", "ph", "a", "u"})  # the markers that MDF puts above \ps
NOTE_TYPES = ("grammar", "", "posmi")  # FLEx shows the first two. A sense may have one of each
ON_MODIFICATION_TIMES = (
    "The entries keep their dates. When FLEx imports this file, do not let it skip entries with "
    "the same modification time."
)
ON_CONFLICTS = (
    "Senses whose grammatical info was there already, though with no class of yours: {:,}. By "
    "default FLEx keeps its own, and ignores their guesses. To take them, choose “import the "
    "conflicting data and overwrite the current data”. That also undoes any change that you have "
    "made to these entries in FLEx since the export."
)
NO_TEXTS = (
    "This model has no sentences, so the guesses are from the words and their glosses alone. "
    "Its run, or the model with a corpus, gives better ones."
)


class _Placed(NamedTuple, Generic[P]):
    """A guess, the note that marks it as one, and where in the file they go."""

    place: P
    tag: str
    note: str


def _guess_blanks(
    request: FillRequest, placed: Iterable[tuple[Entry, P]]
) -> tuple[list[_Placed[P]], FillResult]:
    """Return the guesses for the blank entries, and all of the result but the new file."""
    placed, session, file = list(placed), session_of(request.source), request.file
    classed = {(entry.headword, entry.line) for entry, _ in placed if entry.classes}
    blank = [(entry, place) for entry, place in placed if not entry.classes]
    dictionary = read_entries(request.whole, file.encoding, file.layout, request.tag_column)
    entries = [replace(e, capitalised=dictionary.entries[0].capitalised) for e, _ in blank]
    guesses = guess_entries(session, dictionary, entries)
    found = [(*pair, g) for pair, g in zip(blank, guesses, strict=True) if g and g.is_familiar]
    notes = [*dictionary.notes, dictionary.summary]
    if session.baseline.corpus_if_any is None:
        notes.append(NO_TEXTS)
    else:
        notes.append(
            "The texts have {in_texts:,} of the entries. The dictionary's own classes cover "
            "{coverage:.0f}% of the tokens.".format_map(Comparison(session, dictionary).coverage())
        )
        if absent := sum(not guess.tokens for *_, guess in found):
            notes.append(f"Guesses by gloss or spelling, for words that no text has: {absent:,}.")
    if left := sum(not guess.is_familiar for guess in guesses if guess):
        notes.append(f"Words that are like those of no class so far, and have no guess: {left:,}.")
    written = [Guess(entry.line, entry.headword, g.tag, g.probability) for entry, _, g in found]
    places = [_Placed(place, guess.tag, _note(entry, guess)) for entry, place, guess in found]
    return places, FillResult(written, len(classed), b"", tuple(notes))


def _note(entry: Entry, guess: WordGuess) -> str:
    basis = "" if guess.tokens else "gloss" if entry.glosses else "spelling"
    return guess_note(guess.tag, guess.probability, basis)


def fill_table(request: FillRequest) -> FillResult:
    rows = tables.EntryRows(request.file, request.tag_column)
    _, filled = _guess_blanks(request, ((entry, None) for entry in rows.entries()))
    return replace(filled, output=rows.table)


def fill_toolbox(request: FillRequest) -> FillResult:
    markers, lines = toolbox.markers(request.file, request.tag_column), EditableLines(request.file)
    places, filled = _guess_blanks(request, toolbox.entry_fields(request.file, markers))
    for record, tag, note in places:
        notes = [f for f in record if f.marker.lower() == toolbox.GUESS and guessed_class(f.value)]
        vacant = {"", *(guessed_class(old.value) for old in notes)}
        fields = [f for f in record if f.marker.lower() == markers.word_class.lower()]
        field = next((f for f in fields if f.value in vacant), None)
        _remove(lines, [*notes, *filter(None, [field])])
        head = takewhile(lambda f: f.marker.lower() in BEFORE_CLASS, record[1:])
        after = (field or [record[0], *head, *fields][-1]).last_line
        lines.add_after(after, f"\\{field.marker if field else markers.word_class} {tag}")
        lines.add_after(after, f"\\{toolbox.GUESS} {note}")
    return replace(filled, output=lines.to_bytes())


def _remove(lines: EditableLines, fields: Sequence[Field]) -> None:
    for field in fields:
        for number in range(field.line, field.last_line + 1):
            lines[number] = None


def fill_lift(request: FillRequest) -> FillResult:
    markup = EditableXml(request.file)
    placed = (
        pair for pair in lift.entry_elements(request.file) if lift.main_entry_of(pair[1]) is None
    )
    places, filled = _guess_blanks(request, placed)
    for guess in places:
        entry = guess.place
        for sense in entry.children("sense"):
            _write_in_sense(markup, sense, guess)
        if not entry.children("sense"):
            added = f"<sense>{_class_element(guess)}{_note_element(guess, ())}</sense>"
            markup.add_after(entry.children()[-1], [added])
    notes = [*filled.notes, *[ON_MODIFICATION_TIMES] * bool(places)]
    if conflicts := sum(len(entry.find("sense", "grammatical-info")) for entry, *_ in places):
        notes.append(ON_CONFLICTS.format(conflicts))
    return replace(filled, output=markup.to_bytes(), notes=tuple(notes))


def _class_element(guess: _Placed[Element]) -> str:
    return start_tag("grammatical-info", {"value": guess.tag}, empty=True)


def _note_element(guess: _Placed[Element], others: Sequence[Element]) -> str:
    taken = {note.get("type") for note in others}
    kind = next((kind for kind in NOTE_TYPES if kind not in taken), NOTE_TYPES[-1])
    form = f'<form lang="en"><text>{escaped(guess.note)}</text></form>'
    return f"{start_tag('note', {'type': kind} if kind else {})}{form}</note>"


def _write_in_sense(markup: EditableXml, sense: Element, guess: _Placed[Element]) -> None:
    """An earlier guess gives way. FLEx writes a class that is unknown as an empty value."""
    earlier = [note for note in sense.children("note") if guessed_class(note.text)]
    note = _note_element(guess, [note for note in sense.children("note") if note not in earlier])
    for old in earlier:
        markup.remove(old)
    if info := next(iter(sense.children("grammatical-info")), None):
        markup.set_attribute(info, "value", guess.tag)
        markup.add_after(info, [note])
    elif children := [child for child in sense.children() if child not in earlier]:
        markup.add_before(children[0], [_class_element(guess), note])
    else:
        markup.add_inside(sense, _class_element(guess) + note)
