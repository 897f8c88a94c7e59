import inspect
from pathlib import Path

import authcsher
from authcsher import dbapi, functions

SNAPSHOT = Path(__file__).parents[3] / "compatibility/api/python.txt"


def describe(module, name):
    value = getattr(module, name)
    if inspect.isclass(value) and issubclass(value, Exception):
        return f"{module.__name__}.{name} : {value.__base__.__name__}\n"
    return f"{module.__name__}.{name}{inspect.signature(value)}\n".replace("'", "")


def test_signatures_match_their_snapshot():
    lines = [describe(authcsher, name) for name in authcsher.__all__]
    lines += [describe(functions, name) for name in dir(functions) if name.startswith("he_")]
    lines += [f"{dbapi.__name__}.{name}\n" for name in dbapi.__all__]
    today = Path(__file__).parents[1] / "target/python.txt"
    today.write_text("".join(lines))
    assert today.read_text() == SNAPSHOT.read_text(), f"if it only adds, copy {today} over it"
