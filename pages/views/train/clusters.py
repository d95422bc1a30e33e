"""A run's clusters and their commonest words: as they stand, and replayed by `replay.js`."""

import html
import json
from functools import lru_cache
from pathlib import Path

import numpy as np

from pages.widgets import selection
from posmi_core.analysis.words import commonest_words
from posmi_core.figures.markup import cluster_chip, isolated
from posmi_core.figures.style import shorten
from posmi_core.model.marks import EDITED
from posmi_core.store.frames import Frame, read_frames
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Revision, Run

MOST_CLUSTERS, MOST_WORDS, WORD_WIDTH = 100, 8, 20
MOST_FRAMES = 120
REPLAY_SCRIPT = (
    '<span class="posmi-script"></span>'
    f"<script>{Path(__file__).with_name('replay.js').read_text(encoding='utf-8')}</script>"
)


def clusters_html(run: Run) -> str:
    live = run.state in ACTIVE
    data, controls, replayed = ("", "", "") if live else _replay(run, run.progress.step)
    return (
        f'<div class="posmi-replay"{data}>{controls}<div class="posmi-scroll" tabindex="0">'
        f'<table class="posmi-table posmi-clusters">{_rows(run, live)}</table>{replayed}'
        "</div></div>"
    )


@lru_cache(maxsize=4)
def _edited(revision: Revision) -> Frame:
    run = revision.run
    labels, size = run.labels(), len(run.cluster_names)
    return Frame(
        step=revision.step,
        cluster_tokens=tuple(np.bincount(labels, minlength=size).tolist()),
        top_words=tuple(map(tuple, commonest_words(run.corpus.text, labels, size))),
    )


def _numbers(count: int) -> list[str]:
    return list(map(str, range(count)))


def _rows(run: Run, live: bool) -> str:
    """While it trains, the words that have just arrived in a cluster are marked."""
    progress, corrections, rows = run.progress, run.corrections, []
    names, sizes, top_words = corrections.names, progress.cluster_tokens, progress.top_words
    known = progress.notes
    frames = [_edited(run.revision)] if EDITED in run.marks else read_frames(run.folder)[-2:]
    if frames:  # which a run from before there were replays lacks
        sizes, top_words = frames[-1].cluster_tokens, frames[-1].top_words
        if frames[-1].preview:
            names, known = _numbers(len(sizes)), {}
    before = frames[0].top_words if live and frames else top_words
    for cluster, (words, earlier) in enumerate(
        zip(top_words[:MOST_CLUSTERS], before, strict=False)
    ):
        if cluster in corrections.merged:
            continue
        links = " ".join(
            f'<a href="{html.escape(selection.word_url(run, word))}" tabindex="{-bool(place)}"'
            f"{' class=posmi-arrived' * (word not in earlier)}>{isolated(word, WORD_WIDTH)}</a>"
            for place, word in enumerate(words[:MOST_WORDS])
        )
        notes = "".join(
            f'<td class="tight"><span class="posmi-quiet">{isolated(heading)}</span> '
            f"<b>{isolated(''.join(column[cluster : cluster + 1]), 24)}</b></td>"
            for heading, column in known.items()
        )
        rows.append(
            f'<tr><td class="tight">{cluster_chip(cluster, names)}</td>'
            f'<td class="posmi-share posmi-quiet">{sizes[cluster] / sum(sizes):.0%}</td>'
            f"{notes}<td>{links or '–'}</td></tr>"
        )
    return "".join(rows)


def _caption(frame: Frame, accuracy: float | None) -> str:
    stage = frame.phase if frame.preview else f"step {frame.step:,}"
    return stage + ("" if accuracy is None else f" · many-to-one {accuracy:.1f}%")


@lru_cache(maxsize=8)
def _replay(run: Run, step: int) -> tuple[str, str, str]:
    """For a run that has ended at this step: an attribute, the slider, and a table to fill."""
    if len(frames := read_frames(run.folder)[:-1]) < 2:
        return "", "", ""
    frames, words = frames[:: -(-len(frames) // MOST_FRAMES)], dict[str, int]()
    accuracies = {row["step"]: row["many_to_one"] for row in run.metrics() if "many_to_one" in row}
    shown = [
        {
            "step": frame.step,
            "caption": _caption(frame, accuracies.get(frame.step)),
            "shares": [
                round(100 * tokens / total)
                for total in [sum(frame.cluster_tokens)]
                for tokens in frame.cluster_tokens[:MOST_CLUSTERS]
            ],
            "words": [
                [words.setdefault(word[:500], len(words)) for word in commonest[:MOST_WORDS]]
                for commonest in frame.top_words[:MOST_CLUSTERS]
            ],
        }
        for frame in frames
    ]
    spelled = [[shorten(word, WORD_WIDTH), word] for word in words]
    data = {"frames": shown, "words": spelled, "run": run.id, "link": selection.word_url(run, "")}
    encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    names = _numbers(len(run.first_names)) if frames[0].preview else run.first_names
    rows = "".join(
        f'<tr><td class="tight">{cluster_chip(cluster, names)}</td>'
        '<td class="posmi-share posmi-quiet"></td><td></td></tr>'
        for cluster in range(min(len(names), MOST_CLUSTERS))
    )
    return (
        f' data-replay="{html.escape(encoded)}"',
        '<div class="posmi-player"><button type="button">Replay</button>'
        f'<input type="range" min="0" max="{len(frames)}" value="{len(frames)}" '
        'aria-label="Point in training" aria-valuetext="as it stands">'
        '<span class="posmi-quiet">as it stands</span></div>',
        f'<table class="posmi-table posmi-replayed">{rows}</table>',
    )
