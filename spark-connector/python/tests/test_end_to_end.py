import math
import os
import re
import subprocess
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as plain

import authcsher
from authcsher import functions as he

SERVICE = Path(__file__).parents[3] / "service/target/authcsher-service.jar"


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["SPARK_LOCAL_DIRS"] = str(folder / "scratch")
    session = (
        authcsher.configure(SparkSession.builder.master("local[2]"))
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", "2")
        # In local mode a failed fetch strikes off the block manager that large results go through.
        .config("spark.task.maxDirectResultSize", "100m")
        .config("spark.sql.warehouse.dir", str(folder / "warehouse"))
        .config("spark.authcsher.home", str(folder / "home"))
        .getOrCreate()
    )
    authcsher.init(session)
    serve = ["java", "-jar", SERVICE, "keeper", "--server.port=0", f"--authcsher.roots={folder}"]
    with subprocess.Popen(
        [*serve, f"--authcsher.home={folder / 'home'}"], stdout=subprocess.PIPE, text=True
    ) as keeper:
        try:
            url = re.search(r"http\S+", keeper.stdout.readline()).group()
            session.conf.set("spark.authcsher.keeper", url)
            data = session.range(0, 500, 1, 1).selectExpr(
                "int(id % 2) AS site",
                "int(id % 7) AS day",
                "int(id % 50) AS age",
                "cast(if(id % 9 = 0, NULL, id / 4) AS decimal(8, 2)) AS cost",
                "if(id % 3 = 0, 'flu', 'cold') AS illness",
            )
            data.createTempView("twin")
            options = {"clear": "day", "categories.illness": "flu,cold", "buckets.age": "18"}
            data.write.format("authcsher").options(**options).partitionBy("site").save("visits")
            yield session
        finally:
            keeper.terminate()
            session.stop()


@pytest.mark.parametrize(
    "query",
    [
        "WITH v AS (SELECT * FROM {} WHERE day BETWEEN 1 AND 5 AND age >= 18)"
        " SELECT illness, sum(cost * day + 1) s, avg(cost), count(*) FROM v"
        " GROUP BY illness HAVING sum(age) > 0 ORDER BY s DESC LIMIT 2",
        "SELECT label, sum(age * cost), max(day) FROM {}"
        " JOIN VALUES (0, 'a'), (1, 'b') AS names(site, label) USING (site) GROUP BY 1 ORDER BY 1",
        "SELECT floor(avg(cost)), ceil(sum(age) / 7), round(stddev(age), 3), try_sum(age),"
        " try_divide(sum(age), 0), greatest(count(cost), 9) IN (9, 10), round(corr(age, day), 6),"
        " round(regr_r2(age, day), 6), round(regr_intercept(age, day), 6) FROM {}",
        "SELECT day, sum(age), min(site) FROM {} GROUP BY day HAVING count(*) > 71"
        " ORDER BY day DESC LIMIT 2",
        "SELECT day, nvl(cost, 0) + age AS x FROM {} WHERE day = 3 AND site = 0 ORDER BY x",
    ],
)
def test_sql_is_sparks(spark, query):
    answer = authcsher.open(authcsher.sql(spark, query.format("visits")))
    expected = spark.sql(query.format("twin"))
    assert answer.dtypes == expected.dtypes
    assert answer.collect() == expected.collect()


def test_sparks_own_api_gives_verified_answers(spark, capsys):
    def doubled(name):
        totals = spark.table(name).groupBy("site").agg(plain.sum("age").alias("age"))
        return totals.orderBy("site").select(plain.udf(lambda age: 2 * age, "long")("age"))

    answer, expected = doubled("visits"), doubled("twin")
    answer.explain()
    assert "the sum of age" in capsys.readouterr().out
    assert list(answer.toLocalIterator()) == expected.collect()
    if find_spec("pandas"):
        assert answer.toPandas().equals(expected.toPandas())


