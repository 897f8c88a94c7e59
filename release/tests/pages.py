"""What each page's snippets take for granted, and what stands in for their placeholders."""

from dataclasses import dataclass, field

# Blocks with such a line only have their syntax checked. They need Docker, Kubernetes or AWS,
# or are the build, the tests or the benchmarks themselves.
NOT_RUN = r"^(docker|kubectl|aws|spark-submit|mvn|src/jmh/run|(\./)?authcsher bench)( |$)"


@dataclass
class Page:
    before: str = "authcsher init --depth 0"
    # Shell definitions for the page's own blocks.
    prelude: str = ""
    replace: dict[str, str] = field(default_factory=dict)
    # Java fields and initialisers.
    given: str = ""
    imports: str = "import io.authcsher.spark.Application;"
    # The class that a Java block of methods belongs in.
    holder: str = ""
    # Spark's settings for the page's Java and SQL.
    settings: dict[str, str] = field(default_factory=dict)


# The state that the manual's first query leaves, from which most pages start.
VISITS = """
    authcsher init --application research
    authcsher put examples/visits.csv visits --clear clinic,day \\
        --option categories.illness=asthma,cold,flu
"""

# The manual of release 0.1.0 has these snippets too.
MODEL = """
    Dataset<Row> patients = numbers(
        "id", "id % 9 AS radius", "id % 7 AS texture", "id AS area", "id % 9 / 9 AS label");
    org.apache.spark.ml.Model<?> tree =
        new org.apache.spark.ml.regression.DecisionTreeRegressor().setMaxDepth(2).fit(
            new org.apache.spark.ml.feature.VectorAssembler().setOutputCol("features")
                .setInputCols(new String[] {"radius", "texture", "area"})
                .transform(patients));
"""
AUDIT = Page(
    before=r"printf 'team,hours,pay\nred,2,10\nblue,1,3\n' > pay.csv",
    replace={
        "--clear team,hours ": "--clear team,hours > id",
        "--id ID": '--id "$(< id)"',
        "s3://lake/pay": "lake/pay",
    },
    given="""
        Dataset<Row> records = numbers("id % 2 AS team", "id % 3 AS hours", "id AS pay");
        AuditPublicKey publicKey = AuditKey.load(Path.of("home/audit/default.key")).publicKey();
    """,
)
DATAFLOW = Page(
    before=r"printf 'prices_1,prices_2\n300,400\n' > carts.csv",
    replace={"authcsher serve trusted &": "listening authcsher serve trusted"},
    holder="Checkout",
)
POOL = Page(
    before="cp examples/visits.csv .",
    replace={"s3://lake/staff": "lake/staff"},
)

PAGES = {
    "README": Page(before="", replace={"mvn verify": "# mvn verify"}),
    "docs/access": Page(before=VISITS),
    "docs/compatibility": Page(before=""),
    "docs/deployment": Page(
        before="",
        replace={
            "authcsher serve": "listening authcsher serve",
            " &\n": "\n",
            # The page's query does not need the deep key, which is slow to make and send.
            "--application research": "--application research --depth 3",
        },
    ),
    "docs/install": Page(
        before="",
        prelude="export AUTHCSHER_SKIP_BUILD=1",
        replace={
            "$(mktemp -d)": '$(mkdir "$AUTHCSHER_HOME"; echo "$AUTHCSHER_HOME")',
            "pip install": '"$PYSPARK_PYTHON" -m pip install --no-deps --target installed',
        },
    ),
    # DemoTest runs the companions' examples whole.
    "docs/models": Page(before=VISITS, replace={"     #": " --help #"}),
    "docs/operations": Page(before=VISITS),
    "docs/querying": Page(before=VISITS),
    # The README's snippets run the demo whole.
    "docs/security": Page(before="", replace={"authcsher demo": "authcsher demo --help"}),
    "docs/tables": Page(before=VISITS),
    "docs/reference/audit": AUDIT,
    "docs/reference/column-functions": Page(
        before=VISITS + "authcsher init --application research --depth 8",
        replace={'.as("risk"));': '.as("risk")); Application.only().open(risks);'},
        given=MODEL
        + """
            {
              writer(patients).option("clear", "id").option("nullable.radius", false)
                  .option("nullable.texture", false).save("patients");
            }
        """,
    ),
    "docs/reference/dataflow": DATAFLOW,
    "docs/reference/platforms": Page(before=""),
    "docs/reference/pool": POOL,
    "docs/reference/spark": Page(before=VISITS),
    "CONTRIBUTING": Page(before=""),
}
