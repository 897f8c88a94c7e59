package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.common.codec.Codec;
import java.util.List;

/** Holds the approved dataflow, which only the owner and the trusted module can read. */
public record ConversionData(Signature signature, int registers, List<Instruction> code) {
  public static final int MAX_JUMPS = 10_000_000;
  public static final int MAX_ELEMENTS = 1_000_000;
  public static final int MAX_RESULTS = 4096;

  static final Codec<ConversionData> CODEC =
      Codec.object(
          (data, out) ->
              out.put("signature", Signature.CODEC, data.signature)
                  .put("registers", INT, data.registers)
                  .put("code", list(Instruction.CODEC), data.code),
          in ->
              new ConversionData(
                  in.get("signature", Signature.CODEC),
                  in.get("registers", INT),
                  in.get("code", list(Instruction.CODEC))));

  /**
   * Returns how many spaces to append, so that the text's length does not depend on the thresholds.
   */
  int padding() {
    return code.stream()
        .mapToInt(
            step -> Long.toString(Long.MIN_VALUE).length() - Long.toString(step.number()).length())
        .sum();
  }
}
