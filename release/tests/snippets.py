"""Finds the snippets of a page, and runs them in their order."""

import itertools
import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, SPARK
from pages import NOT_RUN

BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.DOTALL | re.MULTILINE)
# Other tests use the one block of XML, and text is no code.
NOT_CODE = {"text", "xml"}


def snippets(markdown):
    found = BLOCK.findall(markdown)
    return [(language, code) for _, language, code in found if language not in NOT_CODE]


def as_java(language, code):
    if language == "java":
        return f"{{\n{code}}}\n"
    return "".join(f'sql("""\n{each}""");\n' for each in code.split(";") if each.strip())


def java_program(page, body, archive):
    template = Path(__file__).with_name("Snippet.java.txt").read_text()
    source = template.replace("IMPORTS", page.imports).replace("GIVEN", page.given)
    flags = " ".join(f"-D{name}={value}" for name, value in (SPARK | page.settings).items())
    return source.replace("BODY", body), (
        f"javac -proc:none -cp '{archive}/lib/*' Snippet.java\n"
        f"java --add-opens=java.base/sun.nio.ch=ALL-UNNAMED {flags}"
        f" --add-opens=java.base/sun.util.calendar=ALL-UNNAMED"
        f" -cp '.:{archive}/authcsher-cli.jar' Snippet"
    )


def runnable(script):
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
    return "" if re.search(NOT_RUN, script, re.MULTILINE) else script


def case_of(name, blocks):
    """Pages that start a service on its usual port must not run at the same time."""
    serves = any("authcsher serve" in code for _, code in blocks)
    return pytest.param(name, blocks, id=name, marks=[pytest.mark.xdist_group("ports")] * serves)


def run_page(page, blocks, shell, archive, tmp_path):
    """Runs the blocks. One marked as output must be among what the page's commands print."""
    for name in ("authcsher", "examples", "release", "spark-connector"):
        (tmp_path / name).symlink_to(ROOT / name)
    for old, new in page.replace.items():
        assert any(old in code for _, code in blocks), f"{old} is no longer on the page"
        stand_in = new.replace("$FOLDER", str(tmp_path))
        blocks = [(language, code.replace(old, stand_in)) for language, code in blocks]

    shown = [code for language, code in blocks if language == "output"]
    blocks = [block for block in blocks if block[0] != "output"]

    shell(page.before)
    printed = ""
    for language, run in itertools.groupby(blocks, lambda block: block[0].replace("sql", "java")):
        if language == "sh":
            printed += shell(page.prelude + "\n" + "".join(runnable(code) for _, code in run))
        elif language == "python":
            (tmp_path / "snippet.py").write_text("".join(code for _, code in run))
            shell('"$PYSPARK_PYTHON" snippet.py')
        elif page.holder:
            methods = "".join(code for _, code in run)
            source = f"import io.authcsher.dataflow.Secret;\nclass {page.holder} {{\n{methods}}}"
            (tmp_path / f"{page.holder}.java").write_text(source)
        else:
            assert language == "java"
            source, commands = java_program(page, "".join(as_java(*each) for each in run), archive)
            (tmp_path / "Snippet.java").write_text(source)
            shell(commands)
    for output in shown:
        assert output in printed
