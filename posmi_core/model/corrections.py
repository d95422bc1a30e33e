"""What a list of edits adds up to: the clusters' names, and the tags of tokens and words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.formats.reader import NO_TAG
from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.edits import (
    USER,
    Add,
    AlreadyLearned,
    Checks,
    Edit,
    Forget,
    Learn,
    ListWords,
    Merge,
    Name,
    NarrowTokens,
    Split,
    TagTokens,
    TagWords,
)
from posmi_core.numerics.sparse import numbering
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError, quote

MAX_NAME_LENGTH = 40
T = TypeVar("T", bound=int | str)

Route = tuple[int, ...]
"""For each cluster of the trained model, the edited cluster that its tokens go to.

Merges change every word's route. A word that was split off or tagged has a route of its own.
"""


def checked_name(name: str, cluster: int) -> str:
    """Return a name for the cluster in its normal form, or refuse it. Empty gives its number."""
    name = " ".join(normalise(name).split()) or str(cluster)
    if len(name) > MAX_NAME_LENGTH or any(character < " " for character in name):
        raise PosmiError(f"A cluster's name needs 1 to {MAX_NAME_LENGTH} visible characters.")
    if name == NO_TAG:
        raise PosmiError(f"{quote(name)} cannot be a name: it would pass for no tag.")
    return name


def cluster_title(cluster: int, name: str) -> str:
    """Return a cluster's number, followed by its name if it has one."""
    if name == str(cluster):
        return name
    return f"{cluster} {quote(name) if name.isdecimal() else name}"


def labels_of_clusters(names: Sequence[str]) -> tuple[list[str], Floats]:
    """Return the T distinct names of some clusters, and (C, T) which of them each cluster has."""
    ids, distinct = numbering(names)
    return list(distinct), np.eye(len(distinct), dtype=np.float32)[ids]


def choice_matrix(choices: Sequence[Sequence[int]], cluster_count: int) -> np.ndarray:
    """Return a row for each list of clusters, which is true in those columns."""
    matrix = np.zeros((len(choices), cluster_count), bool)
    rows = [row for row, clusters in enumerate(choices) for _ in clusters]
    matrix[rows, list(chain.from_iterable(choices))] = True
    return matrix


def token_edit(
    sentence: Sequence[str], answers: Mapping[int, int | None], source: str
) -> TagTokens:
    """sentence: one that the corpus lacks, or empty if the positions are in the corpus."""
    positions, clusters, words = [*answers], [*answers.values()], [*sentence] or None
    return TagTokens(positions=positions, clusters=clusters, sentence=words, source=source)


def entry_edits(entries: dict[str, list[int]], sources: Mapping[str, str]) -> list[ListWords]:
    """Return an edit for each source of some dictionary entries. sources: by word."""
    by_source = defaultdict[str, dict[str, list[int]]](dict)
    for word, clusters in entries.items():
        by_source[sources.get(word, USER)][word] = clusters
    return [ListWords(words=part, source=source) for source, part in by_source.items()]


