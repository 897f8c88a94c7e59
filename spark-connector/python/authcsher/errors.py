"""Failures whose message names a cause and a remedy, and holds no key or protected value."""


class AuthCsherError(Exception):
    """The base of all errors. It is raised itself if, say, a keeper cannot be reached."""


class InvalidInputError(AuthCsherError):
    """Data, an option or a query must change. Nothing was committed."""


class DeniedError(AuthCsherError):
    """The caller may not do that."""


class IntegrityError(AuthCsherError):
    """Something stored or served is missing, damaged or unsigned."""


class RejectedError(IntegrityError):
    """The keeper cheated, or a producer stored wrong tags. The key and those tags are retired."""
