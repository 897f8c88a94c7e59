"""What the snippets of release 0.1.0 took for granted. Their upgrade steps do not belong here."""

from pages import AUDIT, DATAFLOW, MODEL, POOL, Page

PATIENTS = r"printf 'clinic,age,cost\n1,34,2\n1,58,3\n' > patients.csv"
TRIPS = '{ writer(trips.drop("customer")).option("clear", "vendor,day").save("trips"); }'
CERTIFICATE = """
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=local -addext subjectAltName=IP:127.0.0.1 \\
    -keyout tls.key -out tls.pem
echo a passphrase for a test > passphrase
"""
OPENED = "Application.only().open(sealed);"

PAGES = {
    "README": Page(before="", replace={"mvn verify": "# mvn verify"}),
    "access": Page(
        before=f"""
            authcsher init --application research --depth 0
            authcsher init --producer hillside
            authcsher revoke research --all-tables
            {PATIENTS}
            authcsher put patients.csv patients
            unused=authority=http://127.0.0.1:8471
            home() {{ authcsher init --home $2 --role $1 --name $2  --set $unused; }}
            home consumer spark | cut -d ' ' -f 3 > key
            authcsher keys enrol $(home keeper old)
        """,
        replace={"spark KEY": 'spark "$(< key)"'},
    ),
    "audit": AUDIT,
    "computing": Page(
        before="authcsher init --application research --depth 1",
        imports="import io.authcsher.lake.Application;",
        given=TRIPS
        + 'Row row = spark.read().format("authcsher").load("trips").select("tip").first();',
    ),
    "dataflow": DATAFLOW,
    "deployment": Page(
        before=CERTIFICATE + PATIENTS,
        prelude="""
            at() { AUTHCSHER_HOME=$PWD/$1; }
            party() { authcsher init --home $1 --role "$@" --set trust=tls.pem > $1.id; }
        """,
        replace={
            "authcsher init --role authority": "at authority; authcsher init --role authority",
            "authcsher init --role keeper": "party keeper",
            "authcsher init --role producer": "party producer",
            "authcsher init --role consumer": "party consumer",
            "authcsher init --role application": "party application",
            "kms.key=KEY_ARN": "passphrase.file=passphrase",
            "=s3://example-": "=buckets/",
            "keys.example.com": "127.0.0.1",
            "keeper.example.com": "127.0.0.1",
            "0.0.0.0": "127.0.0.1",
            "keys.crt --private-key keys.key": "tls.pem --private-key tls.key",
            "keeper.crt --private-key keeper.key": "tls.pem --private-key tls.key",
            "producer harbour KEY": "$(< producer.id); authcsher keys enrol $(< keeper.id)",
            "consumer spark KEY": "$(< application.id)\nauthcsher keys enrol $(< consumer.id)",
            "authcsher serve keys": "listening authcsher serve keys",
            "authcsher serve keeper": "at keeper; listening authcsher serve keeper",
            "authcsher init --application": "at application; authcsher init --application",
            "authcsher put patients.csv": "at producer; authcsher put patients.csv",
            "authcsher grant --writer": """
                at hillside; words=$(authcsher init --role producer --name hillside --set $keys)
                at authority; authcsher keys enrol $words
                at producer; authcsher grant --writer""",
        },
    ),
    "exact": Page(
        before="authcsher init --depth 2",
        replace={'he_count(col("price")));': 'he_count(col("price")));' + OPENED},
        given='{ writer(numbers("id AS price", "id % 5 AS quantity")).save("orders"); }',
    ),
    "install": Page(
        before="",
        replace={"0.1.0.tar.gz": "*.tar.gz", "0.1.0/bin": "*/bin"},
    ),
    "keys-and-depth": Page(
        # A bootstrapping key takes 6 GB, so these are only parsed and compiled.
        replace={
            "./authcsher init --application research --bootstrap": ": --bootstrap",
            "Dataset<Row> blocks": "if (coefficients == null) { Dataset<Row> blocks",
            "coefficients));": "coefficients)); }",
        },
        given=TRIPS.replace(".save", '.mode("ignore").save') + "double[] coefficients = {0, 1};",
    ),
    "models": Page(
        before="authcsher init --depth 8",
        replace={'.as("risk"));': '.as("risk"));' + OPENED},
        given=MODEL
        + """
            { writer(patients).option("clear", "id").save("patients"); }
        """,
    ),
    "one-sided": Page(before=r"authcsher init --depth 0; printf 'tip\n1.5\n' > trips.csv"),
    "operations": Page(
        before=CERTIFICATE + "authcsher init --depth 0 --set passphrase.file=passphrase",
        replace={
            "authcsher serve": "listening authcsher serve",
            "java -jar": "listening java -jar",
            "0.0.0.0": "127.0.0.1",
            "=DIR": "=home",
            "PASSPHRASE": "passphrase",
            "s3://keys-2": "keys-2 --set passphrase.file=passphrase",
        },
    ),
    "picking": Page(given='Dataset<Row> visits = numbers("id AS patient", "id % 90 AS age");'),
    "pool": POOL,
    "python": Page(
        before="",
        prelude="export AUTHCSHER_SKIP_BUILD=1",
        replace={
            "pip install": '"$PYSPARK_PYTHON" -m pip install --no-deps --target installed',
            "trips.write": 'spark.range(99).selectExpr("id % 2 AS vendor", "id AS tip").write',
        },
    ),
    "small-producers": Page(
        replace={'.start("readings");': '.start("readings").processAllAvailable();'},
        given="""
            String checkpoint = "checkpoint";
            { numbers("'north' AS sensor", "int(id) AS level").write().parquet("arriving"); }
            Dataset<Row> readings =
                spark.readStream().schema("sensor STRING, level INT").parquet("arriving");
        """,
    ),
    "spark": Page(given='{ trips = trips.drop("customer"); }'),
    "sql": Page(
        before="authcsher init",
        replace={"s3://lake/trips": "$FOLDER/home/lake/trips"},
        given=TRIPS
        + """
            Application application = Application.only();
            {
              writer(numbers("id AS price", "id % 9 AS area", "id % 7 AS age")).save("houses");
              writer(numbers("'flu' AS illness", "id % 90 AS age", "id % 2 = 0 AS smoker"))
                  .option("categories.illness", "flu,cold").option("buckets.age", "18,30,60")
                  .save("visits");
            }
        """,
    ),
    "table-life": Page(
        given="""
            Dataset<Row> day = trips.where("day = 5"), days = trips.where("day > 4");
            { writer(trips).option("clear", "customer").partitionBy("day").save("trips"); }
        """
    ),
    "tutorial": Page(before=""),
}
