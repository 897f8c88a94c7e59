package io.authcsher.lake.internal.protocol.wire;

import java.time.Duration;

/**
 * The service that a token is valid for. A keeper sees its callers' tokens, and must not be able to
 * use them at the authority.
 */
public enum Service {
  KEEPER("keeper", "keeper", "setting 'keeper'", "keeper", 8470, Duration.ofMinutes(5)),
  AUTHORITY(
      "key authority", "authority", "setting 'authority'", "keys", 8471, Duration.ofMinutes(1)),
  TRUSTED("trusted module", "trusted", "module's URL", "trusted", 8472, Duration.ofMinutes(5)),
  CONSUMER("consumer", "consumer", "setting 'consumer'", "consumer", 8473, Duration.ofMinutes(2));

  private final String title;
  private final String audience;
  private final String urlSource;
  private final String command;
  private final int port;
  private final Duration patience;

  Service(
      String title,
      String audience,
      String urlSource,
      String command,
      int port,
      Duration patience) {
    this.title = title;
    this.audience = audience;
    this.urlSource = urlSource;
    this.command = command;
    this.port = port;
    this.patience = patience;
  }

  public String audience() {
    return "authcsher-" + audience;
  }

  /** Returns the place in which a caller gives the service's URL. */
  String urlSource() {
    return urlSource;
  }

  /** Returns the service's name in 'authcsher serve'. */
  public String command() {
    return command;
  }

  public int defaultPort() {
    return port;
  }

  /** Returns how long a caller waits for this service while it is silent or busy. */
  Duration patience() {
    return patience;
  }

  @Override
  public String toString() {
    return title;
  }
}
