package io.authcsher.lake.internal.kernel.write;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;

/** An engine's tasks, for work that the lake hands out itself. */
public interface Workers {
  /** Turns each of some items into one result, in their order. */
  interface Task extends Serializable {
    Iterator<String> run(Iterator<String> items);
  }

  /** Spreads the items over tasks, and returns their results in the order of the items. */
  List<String> map(Task task, List<String> items);
}
