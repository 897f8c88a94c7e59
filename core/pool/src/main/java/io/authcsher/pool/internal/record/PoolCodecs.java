package io.authcsher.pool.internal.record;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.DECIMAL;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.Scenario;

/**
 * Holds the codecs of public types, which cannot hold their own without exposing an internal class.
 */
public final class PoolCodecs {
  private static final Codec<PoolLayout.Column> COLUMN =
      Codec.object(
          (column, out) ->
              out.put("name", TEXT, column.name())
                  .put("low", DECIMAL, column.low())
                  .put("high", DECIMAL, column.high()),
          in ->
              new PoolLayout.Column(
                  in.get("name", TEXT), in.get("low", DECIMAL), in.get("high", DECIMAL)));

  public static final Codec<PoolLayout> LAYOUT =
      Codec.object(
          (layout, out) ->
              out.put("templateBits", INT, layout.templateBits())
                  .put("columns", list(COLUMN), layout.columns())
                  .put("recordKeys", BOOLEAN, layout.recordKeys()),
          in ->
              new PoolLayout(
                  in.get("templateBits", INT),
                  in.get("columns", list(COLUMN)),
                  in.get("recordKeys", BOOLEAN)));

  public static final Codec<Scenario> SCENARIO =
      spelled(
          Scenario.class,
          scenario ->
              switch (scenario) {
                case DETECT -> "DETECT";
                case KEY_PER_RECORD -> "KEY_PER_RECORD";
                case KEY_PER_REQUEST -> "KEY_PER_REQUEST";
                case COMPACT -> "COMPACT";
              });

  private PoolCodecs() {}
}
