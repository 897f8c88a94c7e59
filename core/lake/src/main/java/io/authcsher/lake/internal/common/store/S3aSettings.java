package io.authcsher.lake.internal.common.store;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Spark session's settings for Hadoop's S3A file system, without the prefix "fs.s3a.". It can
 * hold credentials, so it never prints a value.
 */
public record S3aSettings(Map<String, String> values) implements Serializable {
  public static final String PREFIX = "fs.s3a.";
  public static final String PROVIDERS = "aws.credentials.provider";
  public static final String CREDENTIAL_STORE = "security.credential.provider.path";
  static final String ACCESS_KEY = "access.key";
  static final String SECRET_KEY = "secret.key";
  static final String SESSION_TOKEN = "session.token";
  static final String TOKEN_BINDING = "delegation.token.binding";
  private static final String ENDPOINT = "endpoint";
  private static final String REGION = "endpoint.region";
  private static final String PATH_STYLE = "path.style.access";
  private static final String TLS = "connection.ssl.enabled";
  private static final List<String> NAMES =
      List.of(
          PROVIDERS,
          CREDENTIAL_STORE,
          ACCESS_KEY,
          SECRET_KEY,
          SESSION_TOKEN,
          TOKEN_BINDING,
          ENDPOINT,
          REGION,
          PATH_STYLE,
          TLS);

  public static final S3aSettings NONE = new S3aSettings(Map.of());

  /** Keeps only the settings that it follows, since it travels with every task. */
  public S3aSettings {
    Map<String, String> followed = new HashMap<>(values);
    followed.keySet().removeIf(key -> NAMES.stream().noneMatch(name -> sets(key, name)));
    values = Map.copyOf(followed);
  }

  /** Returns null for AWS's central endpoint, which Spark 3.5 sets when the user sets none. */
  @Nullable String url(String bucket) {
    String endpoint = get(bucket, ENDPOINT);
    if (endpoint == null || endpoint.matches("(https?://)?s3\\.amazonaws\\.com/?")) {
      return null;
    }
    String scheme = "false".equalsIgnoreCase(get(bucket, TLS)) ? "http://" : "https://";
    return endpoint.contains("://") ? endpoint : scheme + endpoint;
  }

  @Nullable String region(String bucket) {
    return get(bucket, REGION);
  }

  boolean pathStyle(String bucket) {
    return Boolean.parseBoolean(get(bucket, PATH_STYLE));
  }

  /** A bucket's own value wins, and a blank one unsets the setting. */
  @Nullable String get(String bucket, String name) {
    String value = values.getOrDefault("bucket." + bucket + "." + name, values.get(name));
    return value == null || value.isBlank() ? null : value.strip();
  }

  @Override
  public String toString() {
    return "S3aSettings";
  }

  private static boolean sets(String key, String name) {
    return key.equals(name) || (key.startsWith("bucket.") && key.endsWith("." + name));
  }
}
