"""What a list of edits makes of a model's clusters."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.formats.reader import NO_TAG
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.tagger import Tagger
from posmi_core.model.edits import (
    Add,
    Answers,
    Checks,
    Edit,
    Forget,
    Learn,
    Listing,
    Merge,
    Move,
    Name,
    Split,
)
from posmi_core.spelling.case import opening_positions
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError, quote

__all__ = ["Edit", "Merge", "Move"]

MAX_NAME_LENGTH = 40
T = TypeVar("T", bound=int | str)
Route = tuple[int, ...]  # for each of the model's clusters, the edited one


def checked_name(name: str, cluster: int) -> str:
    name = " ".join(normalise(name).split()) or str(cluster)
    if len(name) > MAX_NAME_LENGTH or any(character < " " for character in name):
        raise PosmiError(f"A cluster's name needs 1 to {MAX_NAME_LENGTH} visible characters.")
    if name == NO_TAG or (name.isdecimal() and name != str(cluster)):
        raise PosmiError(
            f"{quote(name)} cannot be a name: it would pass for a number, or for no tag."
        )
    return name


def cluster_title(cluster: int, name: str) -> str:
    """Its number, and its name if it has one."""
    return " ".join(dict.fromkeys([str(cluster), name]))


class Casing(NamedTuple):
    """What a training text shows of capitals."""

    known: Container[str]  # its words
    proper: Collection[str]  # those that are mostly capitalised within a sentence too, as names are


class Corrections:
    """A merged cluster's number is never used again, so no number changes its meaning."""

    def __init__(
        self,
        names: Sequence[str],
        edits: Iterable[Edit] = (),
        casing: Callable[[], Casing] = lambda: Casing((), ()),
    ) -> None:
        """casing: called only when it is needed, since it may take a pass over a corpus."""
        self.first_names, self.names, self.casing = tuple(names), list(names), cache(casing)
        self.edits: list[Edit] = []
        self.moves: dict[str, int] = {}  # the words that were moved or pinned, and where to
        self.pins: set[str] = set()
        self.merged: dict[int, int] = {}  # each cluster that is gone, and where its words went
        self.answers: dict[int, int] = {}  # by position in the corpus
        self.elsewhere: dict[tuple[str, ...], dict[int, int]] = {}  # the same, in other sentences
        self.checks: dict[int, int | str] = {}
        self.listed: dict[str, list[int]] = {}
        self.learning = False  # from pins alone
        self._usual: Route = tuple(range(len(names)))
        self._routes: dict[str, Route] = {}
        for edit in edits:
            self.apply(edit)

    @property
    def clusters(self) -> list[int]:
        return [cluster for cluster in range(len(self.names)) if cluster not in self.merged]

    @property
    def answer_count(self) -> int:
        """Of tokens, and of words in a dictionary."""
        return len(self.answers) + len(self.listed) + sum(map(len, self.elsewhere.values()))

    @property
    def taught(self) -> bool:
        """Whether there is anything to learn from."""
        return bool(self.answer_count or (self.learning and self.pins))

    def taught_clusters(self) -> set[int]:
        """Those that an answer, a dictionary's entry, a pin or a move has used."""
        tables: list[dict[Any, int]] = [self.answers, self.moves, *self.elsewhere.values()]
        listed = {cluster for clusters in self.listed.values() for cluster in clusters}
        return listed.union(*(table.values() for table in tables))

    def answer_edits(self) -> Iterator[Edit]:
        """The fewest that give its answers, checks and dictionary."""
        for sentence, own in [((), self.answers), *self.elsewhere.items()]:
            if own:
                yield Answers(
                    positions=[*own], clusters=[*own.values()], sentence=[*sentence] or None
                )
        if self.checks:
            yield Checks(positions=[*self.checks], tags=[*self.checks.values()])
        if self.listed:
            yield Listing(words=self.listed)

    def unmoved(self) -> "Corrections":
        """With only the edits that are about clusters."""
        edits = (edit for edit in self.edits if isinstance(edit, Name | Merge | Add | Split))
        return Corrections(self.first_names, edits, self.casing)

    def name_of(self, tag: int | str) -> str:
        return tag if isinstance(tag, str) else self.names[tag]

    def title(self, cluster: int) -> str:
        return cluster_title(cluster, self.names[cluster])

    def find(self, reference: str | int) -> list[int]:
        """The cluster with a number, or all those with a name."""
        if not isinstance(reference, str):  # a tag or a bit string can look like a number
            return [self._existing(int(reference))]
        key = " ".join(normalise(reference).split())
        if found := [cluster for cluster in self.clusters if self.names[cluster] == key]:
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
        self._apply(edit)
        self.edits.append(edit)

    def _apply(self, edit: Edit) -> None:
        if isinstance(edit, Add):
            limits.check_limit(len(self.names) + 1, limits.MAX_CLUSTERS, "clusters")
            self.names.append(str(len(self.names)))
            return
        if isinstance(edit, Learn):
            self.learning = True
            return
        if isinstance(edit, Answers | Checks | Listing | Forget):
            self._note(edit)
            return
        cluster = self._existing(edit.cluster)
        if isinstance(edit, Name):
            self.names[cluster] = checked_name(edit.name, cluster)
        elif isinstance(edit, Move):
            self._routes |= dict.fromkeys(edit.words, (cluster,) * len(self._usual))
            self.moves |= dict.fromkeys(edit.words, cluster)
            (self.pins.update if edit.pinned else self.pins.difference_update)(edit.words)
        else:
            self._redirect(edit, cluster, self._existing(edit.into))

    def _note(self, edit: Answers | Checks | Listing | Forget) -> None:
        if isinstance(edit, Listing):
            self.listed |= {w: [*map(self._existing, own)] for w, own in edit.words.items() if own}
        elif isinstance(edit, Forget):
            for word in edit.words:
                self.listed.pop(word, None)
                self.pins.discard(word)
                if self.moves.pop(word, None) is not None:
                    del self._routes[word]
        elif isinstance(edit, Checks):
            self._set(self.checks, edit.positions, edit.tags)
        elif edit.sentence is None:
            self._set(self.answers, edit.positions, edit.clusters)
        elif max(edit.positions, default=0) < len(edit.sentence):
            own = self.elsewhere.setdefault(tuple(edit.sentence), {})
            self._set(own, edit.positions, edit.clusters)
        else:
            raise PosmiError("An answer lies beyond the end of its sentence.")

    def _set(self, known: dict[int, T], positions: list[int], tags: Sequence[T | None]) -> None:
        for tag in set(tags):
            if isinstance(tag, int):
                self._existing(tag)
        for position, tag in zip(positions, tags, strict=True):
            known.pop(position, None)  # so that the latest comes last
            if tag is not None:
                known[position] = tag

    def _redirect(self, edit: Merge | Split, old: int, new: int) -> None:
        if old == new:
            raise PosmiError(f"Cluster {self.title(old)} cannot be merged with itself.")
        turned = cache(lambda route: tuple(new if cluster == old else cluster for cluster in route))
        for word in edit.words if isinstance(edit, Split) else list(self._routes):
            self._routes[word] = turned(self._routes.get(word, self._usual))
            if self.moves.get(word) == old:
                self.moves[word] = new
        if isinstance(edit, Merge):
            self._usual = turned(self._usual)
            self.merged = dict(zip(self.merged, turned(tuple(self.merged.values())), strict=True))
            self.merged[old] = new
            tables: list[dict[int, Any]] = [self.answers, self.checks, *self.elsewhere.values()]
            for table in tables:
                table.update({position: new for position, tag in table.items() if tag == old})
            self.listed = {w: sorted({*turned(tuple(own))}) for w, own in self.listed.items()}
            if self.names[new] == str(new) and self.names[old] != str(old):
                self.names[new] = self.names[old]
            self.names[old] = str(old)

    def routes(self, words: Sequence[str]) -> tuple[Ints, Ints]:
        """(R, K) the distinct routes, the usual one first, and which each word takes."""
        index = {self._usual: 0}
        own = {word: index.setdefault(route, len(index)) for word, route in self._routes.items()}
        return np.array(list(index), np.int16), np.array([own.get(word, 0) for word in words])

    def _at_opening(self, word: str) -> str:
        """The word whose edits hold for this one at the start of a sentence."""
        if (lower := word.lower()) == word or lower not in self._routes or word in self.moves:
            return word
        casing = self.casing()
        return word if word in (casing.proper if lower in self.moves else casing.known) else lower

    def deciding_words(self, text: Text) -> Sequence[str]:
        """For each word, the one whose edits hold for most of its tokens."""
        if not self._routes or (folded := tuple(map(self._at_opening, text.words))) == text.words:
            return text.words
        opening = np.bincount(text.tokens[opening_positions(text)], minlength=len(folded))
        choices = zip(text.words, folded, (2 * opening > text.counts).tolist(), strict=True)
        return [lower if mostly else word for word, lower, mostly in choices]

    def targets(self, text: Text) -> Ints:
        """(V,) the cluster to which each word was moved or pinned, or -1."""
        return np.array([self.moves.get(word, -1) for word in self.deciding_words(text)])

    def word_routes(self, text: Text) -> tuple[Ints, Ints]:
        return self.routes(self.deciding_words(text))

    def token_routes(self, text: Text) -> tuple[Ints, Ints]:
        taken = _by_token(text, lambda words: self.routes(words)[1], self._folded(text))
        return self.routes(())[0], taken

    def _folded(self, text: Text) -> tuple[str, ...]:
        return tuple(map(self._at_opening, text.words)) if self._routes else text.words

    def token_targets(self, text: Text, moved: bool = True) -> Ints:
        """(N,) the cluster to which each token's word was pinned or perhaps moved, or -1."""
        targets = self.moves if moved else {word: self.moves[word] for word in self.pins}
        return _by_token(text, partial(_looked_up, targets, -1), self._folded(text))

    def token_choices(self, text: Text) -> tuple[np.ndarray, Ints]:
        """(R, C) the distinct choices that the dictionary leaves, all first, and each token's."""
        if not self.listed:
            return np.ones((1, len(self.names)), bool), np.zeros(len(text), np.int32)
        index: dict[Route, int] = {}
        own = {w: index.setdefault(tuple(c), len(index) + 1) for w, c in self.listed.items()}
        table = np.zeros((len(index) + 1, len(self.names)), bool)
        table[0] = True
        for clusters, row in index.items():
            table[row, clusters] = True
        folded = tuple(
            word.lower()
            if word not in own and word.lower() in own and word not in self.casing().proper
            else word
            for word in text.words
        )
        return table, _by_token(text, partial(_looked_up, own, 0), folded)

    def relabel(self, text: Text, labels: Ints) -> Ints:
        table, taken = self.token_routes(text)
        edited: Ints = table[taken, labels]
        return edited

    def edited_blocks(
        self, text: Text, trained: Iterable[tuple[Ints, Floats]]
    ) -> Iterator[tuple[Ints, Floats]]:
        (table, taken), start = self.token_routes(text), 0
        for labels, block in trained:
            own = taken[start : (start := start + len(block))]
            yield table[own, labels], self.reroute(block, table, own)

    def reroute(self, rows: Floats, table: Ints, taken: Ints) -> Floats:
        """Rows of probabilities over the model's clusters, each sent along its route."""
        size = len(self.names)
        cells = table[taken] + size * np.arange(len(rows))[:, None]
        sums = np.bincount(cells.ravel(), rows.ravel(), len(rows) * size)
        return sums.reshape(len(rows), size).astype(np.float32)


