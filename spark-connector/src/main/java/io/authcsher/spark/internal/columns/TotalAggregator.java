package io.authcsher.spark.internal.columns;

import io.authcsher.lake.internal.kernel.columns.Calculator;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;
import org.jspecify.annotations.Nullable;

/**
 * Adds up encrypted values. Its buffer is bytes, so that no native memory is left behind when Spark
 * drops or spills one.
 */
final class TotalAggregator extends Aggregator<byte[], byte[], byte[]> {
  private static final long serialVersionUID = 1;

  private final LazyHome home;
  private final Calculator.Aggregate kind;

  TotalAggregator(LazyHome home, Calculator.Aggregate kind) {
    this.home = home;
    this.kind = kind;
  }

  @Override
  public byte[] zero() {
    return Calculator.emptyBuffer();
  }

  @Override
  public byte[] reduce(byte[] buffer, byte @Nullable [] value) {
    return value == null ? buffer : home.calculator().add(kind, buffer, value);
  }

  @Override
  public byte[] merge(byte[] buffer, byte[] other) {
    return home.calculator().merge(kind, buffer, other);
  }

  @Override
  public byte[] finish(byte[] buffer) {
    return home.calculator().finish(kind, buffer);
  }

  @Override
  public Encoder<byte[]> bufferEncoder() {
    return Encoders.BINARY();
  }

  @Override
  public Encoder<byte[]> outputEncoder() {
    return Encoders.BINARY();
  }
}
