"""From what a user asks for, by name or number, to edits and a line that sums them up."""

from collections.abc import Callable, Iterable, Sequence

from posmi_core.analysis.lexicon import Lexicon
from posmi_core.corpus.builder import normalise
from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import Add, Edit, Learn, Merge, Move, Name, Split
from posmi_core.support.errors import PosmiError, quote

Cluster = int | str
"""A number, or a name."""


class Editor:
    """Edits that are stored, and undone, together. Each sees the effect of those before it."""

    def __init__(self, before: Corrections, lexicon: Callable[[Corrections], Lexicon]) -> None:
        """lexicon: gives the words of the model's corpus, under some corrections."""
        self.corrections = Corrections(before.first_names, before.edits, before.casing)
        self._before, self._lexicon = before, lexicon
        self.edits: list[Edit] = []
        self.summary: list[str] = []

    def apply(self, edit: Edit) -> None:
        self.corrections.apply(edit)
        self.edits.append(edit)

    def _one(self, reference: Cluster) -> int:
        first, *others = self.corrections.find(reference)
        if others:
            numbers = ", ".join(map(str, [first, *others]))
            raise PosmiError(
                f"The clusters {numbers} are all called {quote(str(reference))}. Give a number."
            )
        return first

    def name(self, reference: Cluster, name: str) -> None:
        self.apply(Name(cluster=(cluster := self._one(reference)), name=name))
        self.summary.append(f"Named {cluster} {quote(self.corrections.names[cluster])}")

    def add(self, name: str = "", quietly: bool = False) -> int:
        cluster = len(self.corrections.names)
        self.apply(Add())
        self.apply(Name(cluster=cluster, name=name))
        self.summary += [f"Added {self.corrections.title(cluster)}"] * (not quietly)
        return cluster

    def merge(self, references: Sequence[Cluster]) -> None:
        """Into the first. A name stands for every cluster that has it."""
        found = (cluster for one in references for cluster in self.corrections.find(one))
        if len(clusters := list(dict.fromkeys(found))) < 2:
            raise PosmiError("Give at least two different clusters to merge.")
        titles = [self.corrections.title(cluster) for cluster in clusters]
        for cluster in clusters[1:]:
            self.apply(Merge(cluster=cluster, into=clusters[0]))
        self.summary.append(f"Merged {', '.join(titles[1:])} into {titles[0]}")

    def split(self, reference: Cluster) -> None:
        """In two, by the vectors of its words. Pinned words stay."""
        cluster = self._one(reference)
        title, new = self.corrections.title(cluster), len(self.corrections.names)
        if not (words := self._lexicon(self.corrections).halves(cluster)):
            raise PosmiError(f"Cluster {title} has too few different words to split.")
        self.apply(Add())
        if self.corrections.taught:  # then the words' tokens may have been trained into any cluster
            self.apply(Move(cluster=new, words=words, pinned=False))
        else:
            self.apply(Split(cluster=cluster, into=new, words=words))
        self.summary.append(f"Split {_listed(words)} from {title} into {new}")

    def move(self, words: Iterable[str], reference: Cluster, pinned: bool) -> None:
        """Where several clusters have the name, each word goes to its likeliest of them."""
        words, options = [normalise(word) for word in words], self.corrections.find(reference)
        if not words or not all(word.strip() for word in words):
            raise PosmiError("Give the word to move or pin.")
        targets = [options[0]] * len(words)
        if options[1:]:
            lexicon = self._lexicon(self._before)
            beliefs, ids = lexicon.beliefs(0.01), lexicon.corpus.text.ids_of(words)
            known = [option for option in options if option < beliefs.shape[1]] or options[:1]
            targets = [
                known[beliefs[i, known].argmax() if i >= 0 and known[1:] else 0] for i in ids
            ]
        for cluster in dict.fromkeys(targets):
            own = [word for word, target in zip(words, targets, strict=True) if target == cluster]
            self.apply(Move(cluster=cluster, words=own, pinned=pinned))
            verb = "Pinned" if pinned else "Moved"
            self.summary.append(f"{verb} {_listed(own)} to {self.corrections.title(cluster)}")

    def learn(self) -> None:
        """From now on, similar words follow the pinned ones."""
        if not self.corrections.learning:
            self.apply(Learn())


def _listed(words: list[str]) -> str:
    return quote(words[0], 30) + f" and {len(words) - 1:,} more" * (len(words) > 1)
