package io.authcsher.spark.generated;

import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** A plain table to join. It repeats one site, lacks another, and has one that no record has. */
final class Sites {
  static final String NAME = "sites";
  static final String SQL =
      """
      SELECT * FROM VALUES
        (0, 'north', 2, 1.25, 0.5D), (1, 'south', -7, -2.00, NULL), (1, 'coast', 0, NULL, -1.75D),
        (1, 'hills', NULL, 0.01, 3D), (3, 'plain', 1, 9.99, 0D), (7, 'abroad', 5, 1.00, 1D)
        AS sites(site, region, staff, markup, gain)
      """;
  static final List<Term> WEIGHTS =
      List.of(
          Term.constant("staff", DataTypes.IntegerType, "-7"),
          Term.constant("markup", new DecimalType(3, 2), "-9.99"),
          Term.constant("gain", DataTypes.DoubleType, "-3"));

  private Sites() {}
}
