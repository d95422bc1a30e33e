"""The manual's links lead somewhere, and it names all that posmi offers."""

import re

import pytest

import posmi_core as posmi
from posmi_core.cli import cli
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_reference_names_every_command_and_every_export():
    commands, python = (
        prose(ROOT / f"docs/reference/{page}.md") for page in ("commands", "python")
    )
    names = [command.name for command in cli.registered_commands]
    assert [name for name in names if not re.search(rf"`{name}[ `]", commands)] == []
    assert [name for name in posmi.__all__ if not re.search(rf"`{name}[(`]", python)] == []
