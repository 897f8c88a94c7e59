package io.authcsher.query.split;

/** How much the user lets a query disclose to the application. */
public enum Release {
  /** Of a record, the application may learn only what follows from the selected columns. */
  SELECTED,
  /** The application may also learn, for each record, the operands of what is selected. */
  RECORDS
}