def test_a_cached_answer_is_found_and_is_not_written(spark, capsys, tmp_path):
    def is_cached(frame):
        frame.explain()
        return "InMemoryRelation" in capsys.readouterr().out

    spark.sql("SELECT sum(age) AS total FROM visits").createTempView("kept")
    spark.sql("CACHE TABLE kept")
    spark.table("kept").show()
    assert "|12250|" in capsys.readouterr().out
    assert is_cached(spark.sql("SELECT total + 1 FROM kept"))
    with pytest.raises(authcsher.InvalidInputError, match="storeAnswers"):
        spark.table("kept").write.csv(str(tmp_path / "refused"))
    spark.sql("UNCACHE TABLE kept")
    assert not is_cached(spark.table("kept"))
    kept = spark.table("kept").cache()
    assert is_cached(kept.where("total > 0"))
    # The unpersist of Spark 3 looks for the plan as it was before any extension saw it.
    if spark.version < "4":
        spark.catalog.clearCache()
    kept.unpersist()
    assert not is_cached(kept.where("total > 0"))


def test_a_data_frame_is_exported_and_opened(spark, tmp_path):
    compiled = authcsher.compile(authcsher.table(spark, "visits").agg(plain.stddev("age")))
    deviation, error = authcsher.open(compiled, bounds=True).first()
    expected = spark.sql("SELECT std(age) FROM twin").first()[0]
    assert deviation == pytest.approx(expected, rel=1e-12)
    assert error == 0
    authcsher.export(compiled, str(tmp_path))
    assert authcsher.open_exported(spark, str(tmp_path), bounds=True).first() == (deviation, error)


def test_operands_are_released_only_with_consent(spark, tmp_path):
    query = "SELECT age % 2 = 0 AS even FROM {} WHERE day = 3 AND site = 0 ORDER BY even"
    compiled = authcsher.sql(spark, query.format("visits"))
    with pytest.raises(authcsher.InvalidInputError, match="release=records"):
        authcsher.export(compiled, str(tmp_path))
    told = authcsher.explain(spark, query.format("visits"), release="records")
    assert "learns age although" in told
    answer = authcsher.open(compiled)
    assert answer.collect() == spark.sql(query.format("twin")).collect()
    total = authcsher.table(spark, "visits").agg(plain.sum("age"))
    assert "the sum of age" in authcsher.explain(spark, total)


def test_functions_on_blocks(spark):
    blocks = spark.read.format("authcsher").option("depth", 3).option("where", "day = 0")
    compiled = blocks.load("visits").agg(
        he.he_sum(he.he_mul("age", he.he_add("age", 1))),
        he.he_avg(he.he_poly("age", 1, 2)),
        he.he_sum(he.he_dot([2, 1], "age", "age")),
        he.he_count("cost"),
    )
    query = "SELECT sum(age * (age + 1)), avg(1 + 2 * age), sum(3 * age), count(cost) FROM twin"
    expected = spark.sql(query + " WHERE day = 0").first()
    assert list(authcsher.open(compiled).first()) == pytest.approx(list(expected), rel=1e-4)


def test_a_stored_frame_opens_if_it_is_signed(spark, tmp_path):
    sums = spark.read.format("authcsher").option("view", "sums").load("visits")
    total = sums.repartition(2).agg(he.he_sum("age").alias("age"))
    authcsher.compile(total).write.parquet(str(tmp_path / "signed"))
    total.write.parquet(str(tmp_path / "bare"))
    opened = authcsher.open(spark.read.parquet(str(tmp_path / "signed")))
    assert "version 0 of table 'lake/visits'" in authcsher.origin(opened)
    bare = spark.read.parquet(str(tmp_path / "bare"))
    with pytest.raises(authcsher.IntegrityError, match="unsigned=True"):
        authcsher.open(bare)
    assert authcsher.open(bare, unsigned=True).first()[0] == opened.first()[0] == 12250


def test_a_regression(spark):
    query = authcsher.moments(authcsher.table(spark, "visits"), "age", ["day"])
    fit = authcsher.fit(authcsher.open(authcsher.seal(query, exact=True)))
    expected = spark.sql("SELECT regr_slope(age, day), regr_intercept(age, day) FROM twin").first()
    assert [*fit.coefficients, fit.intercept] == pytest.approx(list(expected))


