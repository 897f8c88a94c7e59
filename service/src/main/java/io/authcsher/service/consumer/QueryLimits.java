package io.authcsher.service.consumer;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.asking.Submission;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/**
 * The settings under authcsher.queries. All but the first hold for each application on its own.
 *
 * @param total how many queries run at once, of all applications
 * @param kept how many queries are remembered, with their results
 * @param downloadTime how long one download of a result may take
 * @param grace how long a query may take to stop before Spark is restarted
 * @param penalty how long an application waits after it has caused such a restart
 */
record QueryLimits(
    @DefaultValue("4") int total,
    @DefaultValue("2") int running,
    @DefaultValue("16") int waiting,
    @DefaultValue("100") int kept,
    @DefaultValue("65536") int characters,
    @DefaultValue("64") int nesting,
    @DefaultValue("1GB") DataSize resultSize,
    @DefaultValue("4GB") DataSize keptSize,
    @DefaultValue("32GB") DataSize scratchSize,
    @DefaultValue("30m") @DurationUnit(ChronoUnit.SECONDS) Duration time,
    @DefaultValue("30m") @DurationUnit(ChronoUnit.SECONDS) Duration downloadTime,
    @DefaultValue("24h") @DurationUnit(ChronoUnit.SECONDS) Duration expiry,
    @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS) Duration grace,
    @DefaultValue("10m") @DurationUnit(ChronoUnit.SECONDS) Duration penalty) {
  private static final String PREFIX = "authcsher.queries";

  QueryLimits {
    if (LongStream.of(total, running, waiting, kept, characters, nesting).anyMatch(n -> n < 1)
        || Stream.of(resultSize, keptSize, scratchSize).anyMatch(size -> size.toBytes() < 1)
        || Stream.of(time, downloadTime, expiry, grace, penalty)
            .anyMatch(span -> span.toMillis() < 1)
        || characters > Submission.MAX_CHARACTERS) {
      throw new IllegalArgumentException(
          "Each must be positive, and characters at most " + Submission.MAX_CHARACTERS + ".");
    }
  }

  /** A misspelt limit would hold nothing back, so it is an error. */
  static QueryLimits of(Environment environment) {
    try {
      return Binder.get(environment)
          .bindOrCreate(
              PREFIX,
              Bindable.of(QueryLimits.class),
              new NoUnboundElementsBindHandler(BindHandler.DEFAULT));
    } catch (BindException e) {
      throw new InvalidInputException(
          "Correct the settings under %s. %s"
              .formatted(PREFIX, NestedExceptionUtils.getMostSpecificCause(e).getMessage()));
    }
  }
}
