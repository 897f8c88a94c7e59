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
import org.springframework.context.annotation.Description;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** The settings under authcsher.queries. All but the first hold for each application on its own. */
record QueryLimits(
    @Description("The queries that run at once, of all applications.") @DefaultValue("4") int total,
    @Description("The queries that run at once.") @DefaultValue("2") int running,
    @Description("The queries in the queue. The client of a further one waits and tries again.")
        @DefaultValue("16")
        int waiting,
    @Description("The remembered queries. Beyond that, new ones are refused until one is deleted.")
        @DefaultValue("100")
        int kept,
    @Description("The length of a query's text. It cannot be raised.") @DefaultValue("65536")
        int characters,
    @Description("The brackets inside one another. Operators may nest eight times as deep.")
        @DefaultValue("64")
        int nesting,
    @Description("The size of one result.") @DefaultValue("1GB") DataSize resultSize,
    @Description("The size of all remembered results. Queries that already run may pass it.")
        @DefaultValue("4GB")
        DataSize keptSize,
    @Description("What a query's tasks may shuffle, spill and return.") @DefaultValue("32GB")
        DataSize scratchSize,
    @Description("How long a query may run, without its wait.")
        @DefaultValue("30m")
        @DurationUnit(ChronoUnit.SECONDS)
        Duration time,
    @Description("How long one download of a result may take.")
        @DefaultValue("30m")
        @DurationUnit(ChronoUnit.SECONDS)
        Duration downloadTime,
    @Description("How long a result is kept.")
        @DefaultValue("24h")
        @DurationUnit(ChronoUnit.SECONDS)
        Duration expiry,
    @Description("How long a query may take to stop, before Spark is restarted.")
        @DefaultValue("30s")
        @DurationUnit(ChronoUnit.SECONDS)
        Duration grace,
    @Description("How long an application is then barred. It doubles with each bar within a day.")
        @DefaultValue("10m")
        @DurationUnit(ChronoUnit.SECONDS)
        Duration penalty) {
  static final String PREFIX = "authcsher.queries";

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
