package io.authcsher.lake.internal.table.log;

import io.authcsher.lake.internal.authority.Head;

/** Says what a commit is for. The table's history shows it. */
public enum Action {
  CREATE("create"),
  /** The table starts afresh, with a schema of its own. */
  REPLACE("replace"),
  APPEND("append"),
  /** The new records take the place of all others, under the same schema. */
  OVERWRITE("overwrite"),
  OVERWRITE_PARTITIONS("overwrite partitions"),
  REPLACE_WHERE("replace where"),
  DELETE("delete"),
  UPDATE("update"),
  MERGE("merge"),
  ALTER("alter"),
  REWRITE("rewrite"),
  CHECKPOINT("checkpoint"),
  VACUUM("vacuum"),
  DROP(Head.DROP);

  private final String stored;

  Action(String stored) {
    this.stored = stored;
  }

  /** Returns the name that a commit holds. */
  public String stored() {
    return stored;
  }
}
