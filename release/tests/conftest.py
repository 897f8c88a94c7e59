import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = ROOT / "release/target/pip"

SPARK = {
    "spark.master": "local[2]",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
}

# Starts a service, and returns once it answers.
PRELUDE = """
listening() {
    local line
    exec {announcement}< <("$@")
    read -r line <&"$announcement"
    url=${line##* }
}
"""


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked elsewhere")
    (packed,) = ROOT.glob("release/target/authcsher-*.tar.gz")
    subprocess.run(["tar", "-xzf", packed, "--strip-components=1"], cwd=folder, check=True)
    return folder


@pytest.fixture
def shell(archive, tmp_path):
    """Runs a script as a user with the archive and PySpark installed, and gives its output."""
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "authcsher").symlink_to(archive / "bin/authcsher")
    (tools / "spark-defaults.conf").write_text("".join(f"{k} {v}\n" for k, v in SPARK.items()))
    for jar in archive.glob("authcsher-s*.jar"):
        (tmp_path / jar.name).symlink_to(jar)
    environment = {
        **os.environ,
        "PATH": f"{tools}:{PIP}/pyspark/bin:{os.environ['PATH']}",
        "PYTHONPATH": str(PIP),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_HOME": str(PIP / "pyspark"),
        "SPARK_CONF_DIR": str(tools),
        "SPARK_LOCAL_IP": "127.0.0.1",
        # The optimising compiler would double the CPU time of these short programs.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AUTHCSHER_CACHE": str(archive.parent / "cache"),
        "AUTHCSHER_HOME": str(tmp_path / "home"),
    }

    def run(script):
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(
                ["bash", "-euo", "pipefail", "-c", PRELUDE + script],
                cwd=tmp_path,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                start_new_session=True,
            )
            try:
                status = process.wait(timeout=900)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            printed = output.read()
        assert status == 0, printed
        return printed

    return run
