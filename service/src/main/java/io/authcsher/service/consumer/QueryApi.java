package io.authcsher.service.consumer;

import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.service.common.OpenApi;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The consumer's routes in OpenAPI. */
final class QueryApi {
  private static final Map<String, Object> TEXT = Map.of("type", "string");
  private static final Map<String, Object> INTEGER = Map.of("type", "integer");
  private static final Map<String, Object> BOOLEAN = Map.of("type", "boolean");
  private static final Map<String, Object> ID = Map.of("type", "string", "format", "uuid");
  private static final List<?> ID_IN_PATH =
      List.of(Map.of("name", "id", "in", "path", "required", true, "schema", ID));

  private static final Map<String, Object> SUBMISSION =
      object(
          Map.of(
              "id",
              ID,
              "sql",
              Map.of("type", "string", "maxLength", Submission.MAX_CHARACTERS),
              "options",
              object(
                  Submission.OPTIONS.stream()
                      .collect(Collectors.toMap(name -> name, name -> TEXT))),
              "explain",
              BOOLEAN));

  private static final Map<String, Object> STATUS =
      object(
          Map.of(
              "state", oneOf(QueryStatus.State.values()),
              "tasksDone", INTEGER,
              "tasks", INTEGER,
              "bytes", INTEGER,
              "explanation", TEXT,
              "failure",
                  object(Map.of("kind", oneOf(QueryFailure.Kind.values()), "message", TEXT))));

  private static final Map<String, Object> TABLE =
      object(
          Map.of(
              "name", TEXT,
              "columns", listOf(object(Map.of("name", TEXT, "type", TEXT, "protected", BOOLEAN))),
              "terms",
                  listOf(
                      object(
                          Map.of(
                              "producer",
                              TEXT,
                              "rule",
                              TEXT,
                              "budgetLeft",
                              Map.of("type", "number"))))));

  private QueryApi() {}

  static String document() {
    Map<String, Object> status = OpenApi.json(STATUS);
    Map<String, Object> submit =
        new HashMap<>(operation("Queues a query, unless its id is known", status));
    submit.put("requestBody", Map.of("required", true, "content", OpenApi.json(SUBMISSION)));
    return OpenApi.document(
        Service.CONSUMER,
        Map.of(
            Routes.TABLES,
            Map.of(
                "get",
                operation(
                    "The tables that the caller may query",
                    OpenApi.json(object(Map.of("tables", listOf(TABLE)))))),
            Routes.QUERIES,
            Map.of("post", submit),
            QueryController.QUERY,
            Map.of(
                "parameters", ID_IN_PATH,
                "get", operation("How far a query has come", status),
                "delete", operation("Cancels a query, and forgets it and its result", Map.of())),
            QueryController.QUERY + Routes.CANCEL,
            Map.of(
                "parameters",
                ID_IN_PATH,
                "post",
                operation("Stops a query that has not ended", status)),
            QueryController.QUERY + Routes.RESULT,
            Map.of(
                "parameters",
                ID_IN_PATH,
                "get",
                operation(
                    "The files of the signed result", Map.of(QueryController.ARCHIVE, Map.of())))));
  }

  private static Map<String, Object> operation(String summary, Map<String, Object> content) {
    return Map.of("summary", summary, "responses", OpenApi.responses(content));
  }

  private static Map<String, Object> object(Map<String, ?> properties) {
    return Map.of("type", "object", "properties", new TreeMap<>(properties));
  }

  private static Map<String, Object> listOf(Map<String, Object> items) {
    return Map.of("type", "array", "items", items);
  }

  private static Map<String, Object> oneOf(Enum<?>[] constants) {
    return Map.of("enum", Stream.of(constants).map(String::valueOf).toList());
  }
}
