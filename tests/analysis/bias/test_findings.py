import pandas as pd
import pytest

from posmi_core.analysis.bias.findings import bias_finding, slope


def table(*biases, sizes=(10, 100, 1000)):
    names = ["variational", "generalized-brown", "joint-brown"]
    rows = [
        {"objective": name, "batch_size": size, "bias": bias / size, "gradient_norm": norm}
        for size in sizes
        for name, bias, norm in zip(names, biases, (1, 2, 0.1), strict=True)
    ]
    rows = pd.DataFrame(rows)
    return rows.assign(distinguishable=rows["bias"] > 0, moving_average=0)


def test_the_slope_leaves_out_what_cannot_be_told_from_zero():
    rows = table(3, 3, 3, sizes=(10, 100, 1000, 5000)).query("objective == 'variational'")
    rows.loc[rows.index[-1], ["bias", "distinguishable"]] = 9, False
    assert slope(rows) == pytest.approx(-1)
    assert slope(rows[1:]) is None


@pytest.mark.parametrize(
    ("biases", "said"),
    [
        ((20, 20, 9), "is 20% for Variational, 10% for Generalized Brown and 90% for Joint Brown."),
        ((20, 20, 9), "the first two are equal"),
        ((20, 60, 9), "the second is 3 times the first"),
        ((0, 2, 9), "; for Variational it is too small to tell from zero."),
        ((0, 0, 0), "With minibatches of 100, the bias of every objective is too small"),
    ],
)
def test_the_finding_follows_the_numbers(biases, said):
    assert said in bias_finding(table(*biases), 80)


@pytest.mark.parametrize(
    ("left", "said"),
    [
        ((2, 2, 3), "10% of the bias for Generalized Brown and 33% of the bias for Joint Brown."),
        ((0, 0, 3), "Joint Brown, and too little to tell from zero for Variational and General"),
        ((0, 0, 0), "leaves too little to tell from zero for Variational, Generalized Brown and"),
    ],
)
def test_a_moving_average_is_never_said_to_leave_nothing(left, said):
    both = pd.concat([table(20, 20, 9), table(*left).assign(moving_average=0.9)])
    assert said in bias_finding(both, 80) and " 0%" not in bias_finding(both, 80)
