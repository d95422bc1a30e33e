"""Whether the gain from translations lasts under teaching. Each language's group is left out."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import typer

import posmi_core as posmi
from benchmarks.layers import TWELVE, translations
from benchmarks.teaching_trust import Language, beginning
from posmi_core.corpus.layers import Layers
from posmi_core.methods.universal.rebuilding.treebanks import read_treebanks


def main(folder: Path, languages: str = TWELVE) -> None:
    """Print the accuracy after so many answers. folder: the translated treebanks."""
    figures: dict[str, dict[str, float]] = {}
    for name, group, whole in read_treebanks(folder):
        if name in languages.split():
            corpus = beginning(whole)
            for title, layers in (("text only", Layers()), ("translated", translations(corpus))):
                model = posmi.fit(replace(corpus, layers=layers), "universal", leave_out=group)
                language = Language(folder, name, model)
                for count in (0, 50, 200):
                    accuracy = language.accuracy(language.after_questions(count))
                    figures.setdefault(name, {})[f"{title}, {count}"] = accuracy
    table = pd.DataFrame(figures)
    print(table.assign(mean=table.mean(axis=1)).round(1).to_string())


if __name__ == "__main__":
    typer.run(main)
