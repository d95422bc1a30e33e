"""A grid on one core and on two, and the Experiments page beside many stored runs."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import typer

import posmi_core as posmi
from benchmarks.process import measure
from tests.browser.driver import chromium, new_tab, open_page, serving, settle

app = typer.Typer(add_completion=False)


@app.command()
def cores(file: Path, methods: str = "hmm,crf-autoencoder", seeds: int = 4) -> None:
    """`posmi experiment`, start-up included, each time in a new workspace."""
    posmi.experiment(
        posmi.demo_corpus(50),
        methods.split(","),
        seeds=1,
        workspace=posmi.Workspace((warm := TemporaryDirectory()).name),
        progress=False,
    )
    warm.cleanup()
    seconds = []
    for workers in (1, 2):
        with TemporaryDirectory() as home:
            flags = f"--methods={methods}", f"--seeds={seeds}", f"--workers={workers}", "--quiet"
            seconds.append(
                measure("-m", "posmi_core", "experiment", file, *flags, POSMI_HOME=home).seconds
            )
    print(
        "One worker {:.1f} s, two {:.1f} s:".format(*seconds),
        f"{seconds[0] / seconds[1]:.2f} times",
    )


@app.command()
def page(runs: int = 500, repeats: int = 5) -> None:
    """Seconds from a click in the sidebar until the table and charts of all the runs are drawn."""
    with TemporaryDirectory() as home:
        corpora = [posmi.demo_corpus(sentences) for sentences in range(60, 65)]
        settings: dict[str, Any] = {"clusters": [4, 5, 6, 7, 8], "seeds": runs // 50}
        posmi.experiment(corpora, ["brown", "kmeans"], workspace=posmi.Workspace(home), **settings)
        with serving(Path(home)) as server, chromium() as browser:
            (tab := new_tab(browser)).goto(server.url)
            times = []
            for _ in range(repeats + 1):  # the first warms the server
                open_page(tab, "Corpus")
                settle(tab)
                time.sleep(2)
                started = time.perf_counter()
                open_page(tab, "Experiments")
                tab.locator(".posmi-results").wait_for()
                table = time.perf_counter() - started
                tab.locator(".st-key-against-time .js-plotly-plot").wait_for()
                times.append((table, time.perf_counter() - started))
    for part, (first, *later) in zip(("Table", "Charts"), zip(*times, strict=True), strict=True):
        print(
            f"{part}: first {first:.2f} s, then median {median(later):.2f}, most {max(later):.2f}"
        )


if __name__ == "__main__":
    app()