def _looked_up(table: dict[str, int], missing: int, words: Sequence[str]) -> Ints:
    return np.array([table.get(word, missing) for word in words], np.int32)


def _by_token(text: Text, values: Callable[[Sequence[str]], Ints], folded: tuple[str, ...]) -> Ints:
    """(N,) a value of each token's word. folded: the words that stand in at a sentence's start."""
    found = values(text.words)[text.tokens]
    if folded != text.words:
        opening = opening_positions(text)
        found[opening] = values(folded)[text.tokens[opening]]
    return found


class EditedTagger(Tagger):
    """A token's label is its unedited label's route. Probabilities follow the same routes."""

    def __init__(self, tagger: Tagger, corrections: Corrections) -> None:
        self._tagger, self._corrections, self.clusters = tagger, corrections, len(corrections.names)

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        return (posteriors for _, posteriors in self.labelled_blocks(text))

    def labelled_blocks(self, text: Text) -> Iterator[tuple[Ints, Floats]]:
        return self._corrections.edited_blocks(text, self._tagger.labelled_blocks(text))

    def labels(self, text: Text) -> Ints:
        return self._corrections.relabel(text, self._tagger.labels(text))

    def word_posteriors(self, text: Text) -> Floats:
        return self._corrections.reroute(
            self._tagger.word_posteriors(text), *self._corrections.word_routes(text)
        )

    def context_posteriors(self, text: Text, positions: Ints) -> Floats | None:
        if (rows := self._tagger.context_posteriors(text, positions)) is None:
            return None
        return self._corrections.reroute(
            rows, self._corrections.routes(())[0], np.zeros(len(rows), np.intp)
        )

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._tagger.word_vectors(words)

    def notes(self) -> dict[str, list[str]]:
        added = [""] * (self.clusters - self._tagger.clusters)
        return {heading: notes + added for heading, notes in self._tagger.notes().items()}
