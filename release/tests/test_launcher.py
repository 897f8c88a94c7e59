"""The launcher's archive of classes, with a script in Java's place that prints its arguments."""

import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest

RELEASE = Path(__file__).parents[1]
JAVA = """#!/bin/bash
for flag; do
    case $flag in
        -XX:DumpLoadedClassList=*) echo "io/authcsher/SparkAnswer id: 1" > "${flag#*=}" ;;
        -XX:SharedArchiveFile=*.part) echo classes > "${flag#*=}" ;;
    esac
done
echo "$@"
"""


@pytest.fixture
def query(tmp_path: Path) -> Callable[[], str]:
    """Runs a query, waits for what it left in the background, and gives Java's arguments."""
    for folder in ("bin", "lib", "cache"):
        (tmp_path / folder).mkdir(mode=0o700)
    shutil.copy(RELEASE / "authcsher", tmp_path / "bin")
    shutil.copy(RELEASE / "launch.sh", tmp_path)
    (tmp_path / "authcsher-cli.jar").touch()
    (tmp_path / "lib/spark.jar").touch()
    (tmp_path / "bin/java").write_text(JAVA)
    (tmp_path / "bin/java").chmod(0o700)
    environment = {
        "PATH": "/usr/bin:/bin",
        "JAVA_HOME": str(tmp_path),
        "AUTHCSHER_CACHE": str(tmp_path / "cache"),
    }

    def run() -> str:
        command = ["bash", str(tmp_path / "bin/authcsher"), "query"]
        arguments = subprocess.check_output(command, env=environment, text=True)
        deadline = time.monotonic() + 60
        while any(tmp_path.glob("cache/*.txt")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return arguments

    return run


def test_an_archive_serves_until_a_jar_changes(query: Callable[[], str], tmp_path: Path) -> None:
    for version in "123":
        (tmp_path / "lib/spark.jar").write_text(version)
        assert "SharedArchiveFile" not in query()
        assert "SharedArchiveFile" in query()
    assert len(list(tmp_path.glob("cache/*.jsa"))) == 2


@pytest.mark.parametrize("folder", ["cache", "."])
def test_an_archive_that_others_could_replace_is_not_used(
    query: Callable[[], str], tmp_path: Path, folder: str
) -> None:
    query()
    assert "SharedArchiveFile" in query()
    (tmp_path / folder).chmod(0o770)
    assert "SharedArchiveFile" not in query()
