package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;

import io.authcsher.lake.internal.common.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * Describes one input of a program.
 *
 * @param scheme absent for a public one
 * @param stored true if many runs share one encryption of it
 */
public record Parameter(
    String name, NumberType type, boolean array, @Nullable Scheme scheme, boolean stored) {
  static final Codec<Parameter> CODEC =
      Codec.object(
          (parameter, out) ->
              out.put("name", TEXT, parameter.name)
                  .put("type", NumberType.CODEC, parameter.type)
                  .put("array", BOOLEAN, parameter.array)
                  .optional("scheme", Scheme.CODEC, parameter.scheme)
                  .put("stored", BOOLEAN, parameter.stored),
          in ->
              new Parameter(
                  in.get("name", TEXT),
                  in.get("type", NumberType.CODEC),
                  in.get("array", BOOLEAN),
                  in.optional("scheme", Scheme.CODEC),
                  in.get("stored", BOOLEAN)));
}
