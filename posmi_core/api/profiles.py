"""Why a label is a class, where a pattern occurs, and where an annotation disagrees with itself."""

from collections.abc import Container

import numpy as np
import pandas as pd

from posmi_core.analysis.concordance import Side, concordance, context_order
from posmi_core.analysis.inconsistencies import listing
from posmi_core.analysis.inconsistencies.inconsistency import Inconsistency
from posmi_core.analysis.inconsistencies.variants import doubtful_analyses
from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.analysis.patterns.matching import find_matches
from posmi_core.analysis.profiles.corpus_profiles import Profiles
from posmi_core.analysis.profiles.keyness import EACH_KIND
from posmi_core.corpus.dictionaries import entries_as_asked
from posmi_core.corpus.files import FileLike
from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.corpus.tables import FrameFile
from posmi_core.corpus.text import Corpus
from posmi_core.jobs.progress_bar import progress_bar
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.doubtful_answers import answered_tags, doubtful_answers

Source = Run | Model | Corpus
DictionaryLike = FileLike | pd.DataFrame | None


def _corpus_of(source: Source) -> Corpus:
    return source if isinstance(source, Corpus) else session_of(source).corpus


def _labelled(
    source: Source, gold: bool, dictionary: DictionaryLike, apart: Container[str] = ()
) -> LabelledCorpus:
    if dictionary is not None:
        if gold:
            raise PosmiError("Ask for the gold tags or for a dictionary's classes, not for both.")
        file = FrameFile(dictionary) if isinstance(dictionary, pd.DataFrame) else dictionary
        return LabelledCorpus.of_dictionary(_corpus_of(source), entries_as_asked(file))
    if gold or isinstance(source, Corpus):
        return LabelledCorpus.of_gold(_corpus_of(source))
    session = session_of(source)
    return LabelledCorpus.of_clusters(session.corpus, session.labels, session.names, apart)


def _check_count(count: int) -> None:
    if count < 1:
        raise PosmiError("Ask for at least one row.")


def profile(
    run: Source,
    label: str | int,
    other: str | int | None = None,
    *,
    count: int = EACH_KIND,
    gold: bool = False,
    dictionary: DictionaryLike = None,
) -> pd.DataFrame:
    """List what sets a label apart from all the others, or from one other.

    Args:
        run: A run or a model; or a corpus, whose gold tags are then the labels.
        label: A tag, or a cluster's number.
        other: A label to compare it with.
        count: How many features of each kind to list at most.
        gold: Profile the corpus's gold tags, and not the run's labels.
        dictionary: Profile the classes of this dictionary's file or DataFrame.

    Returns:
        A row per feature, the surest first: its kind, such as `suffix` or `label before`; the
        feature; the count of the label's tokens that have it, and their share in percent;
        other_count and other_share, among the other tokens; how many different words show it; and
        a score, the log-likelihood ratio. With `other`, the features that it has more of come
        last, with negative scores.

        The table's `attrs` has the label's `size`, and its `typical` and `marginal` words. With
        `other` it has instead `separation`, a sentence on how well the text tells the two apart.

    Example:
        >>> "DET" in set(posmi.profile(run, "NOUN", gold=True)["feature"])
        True
    """
    _check_count(count)
    labelled = _labelled(run, gold, dictionary, apart={str(label), str(other)})
    profiles, first = Profiles(labelled), labelled.find(str(label))
    if other is None:
        table = profiles.keyness.distinctive(first, count)
        typical, marginal = profiles.typical_and_marginal(first)
        table.attrs = {
            "size": str(profiles.size(first)),
            "typical": typical["word"].tolist(),
            "marginal": marginal["word"].tolist(),
        }
        return table
    if (second := labelled.find(str(other))) == first:
        raise PosmiError("Give two different labels to compare.")
    table = profiles.keyness.differences(first, second, count)
    table.attrs = {"separation": profiles.separation_note(first, second)}
    return table


