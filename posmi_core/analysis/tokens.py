"""A model's account of each token of a text."""

import numpy as np
import pandas as pd

from posmi_core.corpus.text import Corpus, Ints
from posmi_core.model.model import Model


def token_table(model: Model, corpus: Corpus, device: str = "cpu") -> pd.DataFrame:
    """Return a row per token: sentence and token (from 1), word, cluster, label, its probability,
    the gold tag, and whether the word was unseen in training."""
    text, gold, labels, sure = corpus.text, corpus.gold, list[Ints](), []
    for best, posteriors in model.tagger(device, corpus=corpus).labelled_blocks(text):
        labels.append(best)
        sure.append(posteriors[np.arange(len(best)), best])
    clusters, lengths = np.concatenate(labels, dtype=np.int16), np.diff(text.offsets)
    tags = np.array([*gold.names, None], object)[gold.tags] if gold else [None] * len(text)
    columns = {
        "sentence": np.repeat(np.arange(text.sentence_count) + 1, lengths),
        "token": np.arange(len(text)) - np.repeat(text.offsets[:-1], lengths) + 1,
        "word": np.array(text.words, object)[text.tokens],
        "cluster": clusters,
        "label": np.array(model.cluster_names, object)[clusters],
        "probability": np.concatenate(sure, dtype=np.float64).clip(max=1),
        "gold": pd.array(tags, dtype="str"),
        "unseen": (model.trained.text.ids_of(text.words) < 0)[text.tokens],
    }
    return pd.DataFrame(columns)
