package io.authcsher.lake.internal.common.codec;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.Field;
import io.authcsher.lake.Rule;
import io.authcsher.lake.ValueType;

/** The codecs of public types, which cannot hold their own without exposing an internal class. */
public final class PublicCodecs {
  private static final Codec<ValueType.Kind> KIND =
      spelled(
          ValueType.Kind.class,
          kind ->
              switch (kind) {
                case BOOLEAN -> "BOOLEAN";
                case BYTE -> "BYTE";
                case SHORT -> "SHORT";
                case INT -> "INT";
                case LONG -> "LONG";
                case FLOAT -> "FLOAT";
                case DOUBLE -> "DOUBLE";
                case DECIMAL -> "DECIMAL";
                case DATE -> "DATE";
                case TIMESTAMP -> "TIMESTAMP";
                case TIMESTAMP_NTZ -> "TIMESTAMP_NTZ";
                case STRING -> "STRING";
                case BINARY -> "BINARY";
              });

  public static final Codec<ValueType> VALUE_TYPE =
      Codec.object(
          (type, out) ->
              out.put("kind", KIND, type.kind())
                  .put("precision", INT, type.precision())
                  .put("scale", INT, type.scale()),
          in ->
              new ValueType(in.get("kind", KIND), in.get("precision", INT), in.get("scale", INT)));

  public static final Codec<Field> FIELD =
      Codec.object(
          (field, out) -> out.put("name", TEXT, field.name()).put("type", VALUE_TYPE, field.type()),
          in -> new Field(in.get("name", TEXT), in.get("type", VALUE_TYPE)));

  private static final Codec<Rule.Kind> RULE_KIND =
      spelled(
          Rule.Kind.class,
          kind ->
              switch (kind) {
                case RECORDS -> "RECORDS";
                case AGGREGATES -> "AGGREGATES";
                case PRIVATE -> "PRIVATE";
              });

  private static final Codec<Rule.Privacy> PRIVACY =
      Codec.object(
          (privacy, out) ->
              out.put("epsilon", Codecs.DECIMAL, privacy.epsilon())
                  .put("queryEpsilon", Codecs.DECIMAL, privacy.queryEpsilon())
                  .put("person", TEXT, privacy.person())
                  .put("personRecords", INT, privacy.personRecords()),
          in ->
              new Rule.Privacy(
                  in.get("epsilon", Codecs.DECIMAL),
                  in.get("queryEpsilon", Codecs.DECIMAL),
                  in.get("person", TEXT),
                  in.get("personRecords", INT)));

  public static final Codec<Rule> RULE =
      Codec.object(
          (rule, out) ->
              out.put("kind", RULE_KIND, rule.kind())
                  .put("leastGroup", INT, rule.leastGroup())
                  .optional("privacy", PRIVACY, rule.privacy()),
          in ->
              new Rule(
                  in.get("kind", RULE_KIND),
                  in.get("leastGroup", INT),
                  in.optional("privacy", PRIVACY)));

  private PublicCodecs() {}
}