def search(
    run: Source,
    pattern: str,
    *,
    sort: Side | None = None,
    gold: bool = False,
    dictionary: DictionaryLike = None,
) -> pd.DataFrame:
    """Find a sequence of words, labels and affixes, by a pattern in CQL.

    Args:
        run: A run or a model, whose labels `tag` then means; or a corpus, with its gold tags.
        pattern: Such as `[tag="DET"] []? [word=".*ing"]`.
        sort: By the `left` or the `right` context. By default, in the order of the corpus.
        gold: Let `tag` mean the gold tags, and not the run's labels.
        dictionary: Let `tag` mean the classes of this dictionary's file or DataFrame.

    Returns:
        A row per match: sentence and token (both from 1), left, match and right; and any
        morphemes, gloss, reference and translation.

    Example:
        >>> posmi.search(run, '"the" [gold="NOUN"]')["match"].str.startswith("the ").all().item()
        True
    """
    if sort not in (None, "left", "right"):
        raise PosmiError(f"Sort by left or right, not by {quote(str(sort))}.")
    corpus, text = _corpus_of(run), _corpus_of(run).text
    has_no_tags = isinstance(run, Corpus) and not run.gold and dictionary is None
    labelled = None if has_no_tags else _labelled(run, gold, dictionary)
    starts, stops = find_matches(corpus, pattern, labelled)
    order = context_order(text, starts, stops, sort) if sort else np.arange(len(starts))
    starts, stops = starts[order], stops[order]
    lines = concordance(corpus, starts, stops=stops).drop(columns="gold_tag", errors="ignore")
    lines.insert(1, "token", starts - text.offsets[text.sentence_of(starts)] + 1)
    return lines.rename(columns={"word": "match"})


def inconsistencies(
    corpus: Source | pd.DataFrame,
    count: int = 50,
    *,
    layer: str | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """List the annotations that are most likely to be slips, the likeliest first.

    Args:
        corpus: One with gold tags, morphemes or glosses; or a DataFrame of words and tags. Given
            a run or a model, its corpus is checked, and so are the answers that it was taught.
        count: How many to list at most.
        layer: List only those of `tag`, `morphemes`, `gloss` or `answer`.
        progress: Show a progress bar on standard error.

    Returns:
        A row for each: sentence and token (both from 1), word, layer, what was found there and
        what is suggested; a score from 0 to 1; the count of the word's tokens that have what was
        found, and suggested_count; the file's reference; the context; and like tokens as evidence.
        A cut or a gloss has one row, at its first token, however many tokens have it.

    Example:
        >>> tags = [["DET", "NOUN"]] * 20 + [["DET", "VERB"]]
        >>> slipped = posmi.corpus_from_sentences([["the", "dog"]] * 21, tags)
        >>> posmi.inconsistencies(slipped).loc[0, ["reference", "found", "suggested"]].tolist()
        ['sentence 21', 'VERB', 'NOUN']
    """
    _check_count(count)
    if layer not in (None, *listing.LAYERS):
        raise PosmiError(f"The layers are {', '.join(listing.LAYERS)}, not {quote(str(layer))}.")
    if isinstance(corpus, pd.DataFrame):
        corpus = corpus_from_sentences(corpus)
    session = None if isinstance(corpus, Corpus) else session_of(corpus)
    checked = _corpus_of(corpus)
    present = listing.layers_of(checked) + ["answer"] * bool(session and answered_tags(session))
    if not (layers := [name for name in present if layer in (None, name)]):
        missing = listing.LAYERS[layer] if layer else "tags, morphemes, glosses or answers"
        raise PosmiError(f"The corpus {quote(checked.name)} has no {missing} to check.")
    found = list[Inconsistency]()
    if checked.gold and "tag" in layers:
        with progress_bar("Checking", progress) as update:
            found += listing.doubtful_tags(
                checked, checked.gold, count, lambda done: update(done, "checking the tags")
            )
    found += [one for one in doubtful_analyses(checked) if one.layer in layers]
    if session and "answer" in layers:
        found += doubtful_answers(session, count)
    return listing.inconsistency_table(checked, listing.ranked(found)[:count])