class Corrections:
    """The state after some edits. It knows no text: `decoding` applies it to one.

    A merged cluster's number is never used again, so no number changes its meaning.
    """

    def __init__(self, names: Sequence[str], edits: Iterable[Edit] = ()) -> None:
        self.first_names, self.names = tuple(names), list(names)
        self.edits: list[Edit] = []
        self.merged: dict[int, int] = {}  # each cluster that is gone, and where its words went
        self.answers: dict[int, int] = {}  # the clusters of tokens, by position in the corpus
        self.elsewhere: dict[tuple[str, ...], dict[int, int]] = {}  # the same, in other sentences
        self.either: dict[int, list[int]] = {}  # tokens of the corpus with a choice of clusters
        self.moves: dict[str, int] = {}  # the clusters of tagged words
        self.pins: set[str] = set()  # those of the tagged words that others learn from
        self.split_off: set[str] = set()  # those of them that a split chose, and not the user
        self.listed: dict[str, list[int]] = {}  # a dictionary's entries
        self.sentence_sources: dict[tuple[str, ...], str] = {}  # for each of `elsewhere`
        self.entry_sources: dict[str, str] = {}  # for each of `listed`
        self.checks: dict[int, int | str] = {}
        self.skipped_checks: set[int] = set()
        self.former_names = defaultdict[int, set[str]](set)  # also of what was merged into each
        self.word_routes: dict[str, Route] = {}  # of the words that do not take the usual one
        self.learns_from_pins = False
        self.from_file = AlreadyLearned(other_answers=0, replaced=[])
        self._usual_route: Route = tuple(range(len(names)))
        self._has_new_answers = False  # since any `AlreadyLearned`
        for edit in edits:
            self.apply(edit)

    @property
    def clusters(self) -> list[int]:
        """All but the merged ones."""
        return [cluster for cluster in range(len(self.names)) if cluster not in self.merged]

    @property
    def answer_count(self) -> int:
        """How many tokens are answered, and how many words a dictionary lists, in all."""
        tokens = len(self.answers) + len(self.either) + sum(map(len, self.elsewhere.values()))
        return tokens + len(self.listed) + self.from_file.other_answers

    @property
    def taught(self) -> bool:
        """Whether there is anything that the trained model has yet to learn."""
        pins = self.learns_from_pins and self.pins
        return self._has_new_answers and bool(self.answer_count or pins)

    def tagged_words(self) -> dict[str, int]:
        """Return the cluster of each word that the user has tagged. A split's words are not."""
        return {word: cluster for word, cluster in self.moves.items() if word not in self.split_off}

    def asked_positions(self) -> set[int]:
        """Return the corpus's tokens that are answered or checked, or were skipped in a check."""
        return {*self.answers, *self.either, *self.checks, *self.skipped_checks}

    def taught_uses(self) -> Iterator[int]:
        """Yield a cluster for each time that a token or a word has been given it."""
        yield from self.moves.values()
        for table in (self.answers, *self.elsewhere.values()):
            yield from table.values()
        for clusters in (*self.listed.values(), *self.either.values()):
            yield from clusters

    def taught_clusters(self) -> set[int]:
        return set(self.taught_uses())

    def cluster_edits(self) -> list[Edit]:
        """Return the edits that are about clusters, and not about tokens or words."""
        return [edit for edit in self.edits if isinstance(edit, Name | Merge | Add | Split)]

    def of_clusters(self) -> "Corrections":
        """Return the state after `cluster_edits` alone."""
        return Corrections(self.first_names, self.cluster_edits())

    def inheritance(self) -> Iterator[Edit]:
        """Yield the edits that tell a new model, which has these names, all that was said."""
        yield from (Merge(cluster=old, into=new) for old, new in self.merged.items())
        yield from self.word_edits(self.pins, pinned=True)
        for sentence, answers in [((), self.answers), *self.elsewhere.items()]:
            if answers:
                yield token_edit(sentence, answers, self.sentence_sources.get(sentence, USER))
        if self.either:
            yield NarrowTokens(positions=[*self.either], choices=[*self.either.values()])
        if self.checks or self.skipped_checks:
            skipped = sorted(self.skipped_checks)
            yield Checks(positions=[*self.checks], tags=[*self.checks.values()], skipped=skipped)
        yield from entry_edits(self.listed, self.entry_sources)

    def word_edits(self, words: Iterable[str], pinned: bool) -> list[TagWords]:
        """Return edits that give some of the tagged words their present clusters again."""
        groups = defaultdict[tuple[int, bool], list[str]](list)
        for word in sorted(words):
            groups[self.moves[word], word in self.split_off].append(word)
        return [
            TagWords(cluster=cluster, words=group, pinned=pinned, by_split=by_split)
            for (cluster, by_split), group in groups.items()
        ]

    def is_named(self, cluster: int) -> bool:
        """A tag may be a number too, but never that of its own cluster."""
        return self.names[cluster] != str(cluster)

    def numbered(self) -> np.ndarray:
        """Return (C,) whether each cluster goes by its number."""
        return ~np.array([self.is_named(cluster) for cluster in range(len(self.names))])

    def tags(self) -> set[str]:
        """Return the labels that are not just a cluster's number."""
        return {self.names[cluster] for cluster in self.clusters if self.is_named(cluster)}

    def labelled(self, label: str) -> list[int]:
        """Return the clusters whose tokens get this label."""
        return [cluster for cluster in self.clusters if self.names[cluster] == label]

    def is_number(self, label: str) -> bool:
        """Whether a label is the number of a cluster that has no name."""
        return label.isdecimal() and not all(map(self.is_named, self.labelled(label)))

    def name_of(self, tag: int | str) -> str:
        return tag if isinstance(tag, str) else self.names[tag]

    def title(self, cluster: int) -> str:
        return cluster_title(cluster, self.names[cluster])

    def find(self, reference: str | int) -> list[int]:
        """Return the cluster with a number, or all those with a name. It is an error if none."""
        if not isinstance(reference, str):  # a tag or a bit string can look like a number
            return [self._existing(int(reference))]
        key = " ".join(normalise(reference).split())
        if found := self.labelled(key):
            return found
        if key.isdecimal() and len(key) < 9:
            return [self._existing(int(key))]
        raise self._unknown(key)

    def _existing(self, cluster: int) -> int:
        if cluster in self.merged:
            raise PosmiError(
                f"Cluster {cluster} has been merged into {self.title(self.merged[cluster])}."
            )
        if not 0 <= cluster < len(self.names):
            raise self._unknown(str(cluster))
        return cluster

    def _unknown(self, reference: str) -> PosmiError:
        titles = [self.title(cluster) for cluster in self.clusters]
        listed = ", ".join(titles if len(titles) <= 50 else [*titles[:49], "…", titles[-1]])
        return PosmiError(f"There is no cluster {quote(reference)}. The clusters are {listed}.")

    def apply(self, edit: Edit) -> None:
        match edit:
            case Name():
                name = checked_name(edit.name, self._existing(edit.cluster))
                self.former_names[edit.cluster].add(self.names[edit.cluster])
                self.names[edit.cluster] = name
            case Add():
                limits.check_limit(len(self.names) + 1, limits.MAX_CLUSTERS, "clusters")
                self.names.append(str(len(self.names)))
            case Merge() | Split():
                self._redirect(edit, self._existing(edit.cluster), self._existing(edit.into))
            case TagTokens():
                self._tag_tokens(edit)
            case NarrowTokens():
                self._narrow_tokens(edit)
            case TagWords():
                route = (self._existing(edit.cluster),) * len(self._usual_route)
                self.word_routes |= dict.fromkeys(edit.words, route)
                self.moves |= dict.fromkeys(edit.words, edit.cluster)
                (self.pins.update if edit.pinned else self.pins.difference_update)(edit.words)
                self.split_off.difference_update(edit.words)
                # Format 3 did not mark a split, but nothing else adds a cluster without naming it.
                if edit.by_split or self.edits[-1:] == [Add()]:
                    self.split_off.update(edit.words)
                self._has_new_answers |= edit.pinned
            case ListWords():
                entries = edit.words.items()
                self.listed |= {w: [*map(self._existing, tags)] for w, tags in entries if tags}
                self.entry_sources |= dict.fromkeys(edit.words, edit.source)
            case Forget():
                self._forget(edit.words)
            case Learn():
                self.learns_from_pins = True
            case Checks():
                self._set(self.checks, edit.positions, edit.tags)
                self.skipped_checks = self.skipped_checks.difference(edit.positions)
                self.skipped_checks.update(edit.skipped)
            case AlreadyLearned():
                self.from_file, self.word_routes, self._has_new_answers = edit, {}, False
        self._has_new_answers |= isinstance(edit, TagTokens | NarrowTokens | ListWords | Forget)
        self.edits.append(edit)

    def _tag_tokens(self, edit: TagTokens) -> None:
        if edit.sentence is None:
            answers = self.answers
            for position in edit.positions:
                self.either.pop(position, None)
        elif max(edit.positions, default=0) < len(edit.sentence):
            answers = self.elsewhere.setdefault(tuple(edit.sentence), {})
            self.sentence_sources[tuple(edit.sentence)] = edit.source
        else:
            raise PosmiError("An answer lies beyond the end of its sentence.")
        self._set(answers, edit.positions, edit.clusters)

    def _narrow_tokens(self, edit: NarrowTokens) -> None:
        for position, clusters in zip(edit.positions, edit.choices, strict=True):
            self.answers.pop(position, None)
            self.either[position] = [*map(self._existing, clusters)]

    def _forget(self, words: list[str]) -> None:
        for word in words:
            self.listed.pop(word, None)
            self.entry_sources.pop(word, None)
            self.split_off.discard(word)
            self.pins.discard(word)
            if self.moves.pop(word, None) is not None:
                self.word_routes.pop(word, None)

    def _set(self, known: dict[int, T], positions: list[int], tags: Sequence[T | None]) -> None:
        for tag in set(tags):
            if isinstance(tag, int):
                self._existing(tag)
        for position, tag in zip(positions, tags, strict=True):
            known.pop(position, None)  # so that the latest comes last
            if tag is not None:
                known[position] = tag

    def _redirect(self, edit: Merge | Split, old: int, new: int) -> None:
        """Send what is in one cluster to another: all of it, or only a split's words."""
        if old == new:
            raise PosmiError(f"Cluster {self.title(old)} cannot be merged with itself.")
        turned = cache(lambda route: tuple(new if cluster == old else cluster for cluster in route))
        for word in edit.words if isinstance(edit, Split) else [*self.word_routes]:
            self.word_routes[word] = turned(self.word_routes.get(word, self._usual_route))
        for word in edit.words if isinstance(edit, Split) else self.moves:
            if self.moves.get(word) == old:
                self.moves[word] = new
        if isinstance(edit, Merge):
            self._usual_route = turned(self._usual_route)
            self.merged = dict(zip(self.merged, turned(tuple(self.merged.values())), strict=True))
            self.merged[old] = new
            tables: list[dict[int, Any]] = [self.answers, self.checks, *self.elsewhere.values()]
            for table in tables:
                table.update({position: new for position, tag in table.items() if tag == old})
            self.listed = {w: sorted({*turned(tuple(tags))}) for w, tags in self.listed.items()}
            self.either = {at: sorted({*turned(tuple(cs))}) for at, cs in self.either.items()}
            self.former_names[new] |= {self.names[old], *self.former_names[old]}
            if self.is_named(old) and not self.is_named(new):
                self.former_names[new].add(self.names[new])
                self.names[new] = self.names[old]
            self.names[old] = str(old)

    def routes(self, words: Sequence[str] = ()) -> tuple[Ints, Ints]:
        """Return (R, K) the distinct routes, the usual one first, and which one each word takes."""
        rows = {self._usual_route: 0}
        row_of = {w: rows.setdefault(route, len(rows)) for w, route in self.word_routes.items()}
        taken = np.array([row_of.get(word, 0) for word in words], np.intp)
        return np.array(list(rows), np.int16), taken

    def reroute(self, probabilities: Floats, routes: Ints, taken: Ints) -> Floats:
        """Turn (B, K) probabilities of trained clusters into (B, C) of edited ones.

        routes, taken: as `routes` gives them, with an entry of `taken` for each row.
        """
        rows, size = len(probabilities), len(self.names)
        cells = routes[taken] + size * np.arange(rows)[:, None]
        sums = np.bincount(cells.ravel(), probabilities.ravel(), rows * size)
        return sums.reshape(rows, size).astype(np.float32)
