package io.authcsher.cli.common;

import java.util.List;

/**
 * Adds commands from another jar, as the demos do. It is found by {@link java.util.ServiceLoader}.
 */
public interface ExtraCommands {
  /** Returns classes with picocli's annotations. */
  public List<Class<?>> commands();
}
