"""A run as a spaCy pipeline, made only of components that spaCy has itself."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import regex
import spacy
from spacy.language import Language

from posmi_core.corpus.invisible import ZERO_WIDTH_SPACE
from posmi_core.corpus.text import Text
from posmi_core.corpus.upos import universal_tag
from posmi_core.exports.spacy.tagger import add_tagger
from posmi_core.exports.spacy.tokenizer import tokenizer_like
from posmi_core.model.corrections import Corrections
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.support.errors import PosmiError

MOST_CELLS = 2**27  # words times labels
STOP = regex.compile(r"\p{Sentence_Terminal}|[།༎។៕]")


def _attributes(name: str) -> dict[str, str]:
    return {"TAG": name} | ({"POS": tag} if (tag := universal_tag(name)) else {})


def _add_rules(nlp: Language, names: list[str], corrections: Corrections, text: Text) -> None:
    """A later rule wins. A tagged word keeps its tag.

    So does a word with one class in a dictionary, unless the corpus shows how it is used.
    """
    seen = set(map(str.lower, text.words))
    entries = corrections.listed.items()
    decided = {w: tags[0] for w, tags in entries if len(tags) == 1 and w.lower() not in seen}
    words = defaultdict[str, list[str]](list)
    for word, cluster in sorted((decided | corrections.moves).items()):
        words[corrections.names[cluster]].append(word)
    rules: list[tuple[dict[str, object], dict[str, str]]] = []
    rules += [({"TAG": name}, _attributes(name)) for name in names if universal_tag(name)]
    rules += [({"ORTH": {"IN": ws}}, {"POS": ""} | _attributes(n)) for n, ws in words.items()]
    spaces: list[dict[str, object]] = [{"IS_SPACE": True}, {"ORTH": ZERO_WIDTH_SPACE}]
    rules += [(space, {"TAG": "_SP", "POS": "SPACE"}) for space in spaces]
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add_patterns([{"patterns": [[token]], "attrs": attrs} for token, attrs in rules])


def write_pipeline(run: Run | Model, folder: Path) -> None:
    corpus, nlp = (session := session_of(run)).corpus, spacy.blank("xx")
    text, spelled = corpus.text, np.array(run.cluster_names, object)[session.labels]
    tags, names = pd.factorize(spelled, sort=True)
    if len(text.words) * len(names) > MOST_CELLS:
        raise PosmiError(
            f"For spaCy, a run's word types times its labels may be {MOST_CELLS:,} at most. "
            "Merge some clusters, or export the model alone."
        )
    nlp.tokenizer = tokenizer_like(nlp, corpus.splitting, text)
    stops = {*".!?", *filter(STOP.fullmatch, text.words)}
    nlp.add_pipe("sentencizer", config={"punct_chars": sorted(stops)})
    add_tagger(nlp, text, tags, list(names))
    _add_rules(nlp, list(names), run.corrections, text)
    accuracy = f" That run's accuracy: {session.estimate}." * bool(session.estimate)
    nlp.meta |= {
        "name": "posmi_tagger",
        "description": f"Trained on the labels of the run {run.title}.{accuracy}",
        "posmi": {
            "run": run.id if isinstance(run, Run) else None,
            "method": run.method.name,
            "answers": run.corrections.answer_count,
            "estimate": session.estimate and session.estimate._asdict(),
        },
    }
    nlp.to_disk(folder)
