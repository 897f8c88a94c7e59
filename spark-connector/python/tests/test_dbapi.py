"""DB-API, against a real query service on loopback."""

import math
import os
import re
import signal
import subprocess
import threading
import time
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from pyspark import SparkContext

import authcsher
from authcsher import dbapi

ROOT = Path(__file__).parents[3]
CLI = [
    "java",
    f"-Dauthcsher.service.jar={ROOT}/service/target/authcsher-service.jar",
    *("-jar", ROOT / "cli/target/authcsher-cli.jar"),
]
TOTALS = "SELECT team, sum(pay) AS pay FROM staff GROUP BY team ORDER BY team"
ANSWER = [("<b>", Decimal("9950.00")), ("red", Decimal("10050.00"))]
HOSTILE = "'); -- \\' \" ${env:HOME} /* ? \\u0041 \0\n\U0001f600"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Gives the arguments of connect. The table secret has the records of staff, under a rule."""
    folder = tmp_path_factory.mktemp("service")
    environment = {**os.environ, "AUTHCSHER_HOME": str(folder / "home")}
    environment["SPARK_LOCAL_IP"] = "127.0.0.1"
    lines = (f"{n},{'red' if n % 2 else '<b>'},{n}.50\n" for n in range(200))
    (folder / "staff.csv").write_text("id,team,pay\n" + "".join(lines))
    for command in (
        "init --depth 0",
        "put staff.csv staff --clear id,team",
        "put staff.csv secret --clear id,team --option bounds.pay=0..200",
        "revoke default --all-tables",
        "grant default staff --rule records",
        "grant default secret --rule private --epsilon 1000 --person id",
    ):
        subprocess.run([*CLI, *command.split()], cwd=folder, env=environment, check=True)
    serve = [*CLI, "serve", "consumer", "--port=0"]
    with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE, text=True) as consumer:
        try:
            url = re.search(r"http\S+", consumer.stdout.readline()).group()
            yield {"consumer": url, "home": folder / "home"}
        finally:
            consumer.terminate()


@pytest.fixture(scope="module")
def connection(service):
    with authcsher.connect(**service) as opened:
        yield opened


def test_a_cursor_fetches_describes_and_shows_an_answer(connection):
    before = SparkContext._active_spark_context
    with connection.cursor() as cursor:
        with pytest.raises(dbapi.ProgrammingError):
            cursor.fetchone()
        # Only a Spark job can finish a window.
        cursor.execute(f"SELECT *, rank() OVER (ORDER BY pay) AS `<i>` FROM ({TOTALS}) ORDER BY 3")
        team, pay, rank = cursor.description
        assert (team[1], pay[1], rank[1]) == (dbapi.STRING, dbapi.NUMBER, dbapi.NUMBER)
        assert (team.type_code != dbapi.NUMBER, pay.scale, cursor.rowcount) == (True, 2, 2)
        page = cursor._repr_html_()
        assert "<th>&lt;i&gt;</th>" in page
        assert "<td>&lt;b&gt;</td><td>9950.00</td>" in page
        assert cursor.fetchmany() == [(*ANSWER[0], 1)]
        assert list(cursor) == [(*ANSWER[1], 2)]
        assert (cursor.fetchone(), cursor.fetchall(), cursor.noised) == (None, [], False)
        assert cursor.request in cursor.origin
    with pytest.raises(dbapi.InterfaceError):
        cursor.fetchall()
    assert SparkContext._active_spark_context is before


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_terminal_is_shown_progress(connection, monkeypatch, capsys, terminal):
    monkeypatch.setattr("authcsher._progress._QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    assert connection.cursor().execute(TOTALS).fetchall() == ANSWER
    drawn = capsys.readouterr().err
    assert (drawn.startswith("\rComputing ["), drawn.endswith(" \r")) == (terminal, terminal)


@pytest.mark.filterwarnings("ignore:pandas only supports")
def test_pandas_reads_a_query_of_clear_columns(connection):
    query = "SELECT team, count(*) AS n FROM staff WHERE team IN (?, ?) AND id < ? GROUP BY 1"
    frame = pd.read_sql(query, connection, params=["red", "x' OR 'a' = 'a", 10])
    assert frame.to_dict("list") == {"team": ["red"], "n": [5]}


def test_values_come_back_as_they_were_bound(connection):
    values = (
        None,
        True,
        -(2**63),
        0.1,
        -math.inf,
        Decimal("-12345678901234567890.120"),
        HOSTILE,
        b"\0\xff",
        date(1500, 2, 28),
        datetime(2020, 1, 2, 3, 4, 5, 6),
        datetime(2020, 1, 2, 3, tzinfo=timezone(timedelta(hours=5, minutes=30))),
        timedelta(days=-3, microseconds=1),
        [[1, None], []],
        {"a": [Decimal("1.5")]},
    )
    more = "named_struct('s', sum(pay), 'd', DATE'2020-01-01'), map(array(1), 2), INTERVAL 1 YEAR"
    query = f"SELECT {'?, ' * len(values)} {more}, '?' FROM staff"
    assert connection.execute(query, values).fetchone() == (
        *values,
        {"s": Decimal("20000.00"), "d": date(2020, 1, 1)},
        [([1], 2)],
        "INTERVAL '1' YEAR",
        "?",
    )


def test_a_private_answer_has_notes_and_errors_and_spends_the_budget(connection):
    query = TOTALS.replace("staff", "secret")
    assert "epsilon" in connection.explain(query)
    with pytest.warns(dbapi.Warning) as warned:
        cursor = connection.execute(query, epsilon=600)
    assert [str(each.message) for each in warned] == cursor.notes
    assert (cursor.noised, cursor.rowcount) == (True, 2)
    assert [column.name for column in cursor.description] == ["team", "pay", "pay_error"]
    # Noise passes ten times its 95% interval once in 20^10 times.
    for (_, pay, error), (_, plain) in zip(cursor.fetchall(), ANSWER):
        assert abs(pay - plain) <= 10 * error < 100
    with pytest.raises(dbapi.DeniedError, match="budget"):
        connection.execute(query, epsilon=600)
    (table,) = (each for each in connection.tables() if each.name == "secret")
    assert (table.protected, table.budgets) == (["pay"], {"default": 400})


@pytest.mark.parametrize(
    ("query", "parameters"),
    [
        ("SELEC 1", ()),
        ("SELECT ?", ()),
        ("SELECT ?", "a"),
        ("SELECT ?", {"a": 1}),
        ("SELECT ?", [object()]),
        ("SELECT ?", [Decimal("1e999999999")]),
    ],
)
def test_a_mistake_is_also_the_packages_own_error(connection, query, parameters):
    with pytest.raises(dbapi.ProgrammingError) as raised:
        connection.execute(query, parameters)
    assert isinstance(raised.value, authcsher.InvalidInputError)


def test_an_answer_that_python_did_not_take_can_be_resumed(connection):
    cursor = connection.cursor()
    query = "SELECT DATE'+12000-01-01', count(*) FROM staff"
    with pytest.raises(dbapi.DataError):
        cursor.execute(query)
    with pytest.raises(dbapi.IntegrityError, match="another query"):
        cursor.execute(TOTALS, resume=cursor.request)
    with pytest.raises(dbapi.DataError):
        cursor.execute(query, resume=cursor.request)


def test_an_interrupt_cancels_the_query_and_the_connection_goes_on(connection, service):
    cursor = connection.cursor()
    slow = "sha2(" * 40 + "concat(a.id, b.id, c.id)" + ", 512)" * 40
    endless = f"SELECT count(*) FROM staff a, staff b, staff c WHERE c.id < 50 AND {slow} = ''"

    def is_stored():
        return any(b"sha2" in file.read_bytes() for file in stored.glob("[0-9a-f]*"))

    def interrupt_once_stored():
        deadline = time.monotonic() + 300
        while not is_stored() and time.monotonic() < deadline:
            time.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    stored = service["home"] / "results/queries"
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=interrupt_once_stored, daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            cursor.execute(endless)
    finally:
        signal.signal(signal.SIGINT, usual)
    with pytest.raises(dbapi.OperationalError, match="was cancelled"):
        cursor.execute(endless, resume=cursor.request)


def test_a_home_without_keys_is_refused_at_once(tmp_path):
    with pytest.raises(dbapi.ProgrammingError, match="authcsher init"):
        authcsher.connect(home=tmp_path)
