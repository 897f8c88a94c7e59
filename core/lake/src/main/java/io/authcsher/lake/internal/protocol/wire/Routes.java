package io.authcsher.lake.internal.protocol.wire;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;

/** The HTTP routes of the keeper, the key authority and the consumer. */
public final class Routes {
  public static final String OBJECTS = "/v1/objects";
  public static final String PASSES = "/v1/passes";

  /** An operation's name follows. */
  public static final String AUTHORITY = "/v1/authority/";

  public static final String TABLES = "/v1/tables";
  public static final String QUERIES = "/v1/queries";

  // These two follow a query's id.
  public static final String CANCEL = "/cancel";
  public static final String RESULT = "/result";

  public static final int MAX_RANGE_BYTES = 4 << 20;

  /** This status comes with Retry-After. */
  public static final int BUSY = 429;

  /** This status reports a failure of the service's store or authority that will not pass. */
  public static final int BROKEN = 424;

  /** This status reports a damaged or missing stored file. */
  public static final int DAMAGED = 422;

  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]|::1");

  private Routes() {}

  /** Tokens travel in plain HTTP only within one machine. */
  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  /** Returns true for a URL with TLS, or on loopback. */
  public static boolean isSafe(String url) {
    try {
      URI uri = new URI(url);
      return uri.getHost() != null
          && uri.getUserInfo() == null
          && ("https".equals(uri.getScheme())
              || ("http".equals(uri.getScheme()) && isLoopback(uri.getHost())));
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
