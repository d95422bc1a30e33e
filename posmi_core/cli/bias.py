"""The command that measures gradient bias."""

from typing import Annotated

from typer import Option

import posmi_core as posmi
from posmi_core.analysis.bias.settings import Batching, Weights
from posmi_core.cli import options as o
from posmi_core.cli.output import print_rows, records
from posmi_core.methods.classifiers import Parameters

SHOWN = ["objective", "batch_size", "bias", "noise", "gradient_norm", "distinguishable"]


def bias(
    run: o.RunReference,
    batch_sizes: Annotated[
        str | None,
        Option(metavar="10,80,...", help="By default 8 sizes, from 2 to the whole corpus (all)."),
    ] = None,
    parameters: Annotated[Parameters, Option(help="Whose gradient to take.")] = "q-output",
    weights: Annotated[Weights, Option(help="Which of the run's stored weights.")] = "trained",
    batching: Annotated[Batching, Option(help="Random tokens, or whole sentences.")] = "random",
    partitions: Annotated[int, Option(help="Random partitions for each size.")] = 8,
    moving_average: Annotated[float, Option(help="The decay, as in training; 0 for none.")] = 0,
    seed: Annotated[int, Option(help="Fixes the partitions.")] = 0,
    control: Annotated[bool, Option("--control", help="Add a loss that has no bias.")] = False,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Measure the bias and the noise of each objective's minibatch gradients."""
    table = posmi.gradient_bias(
        posmi.load_run(run),
        batch_sizes,
        control=control,
        progress=not quiet,
        parameters=parameters,
        weights=weights,
        batching=batching,
        partitions=partitions,
        moving_average=moving_average,
        seed=seed,
    )
    print_rows(records(table if json else table[SHOWN]), json, float_format=".3g")