@pytest.mark.parametrize("order", [None, ["cold", "flu"]])
def test_a_regression_on_protected_categories(spark, order):
    listed = order and {"illness": order}
    visits = authcsher.table(spark, "visits")
    query = authcsher.moments(visits, "age", ["illness"], categories=listed)
    summary = authcsher.fit(authcsher.open(authcsher.compile(query))).summary
    other = "flu" if order else "cold"
    r = spark.sql(f"SELECT corr(age, int(illness = '{other}')) FROM twin").first()[0]
    t = r * (498 / (1 - r * r)) ** 0.5
    assert summary.terms == [f"illness={other}"]
    assert (summary.records, summary.degrees_of_freedom) == (500, 498)
    assert [summary.r2, summary.t_values[0]] == pytest.approx([r * r, t])
    assert summary.p_values[0] == pytest.approx(math.erfc(abs(t) / 2**0.5), rel=1e-3)


def test_a_catalog_table(spark):
    spark.sql("CREATE TABLE readings (x INT, day INT) USING authcsher OPTIONS (clear 'day')")
    spark.sql("INSERT INTO readings VALUES (1, 1), (2, 1), (4, 2)")
    assert spark.sql("SELECT max(day) FROM readings").first()[0] == 2
    compiled = authcsher.sql(spark, "SELECT sum(x) FROM readings WHERE day = 1", exact=True)
    assert authcsher.open(compiled).first()[0] == 3


def rows(spark, query):
    return sorted(tuple(row) for row in authcsher.open(authcsher.sql(spark, query)).collect())


def test_a_table_lives_in_the_catalog(spark):
    for statement in (
        "CREATE TABLE t (k STRING, x INT DEFAULT 17) USING authcsher OPTIONS (clear 'k')",
        "INSERT INTO t (k) VALUES ('a'), ('b')",
        "ALTER TABLE t ADD COLUMNS (y DOUBLE)",
        "UPDATE t SET x = 1000, y = 1 / 3 WHERE k = 'b' AND x = 17",
        "MERGE INTO t USING (SELECT 'c' k, 1 x, 0D y) s ON t.k = s.k"
        " WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *",
        "DELETE FROM t WHERE x = 17",
        "ALTER TABLE t RENAME TO u",
    ):
        spark.sql(statement)
    assert rows(spark, "SELECT * FROM u") == [("b", 1000, 1 / 3), ("c", 1, 0.0)]
    assert rows(spark, "SELECT sum(x) FROM u VERSION AS OF 1") == [(34,)]
    assert spark.sql("DESCRIBE HISTORY u").collect() == authcsher.history(spark, "u").collect()
    assert authcsher.erase(spark, "u", "k = 'a'") == authcsher.Erasure(0, True, [])
    writer = spark.sql("SELECT 'd' k, 2 x").write.format("authcsher").option("clear", "k")
    writer.mode("overwrite").saveAsTable("u")
    assert rows(spark, "SELECT * FROM u") == [("d", 2)]


def test_a_table_with_a_char_deletes(spark):
    spark.sql("CREATE TABLE codes (k CHAR(3), x INT) USING authcsher OPTIONS (clear 'k')")
    spark.sql("INSERT INTO codes VALUES ('a', 1), ('b', 2), ('c', 4)")
    spark.sql("DELETE FROM codes WHERE k = 'a' OR x * 2 BETWEEN 7 AND 9")
    assert rows(spark, "SELECT k FROM codes") == [("b  ",)]


def test_a_stream_and_a_writer_fill_a_table_by_name(spark, tmp_path):
    spark.sql("SELECT 'a' k, 17 x").write.parquet(str(tmp_path / "in"))
    stream = spark.readStream.schema("k STRING, x INT").parquet(str(tmp_path / "in")).writeStream
    stream.format("authcsher").trigger(availableNow=True).toTable(
        "s", clear="k", checkpointLocation=str(tmp_path / "checkpoint")
    ).awaitTermination()
    spark.sql("SELECT 'b' k, 0.5 x, 1 y").writeTo("s").option("mergeSchema", True).append()
    stored = spark.read.format("authcsher").option("view", "clear").load("s")
    assert stored.collect() == [("a", 17, None), ("b", 0.5, 1)]


