"""Words in place of tokens: which to review, and a new model of what a session has learned."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from posmi_core.analysis.lexicon import Lexicon
from posmi_core.analysis.metrics import commonest_label
from posmi_core.analysis.tables import with_names
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods import METHODS
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.state import State
from posmi_core.model.corrections import labels_of_clusters
from posmi_core.model.edits import Learn
from posmi_core.model.log import EditLog
from posmi_core.model.marks import with_edited
from posmi_core.model.trained import TrainedModel
from posmi_core.numerics.sparse import count_pairs
from posmi_core.numerics.threads import single_blas
from posmi_core.spelling.features import PUNCTUATION
from posmi_core.teaching.baseline import Baseline
from posmi_core.teaching.session import Session

NEARNESS, LEAST_DOUBT = 0.5, 0.1  # the share of a word's doubt that its vector decides, and a floor


def _lexicon_learned_from_every_word(session: Session) -> Lexicon:
    """Return the lexicon as it would be if similar words also followed the moved ones."""
    corrections = session.corrections
    moved = corrections.moves.keys() - corrections.pins
    return session.trial([*corrections.word_edits(moved, pinned=True), Learn()]).lexicon


def doubtful_words(session: Session, count: int) -> pd.DataFrame:
    """List the unpinned words with the most tokens at risk, with their cluster and their doubt."""
    lexicon, text = _lexicon_learned_from_every_word(session), session.text
    pins, members = session.corrections.pins, labels_of_clusters(session.names)[1]
    by_label = lexicon.beliefs(NEARNESS) @ members.astype(float)
    labels = members.argmax(1)[lexicon.clusters]
    doubt = (1 - by_label[np.arange(len(labels)), labels]).clip(0, 1)
    order = np.argsort(-text.counts * (LEAST_DOUBT + doubt), kind="stable")[: count + len(pins)]
    best = [word for word in order.tolist() if text.words[word] not in pins][:count]
    columns = {"count": text.counts[best], "cluster": lexicon.clusters[best], "doubt": doubt[best]}
    table = pd.DataFrame({"word": [text.words[word] for word in best], **columns})
    return with_names(table, session.names)


def refitted(session: Session) -> Session:
    """Return a session on a new model, which has the same clusters, names and answers."""
    parent, corpus = session.trained, session.corpus
    values = {"clusters": len(session.names), "separate_punctuation": False}
    values["fold_case"] = getattr(parent.settings, "fold_case", False)
    settings, lexicon = ConsensusSettings.parse(values), _lexicon_learned_from_every_word(session)
    with single_blas():
        state = State(1, _consensus_model(lexicon, settings).arrays())
    trained = TrainedModel(
        METHODS["consensus"],
        settings,
        corpus.text,
        corpus.splitting,
        session.names,
        lambda: state,
        with_edited(parent.marks, True),
    )
    log = EditLog(session.names, tuple(session.corrections.inheritance()))
    return Session(Baseline(trained, corpus), log)


def _consensus_model(lexicon: Lexicon, settings: ConsensusSettings) -> ConsensusModel:
    """Fit the last stage of a consensus, which works on words with opening capitals folded."""
    from posmi_core.methods.consensus.agreement import AgreedClusters
    from posmi_core.methods.consensus.fitting import fit
    from posmi_core.methods.consensus.problem import Problem

    text = lexicon.corpus.text
    forms = (problem := Problem(text, settings)).forms
    shares = count_pairs(forms.tokens, text.tokens, (len(forms.words), len(text.words)))
    shares.data /= np.repeat(forms.counts, np.diff(shares.indptr))
    labels = commonest_label(forms, lexicon.labels)[0]
    posteriors = shares @ lexicon.posteriors
    posteriors[np.arange(len(labels)), labels] = posteriors.max(1) + 1e-3  # the label must lead
    posteriors /= posteriors.sum(1, keepdims=True)
    vectors, sure = unit_rows(shares @ lexicon.vectors), shares @ lexicon.posteriors.max(1)
    model = fit(problem, AgreedClusters(posteriors, vectors, sure.clip(max=1)))
    # Unseen punctuation joins the cluster with the most kinds of it, and in a tie the rarest.
    punctuation = [row for row, form in enumerate(forms.words) if PUNCTUATION.fullmatch(form)]
    kinds = Counter(labels[punctuation[::-1]].tolist()).most_common(1)
    return replace(model, mark_cluster=kinds[0][0] if kinds else None)
