"""Runs the example notebook in a Jupyter kernel, as its reader would."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_it_ends_in_a_chart(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    notebook = nbformat.read(EXAMPLES / "visits.ipynb", as_version=4)

    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": EXAMPLES}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("It learns no protected value" in output.get("text", "") for output in outputs)
    assert any("image/png" in output.get("data", {}) for output in outputs)
