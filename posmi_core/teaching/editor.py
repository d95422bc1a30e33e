"""From what a user asks for, by name or number, to edits and a line that sums them up."""

from collections.abc import Iterable, Sequence

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.upos import UPOS
from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import Add, Edit, Learn, Merge, Name, Split, TagWords
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.session import Session
from posmi_core.teaching.tag_names import as_spelled, clean

Cluster = int | str
"""A number, or a name."""


class Editor:
    """Gathers the edits of one step. Each sees the effect of those before it."""

    def __init__(self, session: Session) -> None:
        self.session = session  # as it was before the step
        self.corrections = Corrections(session.log.names, session.corrections.edits)
        self.edits: list[Edit] = []
        self.summary: list[str] = []

    def apply(self, edit: Edit) -> None:
        self.corrections.apply(edit)
        self.edits.append(edit)

    def result(self) -> Session:
        """Return the session that has these edits as its last step."""
        return self.session.with_log(
            self.session.log.with_step(self.edits, "; ".join(self.summary))
        )

    def _one(self, reference: Cluster) -> int:
        first, *others = self.corrections.find(reference)
        if others:
            numbers = ", ".join(map(str, [first, *others]))
            raise PosmiError(
                f"The clusters {numbers} are all called {quote(str(reference))}. Give a number."
            )
        return first

    def name(self, reference: Cluster, name: str) -> None:
        self._name(cluster := self._one(reference), name)
        self.summary.append(f"Named {cluster} {quote(self.corrections.names[cluster])}")

    def _name(self, cluster: int, name: str) -> None:
        """A label must not be both a tag and the number of a cluster without a name."""
        self.apply(Name(cluster=cluster, name=name))
        label = self.corrections.names[cluster]
        if self.corrections.is_number(label) and len(self.corrections.labelled(label)) > 1:
            raise PosmiError(
                f"{quote(label)} would pass for a number as well as for a tag. While it is a tag, "
                f"cluster {label} needs a name."
            )

    def add(self, name: str = "", quietly: bool = False) -> int:
        """Add an empty cluster, and return its number. quietly: leave it out of the summary."""
        first = len(names := self.corrections.names)
        self.apply(Add())
        while clean(name) == names[-1] or (not name and names[-1] in names[:-1]):
            self.apply(Add())  # since that number is a tag
        cluster = len(names) - 1
        for passed_over in range(first, cluster):
            self.apply(Merge(cluster=passed_over, into=cluster))
        self._name(cluster, name)
        if not quietly:
            self.summary.append(f"Added {self.corrections.title(cluster)}")
        return cluster

    def merge(self, references: Sequence[Cluster]) -> None:
        """Merge clusters into the first. A name stands for every cluster that has it."""
        found = (cluster for one in references for cluster in self.corrections.find(one))
        if len(clusters := list(dict.fromkeys(found))) < 2:
            raise PosmiError("Give at least two different clusters to merge.")
        titles = [self.corrections.title(cluster) for cluster in clusters]
        for cluster in clusters[1:]:
            self.apply(Merge(cluster=cluster, into=clusters[0]))
        self.summary.append(f"Merged {', '.join(titles[1:])} into {titles[0]}")

    def split(self, reference: Cluster) -> None:
        """Split a cluster in two, by the vectors of its words. Pinned words stay."""
        cluster = self._one(reference)
        title = self.corrections.title(cluster)
        so_far = self.session.trial(self.edits)
        if not (words := so_far.lexicon.halves(cluster)):
            raise PosmiError(f"Cluster {title} has too few different words to split.")
        new = self.add(quietly=True)
        if so_far.labelling.weights:  # then the words' tokens may come from any trained cluster
            self.apply(TagWords(cluster=new, words=words, pinned=False, by_split=True))
        else:
            self.apply(Split(cluster=cluster, into=new, words=words))
        self.summary.append(f"Split {_listed(words)} from {title} into {new}")

    def tag_words(self, words: Iterable[str], tag: Cluster, teach: bool = True) -> None:
        """Give every token of some words a tag, which is added if it is new.

        Where several clusters have that name, each word goes to its likeliest of them.
        teach: whether similar words follow.
        """
        words = [normalise(word) for word in words]
        if not words or not all(word.strip() for word in words):
            raise PosmiError("Give the word to tag.")
        if isinstance(tag, str):
            if not (tag := as_spelled(tag, self.corrections)):
                raise PosmiError("Give the tag.")
            if not (tag.isdecimal() or self.corrections.labelled(tag)):
                self.add(tag, quietly=tag in UPOS)  # which are on offer before they are used
        targets = self._likeliest(words, self.corrections.find(tag))
        for cluster in dict.fromkeys(targets):
            group = [word for word, target in zip(words, targets, strict=True) if target == cluster]
            self.apply(TagWords(cluster=cluster, words=group, pinned=teach))
            what, title = _listed(group), self.corrections.title(cluster)
            self.summary.append(
                f"Tagged {what} as {title}" if teach else f"Moved {what} to {title}"
            )
        if teach and not self.corrections.learns_from_pins:
            self.apply(Learn())

    def _likeliest(self, words: list[str], options: list[int]) -> list[int]:
        """Return one of some clusters for each word. The first is for words that are unseen."""
        known = [option for option in options if option < len(self.session.names)]
        if len(known) < 2:
            return [(known or options)[0]] * len(words)
        beliefs, ids = self.session.lexicon.beliefs(0.01), self.session.text.ids_of(words)
        return [known[beliefs[word, known].argmax() if word >= 0 else 0] for word in ids]


def _listed(words: list[str]) -> str:
    return quote(words[0], 30) + f" and {len(words) - 1:,} more" * (len(words) > 1)
