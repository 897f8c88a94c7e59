package io.authcsher.service.common;

import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A service's description in OpenAPI 3.1, with schemas taken from the types that it really sends.
 */
public final class OpenApi {
  public static final String ROUTE = "/openapi.json";
  public static final Map<String, Object> BINARY = Map.of("application/octet-stream", Map.of());

  private static final Map<Type, String> SCALARS =
      Map.of(
          boolean.class, "boolean",
          Boolean.class, "boolean",
          int.class, "integer",
          Integer.class, "integer",
          long.class, "integer",
          Long.class, "integer",
          BigDecimal.class, "number",
          String.class, "string",
          UUID.class, "string");
  private static final Set<Type> BYTE_STRINGS = Set.of(byte[].class, Secret.class);

  /** The codecs of these records send more than their components. */
  private static final Map<Type, Map<String, Type>> EXTRA_FIELDS =
      Map.of(Grant.class, Map.of("ruledUntilMillis", long.class));

  private static final Map<String, Object> PROBLEM =
      Map.of(
          "description",
          "400 bad request, 401 no valid token, 403 denied, 413 too large, 422 damaged or retired,"
              + " 424 store or authority refuses the service,"
              + " 429 busy (see Retry-After), 503 store or authority unreachable",
          "content",
          Map.of(
              "application/problem+json",
              Map.of(
                  "schema",
                  object(
                      Map.of(
                          "status", int.class, "title", String.class, "detail", String.class)))));

  private OpenApi() {}

  public static String document(Service service, Map<String, ?> paths) {
    return Json.write(
        Map.of(
            "openapi",
            "3.1.0",
            "info",
            Map.of("title", "authcsher " + service, "version", "1"),
            "paths",
            new TreeMap<>(paths),
            "security",
            List.of(Map.of("token", List.of())),
            "components",
            Map.of(
                "securitySchemes",
                Map.of(
                    "token",
                    Map.of(
                        "type",
                        "http",
                        "scheme",
                        "bearer",
                        "bearerFormat",
                        "JWT",
                        "description",
                        "With the audience " + service.audience())))));
  }

  public static Map<String, Object> responses(Map<String, Object> content) {
    return Map.of(
        "200",
        Map.of("description", "The answer", "content", content),
        "204",
        Map.of("description", "There is nothing to give"),
        "default",
        PROBLEM);
  }

  public static Map<String, Object> json(Map<String, Object> schema) {
    return Map.of("application/json", Map.of("schema", schema));
  }

  public static Map<String, Object> object(Map<String, ? extends Type> fields) {
    Map<String, Object> properties = new TreeMap<>();
    fields.forEach((name, type) -> properties.put(name, schemaOf(type)));
    return Map.of("type", "object", "properties", properties);
  }

  /** Throws for a type whose JSON form it does not know, since a guess would mislead clients. */
  public static Map<String, Object> schemaOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(Map.class)) {
        return Map.of("type", "object", "additionalProperties", schemaOf(arguments[1]));
      }
      if (Collection.class.isAssignableFrom((Class<?>) generic.getRawType())) {
        return Map.of("type", "array", "items", schemaOf(arguments[0]));
      }
    }
    if (type instanceof Class<?> plain && plain.isRecord()) {
      Map<String, Type> fields = new HashMap<>(EXTRA_FIELDS.getOrDefault(plain, Map.of()));
      for (RecordComponent component : plain.getRecordComponents()) {
        fields.put(component.getName(), component.getGenericType());
      }
      return object(fields);
    }
    if (type instanceof Class<?> plain && plain.isEnum()) {
      return Map.of("enum", List.of(plain.getEnumConstants()));
    }
    if (BYTE_STRINGS.contains(type)) {
      return Map.of("type", "string", "contentEncoding", "base64");
    }
    String name = SCALARS.get(type);
    if (name == null) {
      throw new IllegalArgumentException("no schema is known for " + type.getTypeName());
    }
    return Map.of("type", name);
  }
}
