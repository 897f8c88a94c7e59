package io.authcsher.lake.internal.common.store;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.text.Text;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;

/** The code that the clients of S3 and KMS share. */
public final class Aws {
  // The SDK tells what each source of credentials lacks, and a profile's comes late in that list.
  private static final int MAX_REASON_LENGTH = 4000;

  private Aws() {}

  /** Turns the SDK's own retries off, since the method call repeats requests. */
  public static ClientOverrideConfiguration withoutRetries() {
    return ClientOverrideConfiguration.builder()
        .retryStrategy(AwsRetryStrategy.doNotRetry())
        .build();
  }

  /** Repeats the request as {@link Retries} allows, and then throws its last failure. */
  public static <T> T call(Clock clock, Supplier<T> request) {
    Retries retries = new Retries(clock);
    while (true) {
      try {
        return request.get();
      } catch (SdkException e) {
        boolean again =
            isBusy(e)
                ? retries.waitAfterRefusal(
                    retries.pauseAskedBy(header(e, "Retry-After").orElse(null)),
                    Retries.BUDGET,
                    reasonOf(e))
                : mayPass(e) && retries.waitAfterFailure();
        if (!again) {
          throw e;
        }
      }
    }
  }

  /**
   * A conflict counts as busy too, since S3 answers with one while another write to the same name
   * is under way.
   */
  public static boolean isBusy(SdkException failure) {
    return failure instanceof AwsServiceException reply
        && (reply.isThrottlingException()
            || Retries.asksForPatience(reply.statusCode())
            || reply.statusCode() == HttpURLConnection.HTTP_CONFLICT);
  }

  public static String reasonOf(SdkException failure) {
    String code =
        details(failure).map(AwsErrorDetails::errorCode).map("%s: "::formatted).orElse("");
    return Text.printable(code + failure.getMessage(), MAX_REASON_LENGTH);
  }

  /** The message does not quote the URL, which may hold a password. */
  public static URI endpoint(String setting, String url) {
    try {
      URI uri = new URI(url);
      if (url.matches("(?i)https?://.*") && uri.getHost() != null && uri.getUserInfo() == null) {
        return uri;
      }
    } catch (URISyntaxException malformed) {
      // It gets the same message as any other mistake.
    }
    throw new InvalidInputException(
        "The setting '%s' is not a usable URL. Write it as https://HOST:PORT or http://HOST:PORT."
            .formatted(setting));
  }

  static Optional<String> header(SdkException failure, String name) {
    return details(failure)
        .map(AwsErrorDetails::sdkHttpResponse)
        .flatMap(response -> response.firstMatchingHeader(name));
  }

  /** The SDK corrects its clock after a complaint about it, so the next attempt can succeed. */
  static boolean mayPass(SdkException failure) {
    if (failure instanceof AwsServiceException reply) {
      return reply.statusCode() == HttpURLConnection.HTTP_INTERNAL_ERROR
          || reply.isClockSkewException()
          || details(reply).map(AwsErrorDetails::errorCode).equals(Optional.of("RequestTimeout"));
    }
    return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(IOException.class::isInstance);
  }

  private static Optional<AwsErrorDetails> details(SdkException failure) {
    return failure instanceof AwsServiceException reply
        ? Optional.ofNullable(reply.awsErrorDetails())
        : Optional.empty();
  }
}
