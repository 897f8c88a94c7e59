package io.authcsher.service.common;

import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A service's description in OpenAPI 3.1, with schemas taken from the types that it really sends.
 */
public final class OpenApi {
  public static final String ROUTE = "/openapi.json";
  public static final Map<String, Object> BINARY = Map.of("application/octet-stream", Map.of());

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

  public static Map<String, Object> schemaOf(Type type) {
    if (type instanceof ParameterizedType map && map.getRawType().equals(Map.class)) {
      return Map.of(
          "type", "object", "additionalProperties", schemaOf(map.getActualTypeArguments()[1]));
    }
    if (type.equals(BigDecimal.class)) {
      return Map.of("type", "number");
    }
    if (type instanceof ParameterizedType collection) {
      return Map.of("type", "array", "items", schemaOf(collection.getActualTypeArguments()[0]));
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isRecord()) {
      return object(
          Arrays.stream(plain.getRecordComponents())
              .collect(
                  Collectors.toMap(RecordComponent::getName, RecordComponent::getGenericType)));
    }
    if (plain.isEnum()) {
      return Map.of("enum", List.of(plain.getEnumConstants()));
    }
    if (plain == String.class || plain == UUID.class) {
      return Map.of("type", "string");
    }
    if (plain.isPrimitive() || plain == Long.class) {
      return Map.of("type", plain == boolean.class ? "boolean" : "integer");
    }
    return Map.of("type", "string", "contentEncoding", "base64");
  }
}
