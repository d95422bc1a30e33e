"""A model as one safetensors file, which later releases go on reading."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.splitting import RULES, Splitting
from posmi_core.corpus.text import Ints, Text
from posmi_core.methods import stored_method
from posmi_core.methods.state import Arrays, State, check_shapes, pack, unpack
from posmi_core.model.corrections import Corrections
from posmi_core.model.decoding import Vocabulary
from posmi_core.model.edits import (
    Checks,
    Edit,
    Forget,
    ListWords,
    NarrowTokens,
    Split,
    TagTokens,
    TagWords,
)
from posmi_core.model.estimate import Estimate
from posmi_core.model.stage import Stage
from posmi_core.model.trained import TrainedModel
from posmi_core.model.weights import LearnedWeights
from posmi_core.numerics.threads import cores
from posmi_core.support import disk
from posmi_core.support.errors import DamageError, PosmiError

FORMAT = 3
"""The version of model files, which is apart from that of workspaces. 3 added `later_stages`,
and the weights of a dictionary's entries.
"""

KIND, ABOUT, WEIGHTS = "posmi model", "posmi/", "lesson"
REMEDY = "Export or save the model again."
WEIGHT_NAMES = {  # each field of `LearnedWeights`, and what the file calls it
    "tags": "tags",
    "fallback": "fallback",
    "prior_weight": "trust",
    "cluster_weights": "confusions",
    "word_logits": "tables",
    "spelling_features": "names",
    "spelling_weights": "weights",
    "embedding": "embedding",
    "pair_weights": "mixing",
    "frequent_words": "special",
    "frequent_pair_weights": "tensors",
    "answered_tokens": "marks",
    "answered_clusters": "answers",
    "entry_words": "entry_words",
    "entry_logits": "entry_logits",
}
RULED_OUT = -1e4  # a logit


class StageRecord(BaseModel):
    """A stage but for its weights. Lists of words are sorted, lest they give a sentence away."""

    words: list[str]
    proper: list[str]  # those of `Vocabulary.proper` that an edit could otherwise reach
    edits: list[Edit]


class About(StageRecord):
    """All that is not an array. It is also the first stage, whose words are the method's."""

    method: str
    method_version: int
    package: str | None
    settings: dict[str, Any]
    values: dict[str, Any]  # of the method's state
    dictionary: dict[str, list[int]] | None  # whose tags are the names
    names: tuple[str, ...]  # before any edit
    splitting: Splitting
    marks: tuple[str, ...]
    answers: int = 0  # how many it has learned from
    estimate: Estimate | None = None
    later_stages: list[StageRecord] = []


def _weights_prefix(stage: int) -> str:
    return f"{WEIGHTS}{stage or ''}/"


def _alphabetical(words: Sequence[str]) -> Ints:
    return np.array(sorted(range(len(words)), key=words.__getitem__))


def _with_sorted_words(edit: Edit) -> Edit:
    if isinstance(edit, ListWords):
        return ListWords(words=dict(sorted(edit.words.items())))
    if isinstance(edit, TagWords | Split | Forget):
        return edit.model_copy(update={"words": sorted(edit.words)})
    return edit


def _stage_record(stage: Stage) -> StageRecord:
    corrections = stage.corrections
    tagged = corrections.moves.keys() | corrections.listed.keys()
    tagged.update(stage.weights.entry_words if stage.weights else ())
    proper = stage.vocabulary.proper if tagged else ()
    edits = (
        edit
        for edit in corrections.edits
        if not isinstance(edit, TagTokens | NarrowTokens | Checks)
    )
    return StageRecord(
        words=sorted(stage.vocabulary.text.words),
        proper=sorted(word for word in proper if word.lower() in tagged),
        edits=list(map(_with_sorted_words, edits)),
    )


def encode(
    trained: TrainedModel,
    stages: Sequence[Stage],
    marks: tuple[str, ...],
    answer_count: int,
    estimate: Estimate | None,
) -> bytes:
    """Return the file of a model. stages: at least one, the first on the method's own words."""
    state = trained.method_tagger().portable(_alphabetical(trained.text.words))
    first, *later = map(_stage_record, stages)
    about = About(
        **dict(first),
        method=trained.method.name,
        method_version=trained.method.version,
        package=trained.method.package,
        settings=trained.settings.model_dump(mode="json"),
        values=dict(state.values),
        dictionary=trained.dictionary.words if trained.dictionary else None,
        names=stages[0].corrections.first_names,
        splitting=trained.splitting,
        marks=marks,
        answers=answer_count,
        estimate=estimate,
        later_stages=later,
    )
    arrays = state.arrays | pack(ABOUT, about.model_dump())
    for number, (_, vocabulary, weights) in enumerate(stages):
        if weights:
            fields = vars(weights.reordered(_alphabetical(vocabulary.text.words)))
            arrays |= pack(_weights_prefix(number), {WEIGHT_NAMES[f]: fields[f] for f in fields})
    return disk.encode_arrays(arrays, {KIND: FORMAT})


