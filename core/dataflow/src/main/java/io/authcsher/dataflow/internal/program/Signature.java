package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.common.codec.Codec;
import java.util.List;
import java.util.UUID;

/**
 * Holds what the server may know of a program, besides its code.
 *
 * @param scale the decimal places of a protected double
 * @param constants the type and scheme of each encrypted literal
 */
public record Signature(
    UUID id, int scale, List<Parameter> parameters, List<Parameter> constants, Parameter result) {
  public static final Codec<Signature> CODEC =
      Codec.object(
          (signature, out) ->
              out.put("id", ID, signature.id)
                  .put("scale", INT, signature.scale)
                  .put("parameters", list(Parameter.CODEC), signature.parameters)
                  .put("constants", list(Parameter.CODEC), signature.constants)
                  .put("result", Parameter.CODEC, signature.result),
          in ->
              new Signature(
                  in.get("id", ID),
                  in.get("scale", INT),
                  in.get("parameters", list(Parameter.CODEC)),
                  in.get("constants", list(Parameter.CODEC)),
                  in.get("result", Parameter.CODEC)));
}
