"""From a batch of answers, which names its tags, to edits."""

from collections import Counter, defaultdict

from posmi_core.corpus.upos import UPOS
from posmi_core.methods import IMPORTED
from posmi_core.model.corrections import checked_name, entry_edits, token_edit
from posmi_core.model.edits import Checks, Forget
from posmi_core.support.errors import PosmiError, counted, quote
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.sheets import word_to_tag
from posmi_core.teaching.tag_names import match_tags

MOST_LISTED = 10


def record(editor: Editor, batch: AnswerBatch) -> int:
    """Make edits of a batch. Returns how many of its tokens, entries and checks were new.

    Tags that the model lacks are added. What the user should know is added to the batch's notices.
    """
    if batch.elsewhere and editor.session.trained.method.name == IMPORTED:
        raise PosmiError(
            "This run holds another tool's labels and no model, so it can only learn from the "
            "sentences of its own corpus. A refit of it can learn from others."
        )
    names = match_tags([*batch.tags(), *batch.checks.values()], editor.corrections, batch.typed)
    clusters = _clusters_of_tags(editor, batch, names)
    count = _record_checks(editor, batch, names) + _record_tokens(editor, batch, clusters)
    _record_words(editor, batch, clusters)
    return count + _record_entries(editor, batch, clusters)


def _clusters_of_tags(editor: Editor, batch: AnswerBatch, names: dict[str, str]) -> dict[str, int]:
    """Find or add a cluster for each tag. names: each tag as the model spells it."""
    tags, before, clusters = batch.tags(), list(editor.corrections.names), {}
    for tag, _ in Counter(tags).most_common():
        found = editor.existing(names[tag])
        quietly = len(tags) > 2 or names[tag] in UPOS  # which are on offer before they are used
        clusters[tag] = editor.add(names[tag], quietly) if found is None else found
    new = sorted(set(editor.corrections.names[len(before) :]).difference(UPOS))
    if new and batch.typed and len(tags) > 2 and not all(map(str.isdecimal, before)):
        listed = ", ".join(map(quote, new[:MOST_LISTED])) + ", …" * (len(new) > MOST_LISTED)
        batch.notices.append(f"The run has {counted(len(new), 'new tag')}: {listed}.")  # a slip?
    return clusters


def _record_tokens(editor: Editor, batch: AnswerBatch, clusters: dict[str, int]) -> int:
    corrections, text, answered = editor.corrections, editor.session.text, []
    for sentence, tags in [((), batch.answers), *batch.elsewhere.items()]:
        known = corrections.elsewhere.get(sentence, {}) if sentence else corrections.answers
        new = {at: clusters[tag] for at, tag in tags.items() if known.get(at) != clusters[tag]}
        if new:
            source = batch.sentence_sources.get(sentence, batch.source)
            editor.apply(token_edit(sentence, new, source))
        for at, cluster in new.items():
            answered.append((sentence[at] if sentence else text.words[text.tokens[at]], cluster))
    if len(answered) > 1:
        editor.summary.append(f"Answered {counted(len(answered), 'token')}")
    elif answered and not (batch.always_at or batch.always):
        word, cluster = answered[0]
        editor.summary.append(f"Answered {quote(corrections.names[cluster])} for {quote(word, 30)}")
    return len(answered)


def _tagged_words(editor: Editor, batch: AnswerBatch) -> dict[str, str]:
    session = editor.session
    by_token = {word_to_tag(session, session.text, at): batch.answers[at] for at in batch.always_at}
    return batch.always | by_token


def _record_words(editor: Editor, batch: AnswerBatch, clusters: dict[str, int]) -> None:
    corrections, by_name = editor.corrections, defaultdict[str, list[str]](list)
    for word, tag in _tagged_words(editor, batch).items():
        name = corrections.names[clusters[tag]]
        if word not in corrections.pins or corrections.names[corrections.moves[word]] != name:
            by_name[name].append(word)
    for name, words in by_name.items():
        editor.tag_words(words, name)


def _record_entries(editor: Editor, batch: AnswerBatch, clusters: dict[str, int]) -> int:
    entries = {word: sorted({clusters[tag] for tag in tags}) for word, tags in batch.listed.items()}
    known = editor.corrections.listed
    if new := {word: allowed for word, allowed in entries.items() if known.get(word) != allowed}:
        for edit in entry_edits(new, dict.fromkeys(new, batch.source) | batch.entry_sources):
            editor.apply(edit)
        editor.summary.append(f"Took {counted(len(new), 'word')} from a dictionary")
    return len(new)


def _record_checks(editor: Editor, batch: AnswerBatch, names: dict[str, str]) -> int:
    """A check adds no cluster. A token that the model has learned from cannot measure it."""
    checks, answers = editor.corrections.checks, editor.corrections.answers
    tags: dict[str, int | str] = {}
    for tag in set(batch.checks.values()):
        found = editor.existing(names[tag])
        tags[tag] = checked_name(names[tag], -1) if found is None else found
    fair = {at: tags[tag] for at, tag in batch.checks.items() if at in checks or at not in answers}
    if lost := len(batch.checks) - len(fair):
        batch.notices.append(
            f"Left out of the check: {counted(lost, 'token')} that the model had learned from."
        )
    if batch.checks and batch.chosen:
        batch.notices.append(
            "These were chosen as hard questions, so the estimate will be too low. "
            "A spot check draws its tokens at random."
        )
    if new := {at: tag for at, tag in fair.items() if checks.get(at) != tag}:
        editor.apply(Checks(positions=list(new), tags=list(new.values())))
        editor.summary.append(f"Checked {counted(len(new), 'token')}")
    return len(new)


def withdraw(editor: Editor, batch: AnswerBatch) -> None:
    """Take back whatever was said of the batch's tokens and words."""
    if words := [*_tagged_words(editor, batch), *batch.listed]:
        editor.apply(Forget(words=words))
    for sentence, tags in [((), batch.answers), *batch.elsewhere.items()]:
        if tags:
            editor.apply(token_edit(sentence, dict.fromkeys(tags), batch.source))
    if batch.checks:
        editor.apply(Checks(positions=list(batch.checks), tags=[None] * len(batch.checks)))
    editor.summary.append(f"Withdrew {counted(len(batch.tags()) + len(batch.checks), 'answer')}")
