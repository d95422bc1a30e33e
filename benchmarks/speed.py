"""Time and memory of whole consensus runs and of a network's epoch, beside mmi-tagger's epoch.

Each runs in a process of its own, with its default number of threads. mmi-tagger's epoch
includes one scoring pass, so ours are timed with all of their live scoring and saving.
Clusters count as usable once their live accuracy is within 15 points of the run's last.
"""

import re
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

import posmi_core as posmi
from benchmarks.process import measure

JOBS = ("consensus", "consensus effort=quick", "variational epochs=1")
OURS = """
import sys, time, posmi_core as posmi
file, method, *pairs = sys.argv[1:]
corpus, train = posmi.read_corpus(file), posmi.train
posmi.METHODS[method].load()
started = time.perf_counter()
run = train(corpus, method, device="cpu", progress=False, **dict(x.split("=") for x in pairs))
print(time.perf_counter() - started, run.record.seconds)
least = run.record.scores["many_to_one"] - 15
print(min(row["seconds"] for row in run.metrics() if row.get("many_to_one", -99) >= least))
"""


def ours(job: str, file: Path, folder: str) -> tuple[float, ...]:
    process = measure("-c", OURS, file, *job.split(), POSMI_HOME=folder)
    whole, training, usable = map(float, process.output.split())
    return whole, process.seconds, process.megabytes, training, usable


def theirs(checkout: Path, corpus: posmi.Corpus, folder: str) -> tuple[float, ...]:
    """It reads a sentence to a line, with words and tags in two files."""
    assert corpus.gold
    text, words = corpus.text, Path(folder, "corpus.words")
    spelled = (("_".join(word.split()) for word in text.spell(*span)) for span in text.spans())
    tags = (map(str, corpus.gold.tags[start:stop]) for start, stop in text.spans())
    for path, sentences in ((words, spelled), (words.with_suffix(".tags"), tags)):
        path.write_text("".join(" ".join(s) + "\n" for s in sentences), encoding="utf-8")
    flags = ["--train", "--epochs=1", "--lr=0.001", f"--num_labels={len(corpus.gold.names)}"]
    process = measure(
        *(checkout / "main.py", Path(folder, "model"), words, *flags),
        TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD="1",  # it reads back the model that it has just written
    )
    hours, minutes, seconds = map(int, re.findall(r"\| time (\d+):(\d+):(\d+)", process.output)[0])
    return 3600 * hours + 60 * minutes + seconds, process.seconds, process.megabytes


def main(
    file: Path,
    peer: Annotated[Path | None, typer.Option(help="A checkout of karlstratos/mmi-tagger.")] = None,
    repeats: int = 3,
) -> None:
    """Print medians, as a Markdown table. The programs take turns."""
    corpus, results = posmi.read_corpus(file), dict[str, list[tuple[float, ...]]]()
    if corpus.gold is None:
        sys.exit("This needs gold tags.")
    with TemporaryDirectory() as folder:
        for job in ("consensus effort=quick", "variational iterations=2"):
            ours(job, file, folder)  # so that its kernels are compiled
    for _ in range(repeats):
        with TemporaryDirectory() as folder:
            for job in JOBS:
                results.setdefault(job, []).append(ours(job, file, folder))
            if peer:
                results.setdefault("mmi-tagger", []).append(theirs(peer, corpus, folder))
    print("| | With scoring (s) | Whole process (s) | Peak (MB) | Training (s) | Usable (s) |")
    print("|---|---|---|---|---|---|")
    for name, rows in results.items():
        cells = (f"{median(column):.1f}" for column in zip(*rows, strict=True))
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)
