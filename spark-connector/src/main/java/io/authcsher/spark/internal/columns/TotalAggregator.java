package io.authcsher.spark.internal.columns;

import io.authcsher.lake.internal.protocol.value.Aggregation;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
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
  private final Total.Kind kind;

  TotalAggregator(LazyHome home, Total.Kind kind) {
    this.home = home;
    this.kind = kind;
  }

  @Override
  public byte[] zero() {
    return ValueCodec.write(Total.EMPTY);
  }

  @Override
  public byte[] reduce(byte[] buffer, byte @Nullable [] value) {
    return value == null ? buffer : add(buffer, steps().partOf(ValueCodec.read(value)));
  }

  @Override
  public byte[] merge(byte[] buffer, byte[] other) {
    return add(buffer, ValueCodec.read(other));
  }

  @Override
  public byte[] finish(byte[] buffer) {
    return ValueCodec.write(steps().finish(ValueCodec.read(buffer)));
  }

  @Override
  public Encoder<byte[]> bufferEncoder() {
    return Encoders.BINARY();
  }

  @Override
  public Encoder<byte[]> outputEncoder() {
    return Encoders.BINARY();
  }

  private byte[] add(byte[] buffer, Value part) {
    return ValueCodec.write(steps().merge(ValueCodec.read(buffer), part));
  }

  private Aggregation steps() {
    return new Aggregation(home.applications(), kind);
  }
}
