"""A universal tag for each cluster of any run."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from posmi_core.corpus.upos import UPOS
from posmi_core.methods import METHODS
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal.model import UniversalModel
from posmi_core.methods.universal.settings import UniversalSettings
from posmi_core.methods.universal.sketch import consensus_settings, consensus_snapshots
from posmi_core.methods.universal.tagger import UniversalTagger
from posmi_core.methods.universal.training import Reader
from posmi_core.methods.universal.trust import Trust
from posmi_core.methods.universal.weights import load_weights
from posmi_core.model.planning import plan_run
from posmi_core.numerics.sparse import count_pairs
from posmi_core.store.derived import keep, shared_path
from posmi_core.store.editing import editing
from posmi_core.store.run import Run
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError
from posmi_core.teaching.editor import Editor

Report = Callable[[float], object]
"""Is told the share of the work that is done. It may raise, to end it."""


def _quietly(fraction: float) -> None:
    pass


def trust_of(run: Run) -> Trust:
    """In the universal tags of its corpus: its own, or else those of the shipped weights."""
    if run.method.universal_tags:
        return Trust.among(run.checkpoint()["state"])
    return load_weights().card.trust


def _is_the_consensus(run: Run, settings: UniversalSettings) -> bool:
    """Whether the run is the very one that `universal` would begin with."""
    record, method = run.record, METHODS["consensus"]
    facts = record.method, record.method_version, record.state, record.device, record.parent
    same = facts == (method.name, method.version, "finished", "cpu", None)
    return same and run.settings == consensus_settings(run.corpus.text, settings)


def _universal_model(run: Run, report: Report) -> UniversalModel:
    settings, text = UniversalSettings.parse({}), run.corpus.text
    resources = plan_run(run.corpus, "universal", device="cpu").resources
    if _is_the_consensus(run, settings):
        consensus = run.tagger(edited=False)
    else:
        for snapshot in consensus_snapshots(text, settings, resources):
            report(snapshot.step / snapshot.steps)
        consensus = snapshot.tagger()
    return Reader(text, settings, resources.threads).read(consensus)


def universal_tagger(run: Run, report: Report = _quietly) -> Tagger:
    """The run's own or else the default one of its corpus, which is kept once it is trained."""
    if run.method.universal_tags:
        return run.tagger(edited=False)
    path, model = shared_path(run, f"universal-{METHODS['universal'].version}"), None
    with suppress(PosmiError):
        model = UniversalModel.from_arrays(disk.load_arrays(path)[0])
    if model is None:
        keep(path, (model := _universal_model(run, report)).arrays())
    return UniversalTagger(run.corpus.text, model, trust_of(run))


def suggestions(run: Run, report: Report = _quietly) -> pd.DataFrame:
    """The table that `suggest` gives."""
    labels, size, start = run.labels(), len(run.cluster_names), 0
    sums, tokens = np.zeros((size, len(UPOS))), np.bincount(labels, minlength=size)
    for block in universal_tagger(run, report).posterior_blocks(run.corpus.text):
        own = labels[start : (start := start + len(block))]
        sums += count_pairs(own, np.arange(len(own)), (size, len(own))) @ block
    used = np.flatnonzero(tokens)
    shares = sums[used] / tokens[used, None]
    names = np.array(UPOS)[shares.argmax(1)]
    return pd.DataFrame({"cluster": used, "name": names, "probability": shares.max(1).round(3)})


def named_by_user(run: Run) -> list[int]:
    """The clusters that an edit has named, in this run or in the one that it was refitted from."""
    given = () if run.record.parent else run.first_names
    return [
        cluster
        for cluster, name in enumerate(run.cluster_names)
        if name not in (str(cluster), *given[cluster : cluster + 1])
    ]


def accept(editor: Editor, names: Mapping[int, str]) -> None:
    changes = {c: name for c, name in names.items() if editor.corrections.names[c] != name}
    for cluster, name in changes.items():
        editor.name(cluster, name)
    if len(changes) > 1:
        editor.summary[-len(changes) :] = [f"Named {len(changes)} clusters as suggested"]


def apply_suggestions(run: Run, table: pd.DataFrame, overwrite: bool) -> list[int]:
    """As one edit. Returns the clusters that keep another name, which the user gave."""
    names = dict(zip(table["cluster"].tolist(), table["name"].tolist(), strict=True))
    with editing(run) as editor:
        own, now = [] if overwrite else named_by_user(run), editor.corrections.names
        kept = [cluster for cluster in own if names.get(cluster, now[cluster]) != now[cluster]]
        accept(editor, {cluster: name for cluster, name in names.items() if cluster not in kept})
    return kept


def suggest(run: Run, *, apply: bool = False, overwrite: bool = False) -> pd.DataFrame:
    """Suggest a universal tag for each cluster, from what the method `universal` makes of it.

    Args:
        run: A run of any method.
        apply: Whether to name the clusters so, as one step for `undo`.
        overwrite: Whether that replaces the names that you have given, too.

    Returns:
        A row per cluster that has tokens: cluster, name, and the probability from 0 to 1 that
        a token of the cluster has that tag.

    Example:
        >>> list(posmi.suggest(run))
        ['cluster', 'name', 'probability']
    """
    table = suggestions(run)
    if apply:
        apply_suggestions(run, table, overwrite)
    return table
