"""From what was given, by the names of tags, to edits."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.text import Text
from posmi_core.corpus.upos import UPOS
from posmi_core.model.corrections import Corrections, checked_name
from posmi_core.model.edits import Answers, Checks, Forget, Listing, Move
from posmi_core.support.errors import quote
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.given import Given
from posmi_core.teaching.sheets import pinned_word

MOST_LISTED = 10


def offered_tags(corrections: Corrections) -> list[str]:
    """The run's names, in an order that gives no guess away. The universal tags are offered too,
    unless most of the names are others."""
    names = {corrections.names[c] for c in corrections.clusters if corrections.names[c] != str(c)}
    names |= {tag for tag in corrections.checks.values() if isinstance(tag, str)}
    own = sorted(names.difference(UPOS), key=str.casefold)
    if 2 * len(own) > len(names):
        return sorted(names, key=str.casefold)
    return [*UPOS, *own]


def _key(tag: str) -> str:
    """What is left of a tag however it is typed."""
    folded = unicodedata.normalize("NFKC", tag).casefold()
    return folded.rstrip(".") if folded.rstrip(".").isalpha() else folded


def _spellings(tags: Sequence[str], corrections: Corrections, typed: bool) -> dict[str, str]:
    """Each tag as the run spells it. Letter case is kept where it may tell two tag sets apart."""
    clean = {tag: " ".join(normalise(tag).split()) for tag, _ in Counter(tags).most_common()}
    names = [*corrections.names, *(t for t in corrections.checks.values() if isinstance(t, str))]
    folded, keys = {_key(name): name for name in reversed(names)}, set(map(_key, clean.values()))
    offered = {_key(name): name for name in offered_tags(corrections)} | folded
    if typed and keys <= offered.keys():
        folded = offered
    if not typed and not keys <= folded.keys():
        return clean
    return {
        tag: own if own in names else folded.setdefault(_key(own), own)
        for tag, own in clean.items()
    }


def _existing(name: str, corrections: Corrections) -> int | None:
    known = name in corrections.names or name.isdecimal()
    return corrections.find(name)[0] if known else None


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _note_new_tags(given: Given, tags: set[str], corrections: Corrections) -> None:
    """One may be a slip of the hand."""
    if new := sorted(tag for tag in tags - {*corrections.names, *UPOS} if not tag.isdecimal()):
        listed = ", ".join(map(quote, new[:MOST_LISTED])) + ", …" * (len(new) > MOST_LISTED)
        given.notices.append(f"The run has {_counted(len(new), 'new tag')}: {listed}.")


def record(editor: Editor, text: Text, given: Given) -> int:
    """Tags that the run lacks are added. Returns how many answers, entries or checks were new."""
    own, tags = editor.corrections, given.tags()
    names, clusters = _spellings([*tags, *given.checks.values()], own, given.typed), {}
    if given.typed and len(tags) > 2 and not all(map(str.isdecimal, own.names)):
        _note_new_tags(given, {names[tag] for tag in tags}, own)
    for tag, _ in Counter(tags).most_common():
        found = _existing(names[tag], own)
        quietly = len(tags) > 2 or names[tag] in UPOS  # which are on offer before they are used
        clusters[tag] = editor.add(names[tag], quietly) if found is None else found
    checks = _checks(editor, given, names)
    said: list[tuple[str, int]] = []

    def answer(known: dict[int, int], table: dict[int, str], words: list[str] | None) -> None:
        if new := {
            at: clusters[tag] for at, tag in table.items() if known.get(at) != clusters[tag]
        }:
            editor.apply(Answers(positions=[*new], clusters=[*new.values()], sentence=words))
            spelled = words.__getitem__ if words else lambda at: text.words[text.tokens[at]]
            said.extend((spelled(at), cluster) for at, cluster in new.items())

    answer(own.answers, given.answers, None)
    for words, table in given.elsewhere.items():
        answer(own.elsewhere.get(words, {}), table, list(words))
    if len(said) > 1:
        editor.summary.append(f"Answered {_counted(len(said), 'token')}")
    elif said and not (given.always_at or given.always):
        editor.summary.append(
            f"Answered {quote(own.names[said[0][1]])} for {quote(said[0][0], 30)}"
        )
    always = given.always | {
        pinned_word(text, at, own): given.answers[at] for at in given.always_at
    }
    pins: dict[str, list[str]] = {}
    for word, tag in always.items():
        if word not in own.pins or own.names[own.moves[word]] != own.names[clusters[tag]]:
            pins.setdefault(own.names[clusters[tag]], []).append(word)
    for name, pinned in pins.items():
        editor.move(pinned, name, pinned=True)
        editor.learn()
    listed = {word: sorted({clusters[tag] for tag in one}) for word, one in given.listed.items()}
    if listed := {word: one for word, one in listed.items() if own.listed.get(word) != one}:
        editor.apply(Listing(words=listed))
        editor.summary.append(f"Took {_counted(len(listed), 'word')} from a dictionary")
    return len(said) + len(listed) + checks


def _checks(editor: Editor, given: Given, names: dict[str, str]) -> int:
    """A token that the model has learned from cannot measure it."""
    own, tags = editor.corrections, dict[str, int | str]()
    for tag in set(given.checks.values()):
        found = _existing(names[tag], own)
        tags[tag] = checked_name(names[tag], -1) if found is None else found
    free = {at: t for at, t in given.checks.items() if at in own.checks or at not in own.answers}
    if lost := len(given.checks) - len(free):
        given.notices.append(
            f"Left out of the check: {_counted(lost, 'token')} that the model had learned from."
        )
    if given.checks and given.chosen:
        given.notices.append(
            "These were chosen as hard questions, so the estimate will be too low. "
            "A spot check draws its tokens at random."
        )
    if new := {at: tags[tag] for at, tag in free.items() if own.checks.get(at) != tags[tag]}:
        editor.apply(Checks(positions=list(new), tags=list(new.values())))
        editor.summary.append(f"Checked {_counted(len(new), 'token')}")
    return len(new)


def withdraw(editor: Editor, text: Text, given: Given) -> None:
    """Take back whatever was said of these tokens and words."""
    own = editor.corrections
    words = [*given.always, *given.listed, *(pinned_word(text, at, own) for at in given.always_at)]
    if words:
        editor.apply(Forget(words=words))
    tables = [(None, given.answers), *((list(w), table) for w, table in given.elsewhere.items())]
    for sentence, table in tables:
        if table:
            editor.apply(
                Answers(positions=[*table], clusters=[None] * len(table), sentence=sentence)
            )
    if given.checks:
        editor.apply(Checks(positions=list(given.checks), tags=[None] * len(given.checks)))
    editor.summary.append(f"Withdrew {_counted(len(given.tags()) + len(given.checks), 'answer')}")


def earlier(corrections: Corrections, count: int) -> Corrections:
    """With today's clusters and checks, and what had been taught by the so-manyth answer."""
    past, left = Corrections(corrections.first_names, (), corrections.casing), count
    for edit in corrections.edits:
        if isinstance(edit, Answers):
            size = max(0, left)
            past.apply(
                edit.model_copy(
                    update={"positions": edit.positions[:size], "clusters": edit.clusters[:size]}
                )
            )
        elif isinstance(edit, Listing):
            words = np.random.default_rng(0).permutation(list(edit.words))[: max(0, left)].tolist()
            past.apply(Listing(words={word: edit.words[word] for word in words}))
        elif left > 0 or not isinstance(edit, Move | Forget):
            past.apply(edit)
        left = count - past.answer_count if left > 0 else 0
    return past
