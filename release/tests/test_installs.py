"""The main job, through each way of installing."""

import re
import shutil

import pytest
from conftest import ROOT

JOB = """
from pyspark.sql import DataFrame, SparkSession
spark = SparkSession.builder.getOrCreate()
api = spark._jvm.io.authcsher.spark
api.AuthCsher.init(spark._jsparkSession)
trips = spark.range(1000).selectExpr("id % 2 AS vendor", "id % 10 AS tip")
trips.write.format("authcsher").partitionBy("vendor").save("trips")
compiled = api.AuthCsher.sql(spark._jsparkSession, "SELECT sum(tip) FROM trips WHERE vendor = 1")
print("answer", DataFrame(api.Application.only().open(compiled), spark).first()[0])
"""

POM = """
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>job</artifactId>
  <version>1</version>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <dependencies>{}</dependencies>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
    <plugin><artifactId>maven-dependency-plugin</artifactId><version>3.11.0</version></plugin>
  </plugins></build>
</project>
"""
SPARK = """
<dependency>
  <groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><version>4.0.5</version>
</dependency>
"""
CONNECTOR = re.search("```xml(.*?)```", (ROOT / "docs/install.md").read_text(), re.DOTALL)[1]


def test_a_service_takes_the_users_choice_of_collector(shell):
    printed = shell("""
        authcsher init --depth 0
        export JAVA_TOOL_OPTIONS=-XX:+UseG1GC
        listening authcsher serve keeper --port 0
        echo "$url"
    """)
    assert "http://127.0.0.1:" in printed


def test_the_archive_with_a_keeper_from_the_service_jar(shell, archive):
    printed = shell(f"""
        authcsher init --depth 0
        authcsher put '{archive}/examples/visits.csv' visits --clear clinic,day,illness
        listening java -jar authcsher-service.jar keeper --server.port=0 --authcsher.access.log=log
        authcsher query "SELECT sum(cost) FROM visits" \\
            --exact --format csv --set keeper=$url
        cat log
    """)
    costs = [line.split(",")[-1] for line in (ROOT / "examples/visits.csv").read_text().split()[1:]]
    assert f"{sum(float(cost) for cost in costs if cost):.2f}" in printed
    assert "/v1/passes" in printed


def test_commands_leave_nothing_where_they_run(shell, archive):
    printed = shell(f"""
        mkdir working temporary
        export JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=$PWD/temporary
        cd working
        authcsher init --depth 0 >&2
        authcsher put '{archive}/examples/visits.csv' visits --clear clinic,day,illness >&2
        authcsher query "SELECT sum(cost) FROM visits" >&2
        find . ../temporary -mindepth 1
    """)
    assert printed == ""


@pytest.mark.parametrize(
    "command",
    [
        "spark-submit --jars authcsher-spark.jar job.py",
        "pyspark --jars authcsher-spark.jar < job.py",
    ],
)
def test_the_connector_jar_with_stock_spark(shell, tmp_path, command):
    (tmp_path / "job.py").write_text(JOB)
    assert "answer 2500" in shell(command)


@pytest.mark.parametrize(
    ("dependencies", "program", "answer"),
    [
        (CONNECTOR.replace("authcsher-spark", "authcsher-lake"), "PlainJava", "135500.0\n"),
        (CONNECTOR + SPARK, "SparkAverages", "[0,2.0]\n[1,2.5]\n"),
    ],
    ids=["lake", "spark"],
)
def test_a_new_maven_project(shell, tmp_path, dependencies, program, answer):
    shutil.copytree(
        ROOT / "examples/src/main",
        tmp_path / "src/main",
        ignore=lambda _, names: [n for n in names if n.endswith(".java") and program not in n],
    )
    (tmp_path / "pom.xml").write_text(POM.format(dependencies))
    printed = shell(f"""
        mvn --quiet --batch-mode compile dependency:build-classpath -Dmdep.outputFile=classpath >&2
        java --add-opens=java.base/sun.nio.ch=ALL-UNNAMED -cp "target/classes:$(< classpath)" \\
            io.authcsher.examples.{program}
    """)
    assert printed == answer


def test_the_package_as_pip_installs_it(shell, tmp_path):
    (tmp_path / "job.py").write_text("""
import authcsher
from pyspark.sql import SparkSession
spark = authcsher.configure(SparkSession.builder).getOrCreate()
authcsher.init(spark)
spark.range(1000).write.format("authcsher").save("numbers")
print("answer", authcsher.open(authcsher.sql(spark, "SELECT sum(id) FROM numbers")).first()[0])
""")
    assert "answer 499500" in shell('"$PYSPARK_PYTHON" job.py')
