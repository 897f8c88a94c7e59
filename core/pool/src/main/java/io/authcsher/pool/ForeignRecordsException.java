package io.authcsher.pool;

import io.authcsher.lake.AuthCsherException;

/** Under {@link Scenario#DETECT}, the pool held a record for another requester. */
public final class ForeignRecordsException extends AuthCsherException {
  private static final long serialVersionUID = 1;

  public ForeignRecordsException(String message) {
    super(message);
  }
}
