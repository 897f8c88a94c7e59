"""Spark's servers and its SQL shell, each through its real client. All listen on loopback only."""

import os
import re
import socket
import subprocess
import time
from pathlib import Path

import pyspark
import pytest
from py4j.java_gateway import JavaGateway
from pyspark.sql import SparkSession

import authcsher

SPARK = Path(pyspark.__file__).parent
# PySpark 3 does not carry the server of Spark Connect.
HAS_CONNECT = any(SPARK.glob("jars/spark-connect_*"))
LOOPBACK = "127.0.0.1"
TOTALS = "SELECT team, sum(pay) AS total FROM staff GROUP BY team ORDER BY team"
STAFF = "SELECT id % 2 AS team, id AS pay FROM range(0, 100, 1, 1)"


def free_port():
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def launch(script, home, folder, *arguments, **streams):
    """Starts one of Spark's scripts in a folder of its own, where Hive keeps its metastore."""
    settings = {
        "spark.sql.extensions": "io.authcsher.spark.AuthCsherExtensions",
        "spark.sql.catalog.spark_catalog": "io.authcsher.spark.AuthCsherCatalog",
        "spark.authcsher.home": home,
        "spark.master": "local[2]",
        "spark.driver.host": LOOPBACK,
        "spark.driver.extraJavaOptions": f"-Djava.io.tmpdir={folder}",
        "spark.hadoop.hive.exec.scratchdir": folder / "scratch",
        "spark.ui.enabled": "false",
        "spark.task.maxFailures": 1,
        "spark.sql.shuffle.partitions": 2,
    }
    options = [part for name, value in settings.items() for part in ("--conf", f"{name}={value}")]
    return subprocess.Popen(
        [SPARK / "bin" / script, "--jars", authcsher.jar(), *options, *arguments],
        cwd=folder,
        env={**os.environ, "SPARK_LOCAL_IP": LOOPBACK},
        text=True,
        **streams,
    )


def beeline(ports, folder, *statements):
    url = f"jdbc:hive2://{LOOPBACK}:{ports['thrift']}"
    options = ["--outputformat=csv2", "--silent=true", "--showHeader=false", "--force=true"]
    script = [part for statement in statements for part in ("-e", statement)]
    return subprocess.run(
        [SPARK / "bin/beeline", "-u", url, "-n", "analyst", *options, *script],
        env={**os.environ, "SPARK_BEELINE_OPTS": f"-Duser.home={folder}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.fixture(scope="module")
def jvm():
    """The lake's classes, in a JVM that runs no Spark."""
    gateway = JavaGateway.launch_gateway(
        jarpath=str(next(SPARK.glob("jars/py4j-*"))),
        classpath=f"{authcsher.jar()}:{SPARK}/jars/*",
        die_on_exit=True,
    )
    yield gateway.jvm
    gateway.shutdown()


@pytest.fixture(scope="module")
def home(jvm, tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers") / "home"
    jvm.io.authcsher.lake.Home.init(jvm.java.io.File(str(folder)).toPath())
    return folder


@pytest.fixture(scope="module")
def ports(home, tmp_path_factory):
    """Starts a Thrift server that serves Spark Connect too, and stores the tables through it."""
    folder = tmp_path_factory.mktemp("server")
    ports = {"thrift": free_port(), "connect": free_port()}
    connect = [
        "--conf=spark.plugins=org.apache.spark.sql.connect.SparkConnectPlugin",
        f"--conf=spark.connect.grpc.binding.address={LOOPBACK}",
        f"--conf=spark.connect.grpc.binding.port={ports['connect']}",
    ]
    arguments = [
        *(connect if HAS_CONNECT else []),
        # The server opens a connection on a thread that does not see the classes of --jars.
        *("--driver-class-path", authcsher.jar()),
        *("--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"),
        "spark-internal",
        *("--hiveconf", f"hive.server2.thrift.bind.host={LOOPBACK}"),
        *("--hiveconf", f"hive.server2.thrift.port={ports['thrift']}"),
    ]
    log = folder / "log"
    with (
        log.open("w") as out,
        launch("spark-submit", home, folder, *arguments, stdout=out, stderr=out) as server,
    ):
        try:
            deadline = time.monotonic() + 600
            while not is_listening(ports["thrift"]):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            create = "CREATE TABLE {} USING authcsher OPTIONS (clear 'team') AS " + STAFF
            stored = beeline(ports, folder, create.format("staff"), create.format("damaged"))
            assert "Error" not in stored.stderr
            (shares,) = (home / "lake/damaged").rglob("*.shares")
            shares.write_bytes(shares.read_bytes()[:-1])
            yield ports
        finally:
            server.terminate()


def test_beeline(ports, tmp_path):
    done = beeline(
        ports,
        tmp_path,
        TOTALS,
        "SELECT team, pay FROM damaged",
        f"CREATE TABLE copied USING csv AS {TOTALS}",
        "SET spark.authcsher.application=stranger",
        TOTALS,
        f"EXPLAIN {TOTALS}",
    )
    # A line may start with beeline's prompts.
    rows = re.findall(r"(?:^|> )(\d+,\d+)$", done.stdout, re.MULTILINE)
    assert rows == ["0,2450", "1,2500"], done.stdout
    assert "the sum of pay" in done.stdout
    for reason in ("IntegrityException", "storeAnswers", "'stranger'"):
        assert reason in done.stderr


@pytest.mark.usefixtures("ports")
def test_the_sql_shell_on_a_cluster(home, tmp_path):
    script = [TOTALS, "SET spark.authcsher.executors=application", TOTALS, "SELECT * FROM damaged"]
    arguments = [
        *("--master", "local-cluster[1,2,1024]"),
        *("--hiveconf", "hive.cli.errors.ignore=true"),
        *("--silent", "-e", ";".join(script)),
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with launch("spark-sql", home, tmp_path, *arguments, **pipes) as shell:
        rows, log = shell.communicate()
    assert rows.splitlines() == ["spark.authcsher.executors\tapplication", "0\t2450", "1\t2500"], (
        log
    )
    assert "executors would see the opened answer" in log
    assert "is cut short" in log


# This comes last, since a rejection retires the application's key.
def test_spark_connect(ports, home, jvm, capsys):
    assert HAS_CONNECT, "This PySpark has no server for Spark Connect."
    spark = SparkSession.builder.remote(f"sc://{LOOPBACK}:{ports['connect']}").getOrCreate()
    try:
        totals = spark.table("staff").groupBy("team").sum("pay").orderBy("team")
        assert totals.toPandas().to_dict("list") == {"team": [0, 1], "sum(pay)": [2450, 2500]}
        totals.explain()
        assert "the sum of pay" in capsys.readouterr().out
        spark.read.format("authcsher").load("staff").where("team = 1").show(1)
        assert "|   1|  1|" in capsys.readouterr().out

        inside = jvm.io.authcsher.lake.internal.home
        keeper = inside.Wiring(inside.Settings.of(jvm.java.io.File(str(home)).toPath()))
        table = keeper.producerLog().read(keeper.locate("staff"))
        inside.ShareForgery.changeOneValue(keeper, table, table.schema().idOf("pay"))
        with pytest.raises(authcsher.RejectedError):
            next(spark.table("staff").toLocalIterator())
    finally:
        spark.stop()
