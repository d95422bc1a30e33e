"""From a batch of answers, which names its tags, to edits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from posmi_core.corpus.upos import UPOS
from posmi_core.methods import IMPORTED
from posmi_core.model.corrections import checked_name, entry_edits, token_edit
from posmi_core.model.edits import USER, Checks, Edit, Forget, NarrowTokens
from posmi_core.support.errors import PosmiError, counted, quote
from posmi_core.teaching.abbreviations import spelling_key
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.sheets import word_to_tag
from posmi_core.teaching.tag_names import TagMatch, match_tags

MOST_LISTED = 10
Matches = Mapping[str, TagMatch]
Clusters = Mapping[str, list[int]]
"""For each tag as it was written, the clusters that it allows: usually one."""


def record(editor: Editor, batch: AnswerBatch) -> int:
    """Make edits of a batch. Returns how many of its tokens, entries and checks were new.

    Tags that the model lacks are added. What the user should know is added to the batch's notices.
    """
    if batch.elsewhere and editor.session.trained.method.name == IMPORTED:
        raise PosmiError(
            "This run holds another tool's labels and no model, so it can only learn from the "
            "sentences of its own corpus. A refit of it can learn from others."
        )
    matches = match_tags(batch, editor.corrections)
    batch.notices += _notices(editor, batch, matches)
    clusters = _clusters_of_tags(editor, batch, matches)
    count = _record_checks(editor, batch, matches) + _record_tokens(editor, batch, clusters)
    _record_words(editor, batch, clusters)
    return count + _record_entries(editor, batch, clusters)


def _some(items: list[str]) -> str:
    return ", ".join(items[:MOST_LISTED]) + ", …" * (len(items) > MOST_LISTED)


def _notices(editor: Editor, batch: AnswerBatch, matches: Matches) -> list[str]:
    """Say what was not read just as it was written, and which new tags may be slips."""
    corrections, notices, answered = editor.corrections, [], set(batch.tags())
    unseen = {tag: match for tag, match in matches.items() if tag not in batch.confirmed}
    if blank := [tag for tag, match in unseen.items() if not match.names and tag in answered]:
        count = counted(sum(matches[tag].uses for tag in blank), "answer")
        notices.append(f"Skipped {count} with no tag: {_some([*map(quote, blank)])}.")
    elsewhere = (tag for tags in batch.elsewhere.values() for tag in tags.values())
    if choices := sum(len(matches[tag].names) > 1 for tag in elsewhere):
        notices.append(
            f"Skipped {counted(choices, 'answer')} with a choice of tags, which only a token of "
            "the run's own corpus can have."
        )
    if batch.on_screen:
        return notices
    single = {tag: match.names[0] for tag, match in unseen.items() if len(match.names) == 1}
    if pairs := [
        f"{quote(tag)} as {quote(name)}"
        for tag, name in single.items()
        if spelling_key(tag.strip()) != spelling_key(name)
    ]:
        notices.append(
            f"Read {_some(pairs)}. One can be kept apart (`posmi answer --read-tag n=n`)."
        )
    new = sorted({name for tag, name in single.items() if matches[tag].is_new and tag in answered})
    if new and corrections.tags() and batch.typed and len(batch.tags()) > 2:
        notices.append(f"The run has {counted(len(new), 'new tag')}: {_some([*map(quote, new)])}.")
    if doubtful := [
        f"{quote(single[tag])} may be {quote(match.perhaps)}"
        for tag, match in unseen.items()
        if match.perhaps
    ]:
        notices.append(f"{_some(doubtful)}. If so, merge the two (`posmi edit RUN --merge A,B`).")
    numbers = [quote(name) for name in single.values() if corrections.is_number(name)]
    if numbers and not batch.typed:
        notices.append(
            f"{_some(numbers)}: taken for the unnamed cluster with that number. For a tag of your "
            "own, name that cluster first."
        )
    return notices


def _clusters_of_tags(editor: Editor, batch: AnswerBatch, matches: Matches) -> Clusters:
    """Find or add the clusters for each tag that teaches, the commonest first."""
    tags = batch.tags()
    answered, clusters = set(tags), defaultdict[str, list[int]](list)
    for tag, match in matches.items():
        for name in match.names if tag in answered else ():
            found = editor.corrections.labelled(name)
            quietly = len(tags) > 2 or name in UPOS  # which are on offer before they are used
            clusters[tag].append(found[0] if found else editor.add(name, quietly))
    return clusters


def _differ(editor: Editor, new: Iterable[int], known: Iterable[int | None]) -> bool:
    """Whether two sets of clusters give other labels. Clusters may share a name."""
    names = editor.corrections.names
    return {names[c] for c in new} != {names[c] for c in known if c is not None}


def _record_tokens(editor: Editor, batch: AnswerBatch, clusters: Clusters) -> int:
    corrections, text = editor.corrections, editor.session.text
    answered: list[tuple[str, list[int]]] = []
    for sentence, tags in [((), batch.answers), *batch.elsewhere.items()]:
        known = corrections.elsewhere.get(sentence, {}) if sentence else corrections.answers
        known_choices = {} if sentence else corrections.either
        new = {
            at: clusters[tag]
            for at, tag in tags.items()
            if (len(clusters[tag]) == 1 if sentence else clusters[tag])
            and _differ(editor, clusters[tag], known_choices.get(at, [known.get(at)]))
        }
        if single := {at: choice[0] for at, choice in new.items() if len(choice) == 1}:
            source = batch.sentence_sources.get(sentence, batch.source)
            editor.apply(token_edit(sentence, single, source))
        if several := {at: choice for at, choice in new.items() if len(choice) > 1}:
            editor.apply(NarrowTokens(positions=[*several], choices=[*several.values()]))
        for at, choice in new.items():
            answered.append((sentence[at] if sentence else text.words[text.tokens[at]], choice))
    if len(answered) > 1:
        editor.summary.append(f"Answered {counted(len(answered), 'token')}")
    elif answered and not (batch.always_at or batch.always):
        word, choice = answered[0]
        names = " or ".join(quote(corrections.names[cluster]) for cluster in choice)
        editor.summary.append(f"Answered {names} for {quote(word, 30)}")
    return len(answered)


def _tagged_words(editor: Editor, batch: AnswerBatch) -> dict[str, str]:
    session = editor.session
    by_token = {word_to_tag(session, session.text, at): batch.answers[at] for at in batch.always_at}
    return batch.always | by_token


def _record_words(editor: Editor, batch: AnswerBatch, clusters: Clusters) -> None:
    """A word that was moved stays so when the table of all answers is read back."""
    corrections, by_name = editor.corrections, defaultdict[str, list[str]](list)
    moved = corrections.tagged_words()
    for word, tag in _tagged_words(editor, batch).items():
        is_known = word in (corrections.pins if batch.on_screen else moved)
        known = [corrections.moves[word]] if is_known else []
        if len(clusters[tag]) == 1 and _differ(editor, clusters[tag], known):
            by_name[corrections.names[clusters[tag][0]]].append(word)
    for name, words in by_name.items():
        editor.tag_words(words, name)


def _record_entries(editor: Editor, batch: AnswerBatch, clusters: Clusters) -> int:
    """A word that is always one of several tags gets an entry too."""
    words = {w: [tag] for w, tag in _tagged_words(editor, batch).items() if len(clusters[tag]) > 1}
    known, new = editor.corrections.listed, {}
    for word, tags in (words | batch.listed).items():
        allowed = sorted({cluster for tag in tags for cluster in clusters[tag]})
        if allowed and _differ(editor, allowed, known.get(word, [])):
            new[word] = allowed
    for edit in entry_edits(new, dict.fromkeys(batch.listed, batch.source) | batch.entry_sources):
        editor.apply(edit)
    if new:
        editor.summary.append(f"Took {counted(len(new), 'word')} from a dictionary")
    return len(new)


def _record_checks(editor: Editor, batch: AnswerBatch, matches: Matches) -> int:
    """A check adds no cluster. A token that the model has learned from cannot measure it."""
    corrections, tags = editor.corrections, dict[str, int | str]()
    checks = corrections.checks
    for tag in set(batch.checks.values()):
        if len(names := matches[tag].names) == 1:
            tags[tag] = next(iter(corrections.labelled(names[0])), checked_name(names[0], -1))
    learned = (corrections.answers.keys() | corrections.either.keys()) - checks.keys()
    fair = {at: tag for at, tag in batch.checks.items() if at not in learned}
    if lost := len(batch.checks) - len(fair):
        batch.notices.append(
            f"Left out of the check: {counted(lost, 'token')} that the model had learned from."
        )
    if batch.checks and batch.chosen:
        batch.notices.append(
            "These were chosen as hard questions, so the estimate will be too low. "
            "A spot check draws its tokens at random."
        )
    name_of, given = corrections.name_of, {at: tags[tag] for at, tag in fair.items() if tag in tags}
    new = {
        at: t for at, t in given.items() if at not in checks or name_of(checks[at]) != name_of(t)
    }
    skipped = sorted(fair.keys() - given.keys() - checks.keys() - corrections.skipped_checks)
    if new or skipped:
        editor.apply(Checks(positions=list(new), tags=list(new.values()), skipped=skipped))
    editor.summary += [f"Checked {counted(len(new), 'token')}"] * bool(new)
    editor.summary += [f"Skipped {counted(len(skipped), 'check')}"] * bool(skipped)
    return len(new)


def withdraw(editor: Editor, batch: AnswerBatch) -> None:
    """Take back whatever was said of the batch's tokens and words."""
    _withdraw_words(editor, batch)
    for sentence, tags in [((), batch.answers), *batch.elsewhere.items()]:
        if tags:
            source = editor.corrections.sentence_sources.get(sentence, USER)
            editor.apply(token_edit(sentence, dict.fromkeys(tags), source))
    if batch.checks:
        editor.apply(Checks(positions=list(batch.checks), tags=[None] * len(batch.checks)))
    editor.summary.append(f"Withdrew {counted(len(batch.tags()) + len(batch.checks), 'answer')}")


def _withdraw_words(editor: Editor, batch: AnswerBatch) -> None:
    """`Forget` takes a word's tag and its whole entry, so what is to stay is said again."""
    corrections, tagged = editor.corrections, _tagged_words(editor, batch)
    if not (words := [*tagged, *batch.listed]):
        return
    still_tagged = (batch.listed.keys() - tagged.keys()) & corrections.moves.keys()
    still_listed = {}
    for word in words:
        withdrawn = batch.listed.get(word, ())
        listed = corrections.listed.get(word, ())
        if kept := [cluster for cluster in listed if corrections.names[cluster] not in withdrawn]:
            still_listed[word] = kept
    edits: list[Edit] = [
        Forget(words=words),
        *corrections.word_edits(still_tagged & corrections.pins, pinned=True),
        *corrections.word_edits(still_tagged - corrections.pins, pinned=False),
        *entry_edits(still_listed, corrections.entry_sources),
    ]
    for edit in edits:
        editor.apply(edit)
