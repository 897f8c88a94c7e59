"""Builds the connector's jar, and puts it in the package."""

import os
import shutil
import subprocess
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

CONNECTOR = Path(__file__).resolve().parent.parent


class BuildWithJar(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        if not os.environ.get("AUTHCSHER_SKIP_BUILD"):
            if shutil.which("mvn") is None:
                raise SystemExit("The jar needs Maven. On Debian or Ubuntu: apt-get install maven")
            # pip builds for this machine, which may be newer than those that a release runs on.
            options = ["--quiet", "-DskipTests", "-Dnative.portable=false"]
            build = ["mvn", *options, "-pl", CONNECTOR.name, "-am", "package"]
            subprocess.run(build, cwd=CONNECTOR.parent, check=True)
        (jar,) = CONNECTOR.glob("target/authcsher-spark-*-all.jar")
        shutil.copy(jar, Path(self.build_lib, "authcsher", "authcsher-spark.jar"))


setup(cmdclass={"build_py": BuildWithJar})
