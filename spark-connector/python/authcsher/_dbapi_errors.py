"""The exceptions of DB-API 2.0. Each is also the package's own error for the same cause."""

from authcsher import errors


class Warning(UserWarning):
    """Tells what a producer's rule did to an answer."""


class Error(errors.AuthCsherError):
    """Any failure of a connection or a cursor."""


class InterfaceError(Error):
    """The connection or the cursor is closed, or the connection's Java process has failed."""


class DatabaseError(Error):
    """Any failure of a query."""


class DataError(DatabaseError):
    """An answer holds a value that Python's type cannot, such as a date after the year 9999."""


class OperationalError(DatabaseError):
    """The query could not run, as when the service cannot be reached."""


class DeniedError(OperationalError, errors.DeniedError):
    """A grant is missing, a rule refuses the query, or the budget is spent."""


class IntegrityError(DatabaseError, errors.IntegrityError):
    """The result is damaged, unsigned, or the answer to another query."""


class RejectedError(IntegrityError, errors.RejectedError):
    """The keeper cheated, or a producer stored wrong tags."""


class InternalError(DatabaseError):
    """DB-API names it. Nothing here raises it."""


class ProgrammingError(DatabaseError, errors.InvalidInputError):
    """The query, a parameter or a setting must change."""


class NotSupportedError(DatabaseError):
    """The service only answers queries."""