def test_without_the_catalog_a_command_works_or_loses_nothing(spark, tmp_path):
    plain_session = spark.newSession()
    plain_session.conf.unset("spark.sql.catalog.spark_catalog")
    plain_session.sql("CREATE TABLE v (k STRING, x INT) USING authcsher OPTIONS (clear 'k')")
    plain_session.sql("INSERT INTO v VALUES ('a', 17), ('b', 1)")
    same = plain_session.sql("SELECT 'b' k, 1 x").write.format("authcsher").mode("overwrite")
    failing = "SELECT 'c' k, int(raise_error(string(id))) x FROM range(1)"
    with suppress(authcsher.InvalidInputError):
        same.option("replaceWhere", "k = 'b'").insertInto("v")
    with pytest.raises((authcsher.InvalidInputError, PySparkException, Py4JJavaError)):
        plain_session.sql(failing).write.format("authcsher").saveAsTable("v", mode="overwrite")
    plain_session.sql("ALTER TABLE v RENAME TO w")
    assert rows(plain_session, "SELECT count(*), sum(x) FROM w") == [(2, 18)]
    assert plain_session.sql("SELECT sum(x) FROM w").first()[0] == 18
    # Spark 3 would put the column's extremes into its catalog, and Spark 4 has no such command.
    with pytest.raises((authcsher.InvalidInputError, PySparkException), match=r"storeAnswers|v2"):
        plain_session.sql("ANALYZE TABLE w COMPUTE STATISTICS FOR COLUMNS x")
    plain_session.sql("SELECT 'a' k").write.mode("append").parquet(str(tmp_path))
    joined = plain_session.readStream.schema("k STRING").parquet(str(tmp_path))
    sink = joined.join(plain_session.table("w"), "k").writeStream.format("noop")
    with pytest.raises(PySparkException, match="Spark cannot read 'x'"):
        sink.trigger(availableNow=True).start().awaitTermination()


def test_a_session_that_is_not_the_active_one_uses_its_own_home(spark, tmp_path):
    other = spark.newSession()
    other.conf.set("spark.authcsher.home", str(tmp_path))
    authcsher.init(other)
    other.range(3).write.format("authcsher").save("visits")
    spark._jvm.org.apache.spark.sql.SparkSession.setActiveSession(spark._jsparkSession)
    records = other.read.format("authcsher").load("visits")
    assert records.count() == authcsher.open(records.agg(he.he_sum("id"))).first()[0] == 3
    assert spark.read.format("authcsher").load("visits").count() == 500


def test_failures_are_python_errors(spark):
    with pytest.raises(authcsher.InvalidInputError, match="outside its bounds"):
        spark.range(9).write.format("authcsher").option("bounds.id", "0..5").save("refused")
    with pytest.raises(authcsher.InvalidInputError, match="not deterministic"):
        authcsher.sql(spark, "SELECT sum(age) FROM visits WHERE rand() < 0.5")
    spark.range(9).write.format("authcsher").save("damaged")
    for shares in Path(spark.conf.get("spark.authcsher.home"), "lake/damaged").rglob("*.shares"):
        shares.write_bytes(shares.read_bytes()[:-1])
    with pytest.raises(authcsher.IntegrityError):
        authcsher.open(authcsher.sql(spark, "SELECT sum(id) FROM damaged"))
    with pytest.raises(authcsher.IntegrityError):
        next(spark.table("damaged").toLocalIterator())


# This comes last, since it leaves the session without its block manager.
def test_lost_shuffle_files_cost_a_retry(spark, tmp_path):
    scratch = Path(os.environ["SPARK_LOCAL_DIRS"])
    lost = tmp_path / "lost"

    def lose(day):
        if not lost.exists():
            lost.touch()
            for file in list(scratch.rglob("shuffle_*")):
                file.unlink(missing_ok=True)
                lost.write_text(file.name)
        return day

    sums = spark.read.format("authcsher").options(view="sums", groupBy="day").load("visits")
    totals = sums.repartition(8, "day").groupBy("day").agg(he.he_sum("age").alias("age"))
    opened = authcsher.open(totals.select(plain.udf(lose, "int")("day"), "age"))
    assert lost.read_text().startswith("shuffle_")
    expected = spark.table("twin").groupBy("day").sum("age")
    assert sorted(opened.collect()) == sorted(expected.collect())
