package io.authcsher.spark.generated;

import java.util.Map;

/** Says how a generated table is written. */
enum Layout {
  BATCHED(1),
  APPENDED(3),
  SEVERAL_PRODUCERS(3),
  UNBATCHED(2),
  ONE_SIDED(2),
  /** The table declares no bounds, so it has the ranges of its types. */
  CATALOG(2),
  /** The table has one write, of no records. */
  EMPTY(1),
  /** The table is in the catalog, and has no files. */
  NEVER_WRITTEN(0);

  private final int writes;

  Layout(int writes) {
    this.writes = writes;
  }

  int writes() {
    return writes;
  }

  Map<String, String> options() {
    return switch (this) {
      case ONE_SIDED -> Map.of("oneSided", "true");
      case UNBATCHED -> Map.of("batched", "false");
      default -> Map.of();
    };
  }

  boolean hasRecords() {
    return this != EMPTY && this != NEVER_WRITTEN;
  }

  boolean isInCatalog() {
    return this == CATALOG || this == NEVER_WRITTEN;
  }
}
