"""What a user has said of tokens and words, by the names of tags, before it becomes edits."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import UNTAGGED, Corpus, Ints, Text
from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import USER
from posmi_core.model.sentence_hashes import find_tokens, token_keys
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.evidence import text_of

SKIPPED = "?"  # the tag of a check that the user could not tell


@dataclass
class AnswerBatch:
    """All that one request or one file says. `recording.record` makes edits of it."""

    answers: dict[int, str] = field(default_factory=dict)  # by position in the run's corpus
    checks: dict[int, str] = field(default_factory=dict)
    always: dict[str, str] = field(default_factory=dict)  # by word
    listed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    elsewhere: dict[tuple[str, ...], dict[int, str]] = field(  # by sentence, and place in it
        default_factory=lambda: defaultdict(dict)
    )
    always_at: list[int] = field(default_factory=list)  # answers that hold for their whole word
    unfilled: list[int] = field(default_factory=list)  # the tokens of a sheet's blank rows
    chosen: bool = False  # whether the tokens came with suggestions, and so not at random
    typed: bool = False  # whether the tags were typed one by one, so that letter case means nothing
    on_screen: bool = False  # whether the user saw the model's tags, and so meant just this one
    confirmed: dict[str, str] = field(default_factory=dict)  # how to read some tags; "" for none
    source: str = USER  # of whatever the next two do not name
    sentence_sources: dict[tuple[str, ...], str] = field(default_factory=dict)
    entry_sources: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def tags(self) -> list[str]:
        """Return the tags to learn from, with repeats."""
        tables = [self.answers, *self.elsewhere.values()]
        listed = [tag for tags in self.listed.values() for tag in tags]
        return [
            *(tag for table in tables for tag in table.values()),
            *self.always.values(),
            *listed,
        ]

    def add_tokens(self, text: Text, source: Text, positions: Ints, tags: list[str]) -> None:
        """Add answers about tokens of `source`. Any whose sentence `text` has are moved there."""
        found = _matched(text, source, positions)
        sentences, spelled = source.sentence_of(positions).tolist(), dict[int, tuple[str, ...]]()
        for at, twin, sentence, tag in zip(positions.tolist(), found, sentences, tags, strict=True):
            if twin >= 0:
                self.answers[twin] = tag
                continue
            start, stop = source.offsets[sentence : sentence + 2].tolist()
            if sentence not in spelled:
                spelled[sentence] = tuple(source.spell(start, stop))
            self.elsewhere[spelled[sentence]][at - start] = tag

    def as_checks(self, size: int) -> "AnswerBatch":
        """Return the batch with its answers as spot checks. size: the corpus's, in tokens."""
        if self.listed:
            raise PosmiError("A dictionary cannot be a check, which needs tokens drawn at random.")
        if self.elsewhere:
            sentence = quote(" ".join(next(iter(self.elsewhere))))
            raise PosmiError(
                f"A check needs tokens of the run's corpus, which lacks the sentence {sentence}."
            )
        if self.always_at:
            self.notices.append("A check only measures, so “always” was not taken for one.")
        checks = self.checks | self.answers
        unfilled = _drawn_before(size, self.unfilled, checks)
        checks = dict.fromkeys(unfilled, SKIPPED) | checks
        return replace(self, checks=checks, answers={}, always={}, always_at=[], unfilled=[])


def check_order(size: int) -> Ints:
    """Return the one shuffle of a corpus's tokens that all its spot checks follow."""
    return np.random.default_rng([size, 1]).permutation(size)


def _drawn_before(size: int, unfilled: list[int], filled: Collection[int]) -> list[int]:
    """Return the blank rows that were passed over. Those after the last answer were not reached."""
    if not (unfilled and filled):
        return []
    turns = np.argsort(check_order(size))
    last = turns[list(filled)].max()
    return [position for position in unfilled if turns[position] < last]


def _matched(text: Text, source: Text, positions: Ints) -> list[int]:
    """Return where some tokens of `source` are in `text`, or -1 for any that it lacks."""
    if not len(positions):  # and `source` may then be a model's words alone
        return []
    found = np.full(len(positions), -1)
    rows, twins = find_tokens(text, token_keys(source, positions))
    found[rows] = twins
    return list(found.tolist())


def from_sentences(text: Text, tagged: Corpus) -> AnswerBatch:
    if (gold := tagged.gold) is None:
        raise PosmiError(f"{quote(tagged.name)} has no tags to learn from.")
    batch, positions = AnswerBatch(source=tagged.name), np.flatnonzero(gold.tags != UNTAGGED)
    batch.add_tokens(text, tagged.text, positions, gold.spell(gold.tags[positions]).tolist())
    return batch


def from_dictionary(dictionary: TagDictionary, source: str = "the dictionary") -> AnswerBatch:
    tags = dictionary.tags
    listed = {word: [tags[at] for at in ids] for word, ids in dictionary.words.items()}
    return AnswerBatch(listed=listed, source=source, notices=list(dictionary.notes))


def from_corrections(text: Text, source: Text, corrections: Corrections) -> AnswerBatch:
    """Take another model's answers, which are about `source`. A cluster's number is left out."""
    batch, names = AnswerBatch(), corrections.names
    named = set(filter(corrections.is_named, corrections.clusters))
    answers = {at: names[c] for at, c in corrections.answers.items() if c in named}
    for at, choice in corrections.either.items():
        answers |= {at: "/".join(names[c] for c in choice)} if named >= {*choice} else {}
    batch.add_tokens(text, source, np.array(list(answers), np.int64), list(answers.values()))
    for words, tags in corrections.elsewhere.items():
        if kept := {at: names[c] for at, c in tags.items() if c in named}:
            batch.add_tokens(text, text_of([words]), np.array(list(kept)), [*kept.values()])
    moves, listed = corrections.tagged_words(), corrections.listed.items()
    batch.always = {word: names[c] for word, c in moves.items() if c in named}
    batch.sentence_sources = corrections.sentence_sources
    batch.entry_sources = corrections.entry_sources
    batch.listed = {word: [names[c] for c in tags] for word, tags in listed if named >= {*tags}}
    checks = {at: t for at, t in corrections.checks.items() if isinstance(t, str) or t in named}
    checks |= dict.fromkeys(sorted(corrections.skipped_checks), SKIPPED)
    found = _matched(text, source, np.array(list(checks), np.int64))
    pairs = zip(found, checks.values(), strict=True)
    batch.checks = {at: corrections.name_of(tag) for at, tag in pairs if at >= 0}
    used = {*corrections.answers.values(), *moves.values(), *corrections.checks.values()}
    if left := sorted(tag for tag in used - named if isinstance(tag, int)):
        batch.notices.append(
            f"Answers that gave only a cluster's number ({', '.join(map(str, left))}) were left "
            "out. Name those clusters in the other run, and take its answers again."
        )
    if batch.checks and len(text) > len(source):
        batch.notices.append("The checks were drawn from the smaller corpus, and describe that.")
    return batch