def looks_like_model(start: bytes) -> bool:
    """Whether a file that begins with these bytes is safetensors: a length, and then JSON."""
    return start[8:9] == b"{" and start[6:8] == b"\0\0"


def _read(path: Path) -> tuple[About, Arrays]:
    with disk.reading(path), path.open("rb") as file:
        start = file.read(9)
    if start.startswith(b"PK\x03\x04"):
        raise PosmiError(
            f"{path} is an archive, and not a model. `posmi import` takes in a whole run."
        )
    if not looks_like_model(start):
        raise DamageError(f"{path} is not a model that posmi saved, or it is damaged.")
    arrays, values = disk.load_arrays(path, remedy=f"Or it is not a model of posmi's. {REMEDY}")
    if not isinstance(values, dict) or KIND not in values:
        raise PosmiError(f"{path} is not a model file. `posmi export RUN --to model` writes one.")
    with disk.reading(path, REMEDY):
        if values[KIND] > FORMAT:
            raise PosmiError(f"{path} was written by a newer posmi. Upgrade to open it.")
        about = About.model_validate(unpack(ABOUT, arrays))
    if about.splitting.rules > RULES:
        raise PosmiError(f"{path} splits text as a newer posmi does. Upgrade to use it.")
    return about, arrays


def _absolute_entries(corrections: Corrections, tags: Ints, tag_count: int) -> dict[str, Any]:
    """In formats 1 and 2, a dictionary rules out every tag that a word's entry lacks."""
    logits = np.full((len(corrections.listed), tag_count), RULED_OUT, np.float16)
    for row, clusters in zip(logits, corrections.listed.values(), strict=True):
        row[np.isin(np.arange(tag_count), tags[clusters])] = 0
    return {"entry_words": list(corrections.listed), "entry_logits": logits}


def _read_stage(record: StageRecord, names: Sequence[str], stored: dict[str, Any]) -> Stage:
    """names: of the clusters before this stage. stored: its weights, if it has any."""
    corrections = Corrections(names, record.edits)
    vocabulary = Vocabulary(Text.of_words(record.words), record.proper)
    if not stored:
        return Stage(corrections, vocabulary)
    if "entry_words" not in stored:
        stored = stored | _absolute_entries(corrections, stored["tags"], len(stored["fallback"]))
    fields = {field: stored[name] for field, name in WEIGHT_NAMES.items()}
    sizes = {"V": len(record.words) + 1, "K": len(names), "C": len(corrections.names)}
    check_shapes(fields, LearnedWeights.shapes, P=5, Q=3, **sizes)
    return Stage(corrections, vocabulary, LearnedWeights(**fields))


def decode(path: Path) -> tuple[TrainedModel, int]:
    """Return the model in a file, and how many answers it has learned from. No code is run."""
    about, arrays = _read(path)
    method = stored_method(about.method, about.package, about.method_version)
    if about.method_version > method.version:
        raise PosmiError(f"{path} is from a newer {method.package or 'method'}. Upgrade to use it.")
    method_arrays = {name: x for name, x in arrays.items() if not name.startswith((ABOUT, WEIGHTS))}
    with disk.reading(path, REMEDY):
        settings, names, stages = method.settings.parse(about.settings), about.names, []
        if len(names) != settings.clusters:
            raise ValueError("The names are not those of the clusters.")
        for number, record in enumerate([about, *about.later_stages]):
            stages.append(_read_stage(record, names, unpack(_weights_prefix(number), arrays)))
            names = tuple(stages[-1].corrections.names)
        entries = about.dictionary
        trained = TrainedModel(
            method,
            settings,
            stages[0].vocabulary.text,
            about.splitting,
            names,
            lambda: State(0, method_arrays, about.values),
            about.marks,
            None if entries is None else TagDictionary(about.names, entries),
            threads=cores() if method.all_cores else 1,
            stages=tuple(stages),
            estimate=about.estimate,
        )
        trained.method_tagger()  # which checks the shapes of the method's arrays
    return trained, about.answers
