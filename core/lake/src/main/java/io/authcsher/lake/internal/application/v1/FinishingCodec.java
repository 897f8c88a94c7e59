package io.authcsher.lake.internal.application.v1;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.FieldReader;
import io.authcsher.lake.internal.common.codec.PublicCodecs;

/** Reads the JSON in which 0.1.0 stored the last steps of a query. */
final class FinishingCodec {
  private static final Codec<FinishingStep.Op> OP =
      Codecs.spelled(FinishingStep.Op.class, FinishingCodec::spelling);
  private static final Codec<FinishingStep> STEP = Codec.readOnly(FinishingCodec::step);
  private static final Codec<Finishing.Output> OUTPUT =
      Codec.readOnly(
          in ->
              new Finishing.Output(
                  in.get("field", PublicCodecs.FIELD),
                  in.get("step", STEP),
                  in.get("count", Codecs.BOOLEAN)));
  private static final Codec<Finishing.SortKey> SORT_KEY =
      Codec.readOnly(
          in ->
              new Finishing.SortKey(
                  in.get("step", STEP),
                  in.get("ascending", Codecs.BOOLEAN),
                  in.get("nullsFirst", Codecs.BOOLEAN)));
  private static final Codec<Finishing.Stage> STAGE =
      Codec.readOnly(
          in ->
              new Finishing.Stage(
                  in.optional("condition", STEP),
                  in.get("order", Codecs.list(SORT_KEY)),
                  in.get("skip", Codecs.LONG),
                  in.get("limit", Codecs.LONG)));

  static final Codec<Finishing> FINISHING =
      Codec.readOnly(
          in ->
              new Finishing(
                  in.get("outputs", Codecs.list(OUTPUT)),
                  in.get("stages", Codecs.list(STAGE)),
                  in.get("perRecord", Codecs.BOOLEAN)));

  private FinishingCodec() {}

  private static FinishingStep step(FieldReader in) {
    return new FinishingStep(
        in.get("op", OP),
        in.get("operands", Codecs.list(STEP)),
        in.optional("text", Codecs.TEXT),
        in.optional("type", PublicCodecs.VALUE_TYPE));
  }

  private static String spelling(FinishingStep.Op op) {
    return switch (op) {
      case LITERAL -> "LITERAL";
      case COLUMN -> "COLUMN";
      case MEASURE -> "MEASURE";
      case IF_AT_LEAST -> "IF_AT_LEAST";
      case CHOOSE -> "CHOOSE";
      case IF -> "IF";
      case COALESCE -> "COALESCE";
      case IS_NULL -> "IS_NULL";
      case NOT -> "NOT";
      case AND -> "AND";
      case OR -> "OR";
      case LESS -> "LESS";
      case EQUAL -> "EQUAL";
      case ADD -> "ADD";
      case NEGATE -> "NEGATE";
      case MULTIPLY -> "MULTIPLY";
      case DIVIDE -> "DIVIDE";
      case ABS -> "ABS";
      case NOT_BELOW_ZERO -> "NOT_BELOW_ZERO";
      case SQRT -> "SQRT";
      case LN -> "LN";
      case EXP -> "EXP";
      case POWER -> "POWER";
      case ROUND -> "ROUND";
      case FLOOR -> "FLOOR";
      case CAST -> "CAST";
    };
  }
}
