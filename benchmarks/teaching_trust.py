"""Teaching with what people really bring: flawed dictionaries, other languages' files, slips.

Each language is the start of a treebank, tagged by `universal` with its group left out. Gold tags
stand in for the user. Every figure is a plain accuracy, or a change of it, in points.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

import posmi_core as posmi
from benchmarks.teaching import BATCHES, REPORTED
from posmi_core.corpus.builder import sub_corpus
from posmi_core.corpus.text import Floats, Ints
from posmi_core.corpus.upos import UPOS
from posmi_core.teaching.batches import AnswerBatch, from_sentences
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.questions import best_questions
from posmi_core.teaching.recording import record
from posmi_core.teaching.session import Session

TOKENS, SENTENCE_TOKENS, SINGLE_ANSWERS = 10_000, 2_000, 30
MISSING_CLASSES, WRONG_ENTRIES, LISTED_WORDS = 1 / 3, 0.05, 0.7
TUNED, UNSEEN = "cy wo id fi cs gd", "es kpv bm kk hi af"  # whether constants were chosen on them
RELATIVES = {"id": "jv", "cs": "pl", "gd": "ga", "es": "pt", "kpv": "myv", "kk": "ky", "af": "nl"}
STRANGERS = {"cy": "mt", "wo": "en", "id": "wo", "fi": "lv", "cs": "ro", "gd": "id"}
STRANGERS |= {"es": "cy", "kpv": "ru", "bm": "ht", "kk": "ru", "hi": "sa", "af": "fi"}

Figures = dict[str, float]


def beginning(corpus: posmi.Corpus) -> posmi.Corpus:
    """Return the first sentences, which have about TOKENS tokens."""
    count = min(int(corpus.text.offsets.searchsorted(TOKENS)), corpus.text.sentence_count)
    return sub_corpus(corpus, range(count))


def treebank(folder: Path, name: str) -> posmi.Corpus:
    return beginning(posmi.read_corpus(folder / f"{name}.tsv.gz"))


def told(session: Session, batch: AnswerBatch) -> Session:
    record(editor := Editor(session), batch)
    return session.trial(editor.edits)


def calibration_error(probabilities: Floats, right: np.ndarray) -> float:
    """The mean gap between probability and accuracy, over ten bins of equal width, in points."""
    bins = (10 * probabilities).astype(int).clip(max=9)
    return float(100 * np.abs(np.bincount(bins, probabilities - right)).sum() / len(right))


class Language:
    def __init__(self, folder: Path, name: str, model: posmi.Model) -> None:
        assert model.corpus and model.corpus.gold
        self.folder, self.name, self.corpus = folder, name, model.corpus
        self.gold, self.fresh = model.corpus.gold.spell(model.corpus.gold.tags), Session.of(model)
        self.words = np.array(self.corpus.text.words, object)[self.corpus.text.tokens]
        self._questioned: dict[int, Session] = {}

    def right(self, session: Session) -> np.ndarray:
        """(N,) whether each token's label is its gold tag."""
        return np.asarray(np.array(session.names, object)[session.labels] == self.gold)

    def accuracy(self, session: Session, left_out: Ints | None = None) -> float:
        """On the tokens that were not answered, or on all but those left out."""
        answered = list(session.corrections.answers) if left_out is None else left_out
        return float(100 * np.delete(self.right(session), answered).mean())

    def answered(self, session: Session, positions: Ints) -> Session:
        return told(session, AnswerBatch({int(at): self.gold[at] for at in positions}))

    def probabilities(self, session: Session) -> tuple[Floats, np.ndarray]:
        """Return each unanswered token's probability of its label, and whether that is right."""
        free = np.delete(np.arange(len(self.gold)), list(session.corrections.answers))
        labels, rows = session.labelling.at(free)
        return rows[np.arange(len(free)), labels], self.right(session)[free]

    def after_questions(self, count: int) -> Session:
        """Answer so many of the questions that posmi chooses, in batches."""
        done, session = 0, self.fresh
        for size in BATCHES:
            if done < count:
                if (done := done + size) not in self._questioned:
                    asked = [question.position for question in best_questions(session, size)]
                    self._questioned[done] = self.answered(session, np.array(asked))
                session = self._questioned[done]
        return session

    def dictionary(self, flawed: bool) -> AnswerBatch:
        """Most of the words, with the tags that they have in the text."""
        random, tags = np.random.default_rng(0), defaultdict[str, Counter[str]](Counter)
        for word, tag in zip(self.words, self.gold, strict=True):
            if any(map(str.isalpha, word)):
                tags[word if tag == "PROPN" else word.lower()][tag] += 1
        entries, usual = {}, [next(iter(counts)) for counts in tags.values()]
        for word, counts in tags.items():
            is_listed, is_wrong = random.random(2) < (LISTED_WORDS, WRONG_ENTRIES)
            kept = [tag for tag in counts if random.random() >= MISSING_CLASSES]
            others = [tag for tag in random.choice(usual, 50).tolist() if tag not in counts]
            damaged = others[:1] if is_wrong else kept or [counts.most_common(1)[0][0]]
            if is_listed:
                entries[word] = damaged if flawed else list(counts)
        return AnswerBatch(listed=entries, source="the dictionary")

    def file_of(self, other: str) -> AnswerBatch:
        return from_sentences(self.corpus.text, treebank(self.folder, other))


