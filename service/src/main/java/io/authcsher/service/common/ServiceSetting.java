package io.authcsher.service.common;

import io.authcsher.lake.internal.common.codec.KnownOption;

/** The services' own settings. The query service's limits have a record of their own. */
@SuppressWarnings("ImmutableEnumChecker") // A KnownOption holds only strings.
public enum ServiceSetting {
  HOME("authcsher.home", "The home folder.", "`AUTHCSHER_HOME`, or `~/.authcsher`"),
  REQUESTS(
      "authcsher.limits.requests",
      "The most requests under way, of which one caller gets three quarters. A task of a join "
          + "has one for each protected table.",
      "128"),
  MEGABYTES(
      "authcsher.limits.megabytes", "The most memory that requests may hold.", "half of the heap"),
  ACCESS_LOG(
      "authcsher.access.log", "The file that the access log is appended to.", "standard error"),
  OIDC_ISSUER("authcsher.oidc.issuer", "The URL of an issuer whose tokens a keeper accepts.", ""),
  OIDC_AUDIENCE(
      "authcsher.oidc.audience", "The audience that those tokens must have.", "`authcsher-keeper`"),
  RESULTS(
      "authcsher.results",
      "The query service's folder or S3 prefix for queries and results.",
      "`results/` in the home"),
  SPARK(
      "authcsher.spark",
      "The prefix of the query service's settings for Spark, as in `authcsher.spark.master`.",
      "`local[*]` on loopback, with fair scheduling and no web UI"),
  DRIVER_CLASS_PATH(
      "authcsher.driver.classpath",
      "Where the query service's Spark driver finds its classes.",
      "`serve` gives its own."),
  DATAFLOW_KEY(
      "authcsher.dataflow.key",
      "The file with a trusted module's key.",
      "`dataflow/default.key` in the home");

  private final KnownOption known;

  ServiceSetting(String key, String meaning, String byDefault) {
    this.known = new KnownOption(key, meaning, byDefault);
  }

  public String key() {
    return known.name();
  }

  public KnownOption known() {
    return known;
  }
}
