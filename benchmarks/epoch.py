"""Time and memory of one epoch of the paper's network, beside the author's mmi-tagger.

Each program runs in a process of its own, with its default number of threads. mmi-tagger's
epoch includes one scoring pass, so ours is timed with all of its live scoring and saving.
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import typer

import posmi_core as posmi

OURS = """
import sys, time, posmi_core as posmi
corpus = posmi.read_corpus(sys.argv[1])
posmi.METHODS["variational"].load()
started = time.perf_counter()
run = posmi.train(corpus, "variational", epochs=1, device="cpu", progress=False)
print(time.perf_counter() - started, run.record.seconds)
"""


class Process(NamedTuple):
    output: str
    seconds: float
    megabytes: float  # at its peak


def measure(*arguments: object, **environment: str) -> Process:
    command, started = [sys.executable, *map(str, arguments)], time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment)
    output = child.stdout.read().decode() if child.stdout else ""
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[1]} failed:\n{output}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Process(output, time.perf_counter() - started, usage.ru_maxrss / unit)


def ours(file: Path, folder: str) -> tuple[float, ...]:
    process = measure("-c", OURS, file, POSMI_HOME=folder)
    epoch, steps_alone = map(float, process.output.split())
    return epoch, process.seconds, process.megabytes, steps_alone


def theirs(checkout: Path, corpus: posmi.Corpus, folder: str) -> tuple[float, ...]:
    """It reads a sentence to a line, with words and tags in two files."""
    if corpus.gold is None:
        sys.exit("mmi-tagger needs gold tags.")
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
    """Print medians, as a Markdown table. The two programs take turns."""
    corpus, results = posmi.read_corpus(file), dict[str, list[tuple[float, ...]]]()
    for _ in range(repeats):
        with TemporaryDirectory() as folder:
            results.setdefault("posmi", []).append(ours(file, folder))
            if peer:
                results.setdefault("mmi-tagger", []).append(theirs(peer, corpus, folder))
    print("| | Epoch with scoring (s) | Whole process (s) | Peak memory (MB) | Steps alone (s) |")
    print("|---|---|---|---|---|")
    for name, rows in results.items():
        cells = (f"{median(column):.1f}" for column in zip(*rows, strict=True))
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)
