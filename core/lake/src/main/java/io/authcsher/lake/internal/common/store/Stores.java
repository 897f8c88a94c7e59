package io.authcsher.lake.internal.common.store;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Opens the store at a location. The home's endpoint and region win over a Spark session's, and the
 * AWS SDK supplies what neither names.
 */
public record Stores(
    @Nullable String s3Endpoint, @Nullable String s3Region, Trust trust, S3aSettings session) {

  public Stores(@Nullable String s3Endpoint, @Nullable String s3Region, Trust trust) {
    this(s3Endpoint, s3Region, trust, S3aSettings.NONE);
  }

  public Store at(Location location) {
    return at(location, Clock.SYSTEM);
  }

  Store at(Location location, Clock clock) {
    if (!location.isS3()) {
      return new LocalStore(location.path());
    }
    String bucket = location.bucket();
    return new S3Store(
        new S3aCredentials(sessionFor(bucket), bucket).provider().orElse(null),
        endpointOf(bucket).client(),
        location,
        clock);
  }

  S3Endpoint endpointOf(String bucket) {
    S3aSettings followed = sessionFor(bucket);
    String region = s3Region != null ? s3Region : followed.region(bucket);
    if (s3Endpoint != null) {
      return new S3Endpoint(Aws.endpoint("s3.endpoint", s3Endpoint), region, true, trust);
    }
    // AWS's own endpoints keep the JDK's certificates, and so do those of S3A.
    String url = followed.url(bucket);
    URI endpoint = url == null ? null : Aws.endpoint("fs.s3a.endpoint", url);
    return new S3Endpoint(endpoint, region, followed.pathStyle(bucket), new Trust(null));
  }

  /** A session's credentials and region are for its own endpoint, and must not go to another. */
  private S3aSettings sessionFor(String bucket) {
    String url = session.url(bucket);
    boolean sameStore =
        s3Endpoint == null
            || (url != null && withoutSlash(url).equalsIgnoreCase(withoutSlash(s3Endpoint)));
    return sameStore ? session : S3aSettings.NONE;
  }

  private static String withoutSlash(String url) {
    return url.replaceFirst("/$", "");
  }
}