def clean(language: Language) -> Figures:
    """After so many right answers to the chosen questions."""
    return {str(count): language.accuracy(language.after_questions(count)) for count in REPORTED}


def calibration(languages: list[Language]) -> str:
    """Expected calibration error of the labels' probabilities, on the tokens not asked about."""
    rows = {}
    for count in (0, 20, 50, 200):
        found = {one.name: one.probabilities(one.after_questions(count)) for one in languages}
        errors = {name: calibration_error(*pair) for name, pair in found.items()}
        pooled = calibration_error(*map(np.concatenate, zip(*found.values(), strict=True)))
        rows[count] = errors | {"mean": float(np.mean([*errors.values()])), "pooled": pooled}
    return pd.DataFrame(rows).T.round(2).to_string()


def dictionaries(language: Language) -> Figures:
    """A dictionary alone, and on top of the first sentences; scored on the other sentences."""
    first = np.arange(SENTENCE_TOKENS)
    with_sentences = language.answered(language.fresh, first)
    sessions = {
        "nothing": language.fresh,
        "sound": told(language.fresh, language.dictionary(flawed=False)),
        "flawed": told(language.fresh, language.dictionary(flawed=True)),
        "sentences": with_sentences,
        "sentences + flawed": told(with_sentences, language.dictionary(flawed=True)),
    }
    return {title: language.accuracy(session, first) for title, session in sessions.items()}


def other_languages(language: Language) -> Figures:
    """The change from another language's tagged file, before any answer and after 200."""
    figures = {}
    for kind, others in (("relative", RELATIVES), ("stranger", STRANGERS)):
        if other := others.get(language.name):
            for count, before in ((0, language.fresh), (200, language.after_questions(200))):
                after = told(before, language.file_of(other))
                figures[f"{kind} {count}"] = language.accuracy(after) - language.accuracy(before)
    return figures


def single_answers(language: Language) -> Figures:
    """One right answer for a wrong token, and one comma that is answered X, on a fresh run."""
    fresh, before = language.fresh, language.right(language.fresh)
    gains, changed = [], []
    wrong = np.flatnonzero(~before & np.isin(language.gold, UPOS))
    for at in np.random.default_rng(0).choice(wrong, SINGLE_ANSWERS):
        after = language.answered(fresh, np.array([at]))
        gains.append(language.accuracy(after) - 100 * np.delete(before, at).mean())
        changed.append(100 * np.mean(after.labels != fresh.labels))
    figures = {
        "mean gain": float(np.mean(gains)),
        "% that cost a point": float(100 * np.mean(np.array(gains) <= -1)),
        "most % changed": float(max(changed)),
    }
    if len(commas := np.flatnonzero(language.words == ",")):
        slipped = told(fresh, AnswerBatch({int(commas[0]): "X"}))
        figures["follow a comma"] = int((slipped.labels != fresh.labels).sum()) - 1
    return figures


PARTS: dict[str, Callable[[Language], Figures]] = {
    part.__name__: part for part in (clean, dictionaries, other_languages, single_answers)
}


def load(folder: Path, name: str, models: Path | None) -> Language:
    """Train a language's model, or take it from the folder of models if it is there."""
    corpus, file = treebank(folder, name), models and models / f"{name}.model"
    if file and file.exists():
        return Language(folder, name, posmi.load_model(file, corpus=corpus))
    groups = pd.read_csv(folder.parent / "SOURCES.tsv", sep="\t", index_col="file")["group"]
    model = posmi.fit(corpus, "universal", leave_out=groups[f"{folder.name}/{name}.tsv.gz"])
    if file:
        model.save(file)
    return Language(folder, name, model)


def table(languages: list[Language], part: Callable[[Language], Figures]) -> str:
    figures = pd.DataFrame({language.name: part(language) for language in languages})
    return figures.assign(mean=figures.mean(axis=1)).round(2).to_string(na_rep="")


def main(
    folder: Path,
    languages: str = UNSEEN,
    part: Annotated[list[str] | None, typer.Option(help=", ".join(PARTS))] = None,
    models: Path | None = None,
) -> None:
    """folder: the training treebanks. models: a folder that keeps the models between calls."""
    loaded = [load(folder, name, models) for name in languages.split()]
    for name in part or PARTS:
        print(PARTS[name].__doc__, table(loaded, PARTS[name]), sep="\n", end="\n\n", flush=True)
        if PARTS[name] is clean:
            print(calibration.__doc__, calibration(loaded), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
