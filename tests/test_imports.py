"""Imports run one way."""

import ast
from functools import cache
from graphlib import TopologicalSorter

import pytest

from tests.helpers import ROOT, python

LAYERS = [  # each may import itself, and whatever comes on a later line
    "pages __main__",
    "cli",
    "api",
    "experiments exports",
    "jobs",
    "store figures",
    "teaching",
    "analysis",
    "model",
    "methods",
    "objectives spelling",
    "numerics",
    "corpus",
    "support",
]
DEPTHS = {name: depth for depth, line in enumerate(LAYERS) for name in line.split()}


@cache
def imports():
    """What each module imports, also within functions and for types alone."""
    paths = [*ROOT.glob("posmi_core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths)
    modules = {n.removesuffix(".__init__"): path for n, path in zip(names, paths, strict=True)}
    found = {module: set() for module in modules}
    for module, path in modules.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                inner = (f"{node.module}.{alias.name}" for alias in node.names)
                found[module] |= {name if name in modules else node.module for name in inner}
    del found["posmi_core"]  # which loads each name on first use
    return found


def layer(module):
    first, *rest = module.split(".")
    return rest[0] if first == "posmi_core" and rest else first if first == "pages" else None


@pytest.mark.slow
def test_imports_go_down_the_layers():
    upwards = [
        (module, other)
        for module, others in imports().items()
        for other in others
        if layer(other) not in (None, layer(module))
        and DEPTHS[layer(other)] <= DEPTHS[layer(module)]
    ]
    assert upwards == []


def test_no_modules_import_each_other():
    assert set(TopologicalSorter(imports()).static_order()) >= set(imports())


def test_a_view_serves_its_own_page_alone():
    for module, others in imports().items():
        pages = {other.split(".")[2] for other in others if other.startswith("pages.views.")}
        assert pages <= set(module.removeprefix("pages.").removeprefix("views.").split(".")[:1]), (
            module
        )


def test_the_library_never_imports_streamlit():
    used = {
        other.partition(".")[0]
        for module, others in imports().items()
        if module.startswith("posmi_core")
        for other in others
    }
    assert "numpy" in used and not used & {"streamlit", "pages"}


@pytest.mark.slow
def test_reading_imports_nothing_heavy_and_a_consensus_needs_no_torch(tmp_path):
    code = f"""if True:
        import sys, posmi_core as posmi, posmi_core.cli
        posmi.read_corpus("tests/corpus/awkward/lone_quote.tsv")
        print({{"torch", "streamlit", "pandas", "numba"}} & set(sys.modules))
        posmi.fit(posmi.demo_corpus(20), iterations=2).save({str(tmp_path / "model")!r})
        print(len(posmi.load_model({str(tmp_path / "model")!r}).tag("A zorble.")[0]))
        print({{"torch", "streamlit"}} & set(sys.modules))"""
    assert python(code) == "set()\n3\nset()\n"
