import pytest

from posmi_core.analysis.bias.settings import parse_sizes
from posmi_core.support.typed_lists import split_at_commas


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("10,80,1000", [10, 80, 1_000]),
        ("10,100,500", [10, 100, 500]),
        ("100,200, 300", [100, 200, 300]),
        ("1,000", [1_000]),
        ("1,500", [1_500]),
        ("10,80,1,000,20,000,all", [10, 80, 1_000, 20_000, 10**7]),
        ("20, 80, 2,500, 1,000,000", [20, 80, 2_500, 10**6]),
        ("80 1,000; 6,000 300", [80, 300, 1_000, 6_000]),
    ],
)
def test_batch_sizes_may_be_typed_as_they_are_printed(typed, expected):
    assert parse_sizes(typed, 10**7) == expected


@pytest.mark.parametrize("typed", ["1,500", "0,001", "0.1,000", "1e-3,001", "bigram,trigram"])
def test_other_values_stay_apart(typed):
    assert split_at_commas(typed) == typed.split(",")
