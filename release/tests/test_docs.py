"""Runs the snippets of every page in their order, and follows its links and names."""

import re

import pytest
from conftest import ROOT
from pages import PAGES, Page
from snippets import case_of, run_page, snippets

MANUAL = {
    str(path.relative_to(ROOT).with_suffix("")): path
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
CASES = [
    case_of(name, blocks) for name, path in MANUAL.items() if (blocks := snippets(path.read_text()))
]


@pytest.mark.parametrize(("name", "blocks"), CASES)
def test_snippets_run(name, blocks, shell, archive, tmp_path):
    run_page(PAGES.get(name, Page()), blocks, shell, archive, tmp_path)


@pytest.mark.parametrize("path", MANUAL.values(), ids=list(MANUAL))
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / name if name else path
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_page_with_stand_ins_has_snippets():
    assert PAGES.keys() <= {case.id for case in CASES}


def test_the_pages_that_code_names_exist():
    named = {
        name
        for pattern in ("**/src/**/*.java", "**/*.py", "deploy/**/*.yaml", "**/pom.xml", "NOTICE")
        for path in ROOT.glob(pattern)
        if "target" not in path.parts
        for name in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text())
    }
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", ["docs/spec/papers", "docs/development/architecture"])
def test_the_code_and_tests_that_are_named_exist(page):
    sources = [path for path in ROOT.glob("**/src/**/*.java") if "target" not in path.parts]
    names = re.findall(r"`([A-Z]\w+)\.?(\w*)`", MANUAL[page].read_text())
    assert names
    for holder, member in names:
        texts = [path.read_text() for path in sources if path.stem == holder]
        assert any(f"{member}(" in text or not member for text in texts), f"{holder}.{member}"
