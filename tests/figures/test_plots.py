"""The plots of the Python interface."""

import pytest

import posmi_core as posmi


@pytest.mark.parametrize(
    ("plot", "options", "message"),
    [
        ("plot_confusion", {"shares": "row"}, "Choose from counts, rows, columns"),
        ("plot_map", {"projection": "PCA"}, "Choose from umap, pca"),
        ("plot_map", {"projection": "pca", "colour": "word"}, "cannot be coloured by “word”"),
        ("plot_map", {"projection": "pca", "words": -5}, "at least one word"),
    ],
)
def test_a_plot_refuses_a_choice_that_it_does_not_have(copy_of, plot, options, message):
    with pytest.raises(posmi.PosmiError, match=message):
        getattr(posmi, plot)(copy_of("kmeans"), **options)
