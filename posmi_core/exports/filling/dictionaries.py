"""Fills a dictionary: each entry without a class gets a guess, in the dictionary's own classes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from posmi_core.corpus.dictionaries import lift, read_entries, tables, toolbox
from posmi_core.corpus.dictionaries.entries import Entry, guess_note, guessed_class
from posmi_core.corpus.formats.standard_format import Field
from posmi_core.corpus.formats.xml_files import Element
from posmi_core.exports.filling.filler import Filled, Guess, Request
from posmi_core.exports.filling.splicing import Lines, Markup, escaped, start_tag
from posmi_core.model.model import Model
from posmi_core.store.run import session_of
from posmi_core.teaching.dictionary_comparison import Comparison, WordGuess, model_guesses

P = TypeVar("P")

BEFORE_CLASS = frozenset({"hm", "lc", "ph", "a", "u"})  # the markers that MDF puts above \ps
NOTE_TYPES = ("grammar", "", "posmi")  # FLEx shows the first two. A sense may have one of each
FOR_FLEX = (
    "The entries keep their dates. When FLEx imports this file, do not let it skip entries with "
    "the same modification time."
)
IN_CONFLICT = (
    "Senses whose grammatical info was there already, though with no class of yours: {:,}. By "
    "default FLEx keeps its own, and ignores their guesses. To take them, choose “import the "
    "conflicting data and overwrite the current data”. That also undoes any change that you have "
    "made to these entries in FLEx since the export."
)
NO_TEXTS = (
    "A model has no sentences, so these guesses are from the words alone. A run gives better."
)


def _guessed(
    request: Request, placed: Iterable[tuple[Entry, P]]
) -> tuple[list[tuple[P, WordGuess]], Filled]:
    """Where to write each guess; and all of the result but the new file."""
    placed, source, file = list(placed), request.source, request.file
    classed = {(entry.headword, entry.line) for entry, _ in placed if entry.classes}
    blank = [(entry, place) for entry, place in placed if not entry.classes]
    dictionary = read_entries(request.whole, file.encoding, file.layout, request.tag_column)
    entries = [replace(e, capitalised=dictionary.entries[0].capitalised) for e, _ in blank]
    notes = [*dictionary.notes, dictionary.summary]
    if isinstance(source, Model) and source.corpus is None:
        guesses = model_guesses(source, entries)
        notes.append(NO_TEXTS)
    else:
        guesses = (comparison := Comparison(session_of(source), dictionary)).guesses(entries)
        notes.append(
            "The texts have {in_texts:,} of the entries. The dictionary's own classes cover "
            "{coverage:.0f}% of the tokens.".format_map(comparison.coverage())
        )
        if spelled := sum(not guess.tokens for guess in guesses if guess):
            notes.append(f"Guesses by spelling alone, for words that no text has: {spelled:,}.")
    if left := sum(e.kind == "word" and not g for e, g in zip(entries, guesses, strict=True)):
        notes.append(f"Words that are like those of no class so far, and have no guess: {left:,}.")
    found = [(entry, place, g) for (entry, place), g in zip(blank, guesses, strict=True) if g]
    written = [Guess(entry.line, entry.headword, g.tag, g.probability) for entry, _, g in found]
    return [(place, g) for _, place, g in found], Filled(written, len(classed), b"", tuple(notes))


def _note(guess: WordGuess) -> str:
    return guess_note(guess.tag, guess.probability, by_spelling=not guess.tokens)


def fill_table(request: Request) -> Filled:
    rows = tables.EntryRows(request.file, request.tag_column)
    _, filled = _guessed(request, ((entry, None) for entry in rows.entries()))
    return replace(filled, into=rows.table)


def fill_toolbox(request: Request) -> Filled:
    markers, lines = toolbox.markers(request.file, request.tag_column), Lines(request.file)
    places, filled = _guessed(request, toolbox.entry_fields(request.file, markers))
    for record, guess in places:
        notes = [f for f in record if f.marker.lower() == toolbox.GUESS and guessed_class(f.value)]
        vacant = {"", *(guessed_class(note.value) for note in notes)}
        fields = [f for f in record if f.marker.lower() == markers.word_class.lower()]
        field = next((f for f in fields if f.value in vacant), None)
        _remove(lines, [*notes, *filter(None, [field])])
        head = takewhile(lambda f: f.marker.lower() in BEFORE_CLASS, record[1:])
        after = (field or [record[0], *head, *fields][-1]).last_line
        lines.add_after(after, f"\\{field.marker if field else markers.word_class} {guess.tag}")
        lines.add_after(after, f"\\{toolbox.GUESS} {_note(guess)}")
    return replace(filled, into=lines.to_bytes())


def _remove(lines: Lines, fields: Sequence[Field]) -> None:
    for field in fields:
        for number in range(field.line, field.last_line + 1):
            lines[number] = None


def fill_lift(request: Request) -> Filled:
    markup = Markup(request.file)
    placed = (
        pair for pair in lift.entry_elements(request.file) if lift.main_entry_of(pair[1]) is None
    )
    places, filled = _guessed(request, placed)
    for entry, guess in places:
        for sense in entry.children("sense"):
            _in_sense(markup, sense, guess)
        if not entry.children("sense"):
            added = f"<sense>{_class_element(guess)}{_note_element(guess, ())}</sense>"
            markup.add_after(entry.children()[-1], [added])
    notes = [*filled.notes, *[FOR_FLEX] * bool(places)]
    if conflicts := sum(len(entry.find("sense", "grammatical-info")) for entry, _ in places):
        notes.append(IN_CONFLICT.format(conflicts))
    return replace(filled, into=markup.to_bytes(), notes=tuple(notes))


def _class_element(guess: WordGuess) -> str:
    return start_tag("grammatical-info", {"value": guess.tag}, empty=True)


def _note_element(guess: WordGuess, others: Sequence[Element]) -> str:
    taken = {note.get("type") for note in others}
    kind = next((kind for kind in NOTE_TYPES if kind not in taken), NOTE_TYPES[-1])
    form = f'<form lang="en"><text>{escaped(_note(guess))}</text></form>'
    return f"{start_tag('note', {'type': kind} if kind else {})}{form}</note>"


def _in_sense(markup: Markup, sense: Element, guess: WordGuess) -> None:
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
