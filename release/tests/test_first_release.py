"""Each snippet of release 0.1.0 runs as it is, or after a step that the changelog gives."""

import re
from dataclasses import dataclass, replace

import pytest
from conftest import ROOT
from first_release_pages import PAGES
from pages import Page
from snippets import case_of, run_page, snippets


@dataclass
class Step:
    page: str
    # The words of the changelog that give the step.
    words: str
    old: str
    new: str

    def applied_to(self, page, blocks):
        """A step may also change the code that a page takes for granted."""
        assert any(self.old in code for code in [page.given, *(code for _, code in blocks)])
        return (
            replace(page, given=page.given.replace(self.old, self.new)),
            [(language, code.replace(self.old, self.new)) for language, code in blocks],
        )


STEPS = [
    Step(
        "computing",
        "`view=blocks`",
        '.load("trips").select',
        '.option("view", "blocks").load("trips").select',
    ),
    Step(
        "models",
        "`nullable.COLUMN=false`",
        '.save("patients")',
        '.option("nullable.radius", false).option("nullable.texture", false).save("patients")',
    ),
    Step("pool", "`--pool POOL`", "pool init north.pub", "pool init north.pub --pool ages"),
    Step("pool", "`publicKey(pool)`", "door.publicKey()", "door.publicKey(pool)"),
]

MANUAL = (ROOT / "compatibility/snippets-0.1.0.md").read_text()
SECTIONS = re.findall(r"^## (\S+)$(.*?)(?=^## |\Z)", MANUAL, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.words)
def test_the_changelog_gives_the_step(step):
    assert step.words in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.parametrize(("name", "blocks"), [case_of(n, snippets(text)) for n, text in SECTIONS])
def test_old_snippets_run(name, blocks, shell, archive, tmp_path):
    page = PAGES.get(name, Page())
    for step in STEPS:
        if step.page == name:
            page, blocks = step.applied_to(page, blocks)
    run_page(page, blocks, shell, archive, tmp_path)
