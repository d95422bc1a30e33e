"""Time a profile, a search and the list of inconsistencies on a corpus with gold tags."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import typer

import posmi_core as posmi
from posmi_core.analysis.concordance import concordance, context_order, spread
from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.analysis.patterns.matching import find_matches, match_counts
from posmi_core.analysis.profiles.corpus_profiles import Profiles
from posmi_core.corpus.builder import sub_corpus

CHECKED_TOKENS = 100_000


def report(title: str, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    print(f"{time.perf_counter() - start:6.2f} s  {title}")


def main(file: Path) -> None:
    corpus = posmi.read_corpus(file)
    text, labelled = corpus.text, LabelledCorpus.of_gold(corpus)
    profiles, (first, second) = Profiles(labelled), labelled.in_use[:2]
    print(corpus)

    def profile(label: int) -> None:
        """Its features, its members and its sentences."""
        profiles.size(label)
        profiles.keyness.distinctive(label)
        profiles.typical_and_marginal(label)
        concordance(corpus, spread(profiles.features.positions(label), 100))

    def search(pattern: str) -> None:
        matches = starts, stops = find_matches(corpus, pattern)
        shown = context_order(text, starts, stops, "left")[:100]
        concordance(corpus, starts[shown], stops=stops[shown])
        match_counts(text, matches)

    report("the first profile, of the commonest tag", lambda: profile(first))
    report("the next profile", lambda: profile(second))
    report("the dendrogram, with the import of its library", profiles.habits.tree)
    report("two tags side by side", lambda: profiles.keyness.differences(first, second))
    for pattern in ('[word=".*ing"]', f'[tag="{labelled.names[first]}"] []* [word=".*s"]'):
        report(f"search {pattern}, sorted", partial(search, pattern))

    sentences = int(text.offsets[:-1].searchsorted(CHECKED_TOKENS))
    part = sub_corpus(corpus, range(sentences))
    report(f"inconsistencies in {len(part.text):,} tokens", lambda: posmi.inconsistencies(part))


if __name__ == "__main__":
    typer.run(main)
