"""Fixtures that train once, and give each test a copy."""

import shutil

import pytest

import posmi_core as posmi
from tests.support import SMALL


@pytest.fixture(scope="session")
def first_run(corpus, tmp_path_factory):
    workspace = posmi.Workspace(tmp_path_factory.mktemp("trained"))
    options = {"workspace": workspace, "device": "cpu", "progress": False}
    return posmi.train(corpus, "variational", **options, **SMALL)


@pytest.fixture
def run(first_run, workspace):
    shutil.copytree(first_run.layout.root, workspace.layout.root, dirs_exist_ok=True)
    return workspace.run(first_run.id)
