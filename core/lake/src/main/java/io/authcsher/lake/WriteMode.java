package io.authcsher.lake;

/** Says what a write does when the table exists. Every mode creates a table that does not. */
public enum WriteMode {
  ERROR_IF_EXISTS,
  APPEND,
  OVERWRITE,
  IGNORE
}
