package io.authcsher.lake.internal.common.store;

import io.authcsher.lake.InvalidInputException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Says where the requests for a bucket go. The AWS SDK chooses whatever is null here. */
record S3Endpoint(@Nullable URI url, @Nullable String region, boolean pathStyle, Trust trust) {
  // The callers limit their own work, so a request should never queue for a connection.
  private static final int MAX_CONNECTIONS = 4096;
  private static final Pattern REGION_IN_HOST =
      Pattern.compile("[.-]([a-z]{2}(-[a-z]+){1,2}-\\d+)(\\.vpce)?\\.amazonaws\\.com(\\.cn)?$");
  private static final Map<S3Endpoint, S3Client> CLIENTS = new ConcurrentHashMap<>();

  S3Client client() {
    return CLIENTS.computeIfAbsent(this, S3Endpoint::newClient);
  }

  private S3Client newClient() {
    // Everything stored is authenticated already, and some stores refuse the SDK's own checksums.
    S3ClientBuilder builder =
        S3Client.builder()
            .overrideConfiguration(Aws.withoutRetries())
            .crossRegionAccessEnabled(true)
            .forcePathStyle(pathStyle)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    if (url != null) {
      Matcher host = REGION_IN_HOST.matcher(url.getHost());
      builder
          .endpointOverride(url)
          .region(host.find() ? Region.of(host.group(1)) : Region.US_EAST_1);
    }
    if (region != null) {
      builder.region(Region.of(region));
    }
    try {
      return builder.httpClientBuilder(httpClient()).build();
    } catch (SdkException | IllegalArgumentException e) {
      throw new InvalidInputException(
          "S3 is not configured (%s). Set s3.region, and s3.endpoint for a store other than AWS."
              .formatted(e.getMessage()));
    }
  }

  /**
   * The JDK's HttpURLConnection would drop a reply that comes before an upload has ended, and with
   * it the reason for a refusal.
   */
  private Apache5HttpClient.Builder httpClient() {
    Apache5HttpClient.Builder client = Apache5HttpClient.builder().maxConnections(MAX_CONNECTIONS);
    return trust.file() == null ? client : client.tlsTrustManagersProvider(trust::managers);
  }
}
