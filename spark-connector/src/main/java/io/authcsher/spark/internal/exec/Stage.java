package io.authcsher.spark.internal.exec;

import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.spark.internal.input.Input;
import org.apache.spark.api.java.JavaRDD;

/** The tasks that turn one {@link Input} into pieces. */
sealed interface Stage permits FragmentStage, ClearStage {
  Listing listing();

  /** Returns about the most that its pieces can come to. */
  double mostBytes();

  JavaRDD<Outbox.Parcel> parcels(int input, int parts);
}
