package io.authcsher.lake.internal.codec;

import static io.authcsher.lake.internal.codec.Codecs.INT;
import static io.authcsher.lake.internal.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.codec.Codecs.spelled;

import io.authcsher.lake.Field;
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

  private PublicCodecs() {}
}
