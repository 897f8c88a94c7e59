package io.authcsher.lake.internal.common.store;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * The cause of a failure that may pass by itself, such as that of a service which is restarting.
 */
public final class Outage extends Exception {
  private static final long serialVersionUID = 1;

  public Outage(@Nullable Throwable cause) {
    super("a server is unavailable", cause);
  }

  /** Returns false if waiting cannot help, as with wrong credentials or a full disk. */
  public static boolean explains(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(
            cause ->
                cause instanceof Outage
                    || cause instanceof InterruptedException
                    || (cause instanceof SdkException aws
                        && (Aws.isBusy(aws) || Aws.mayPass(aws))));
  }
}
