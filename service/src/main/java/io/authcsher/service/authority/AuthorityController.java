package io.authcsher.service.authority;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Operation;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.service.common.AccessLog;
import io.authcsher.service.common.Admission;
import io.authcsher.service.common.OpenApi;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** A route for each operation of the {@link Authority}. */
@RestController
class AuthorityController {
  private final State state;
  private final Admission admission;

  AuthorityController(State state, Admission admission) {
    this.state = state;
    this.admission = admission;
  }

  @PostMapping(Routes.AUTHORITY + "{name}")
  void call(
      @AuthenticationPrincipal Party party,
      @PathVariable String name,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    Operation operation =
        Operation.ALL.stream()
            .filter(known -> known.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new ResponseStatusException(
                        HttpStatus.NOT_FOUND,
                        "There is no such operation. See " + OpenApi.ROUTE + "."));
    operation.requireAllowed(party.caller());
    try (Admission.Ticket ticket = admission.enter(party.caller())) {
      Object[] arguments =
          operation.readRequest(new String(ticket.body(request, operation.maxBytes()), UTF_8));
      AccessLog.note(
          request,
          "arguments",
          Arrays.stream(arguments).filter(argument -> !(argument instanceof byte[])).toList());
      // The body may have taken long enough for its sender's key to be replaced.
      if (!Arrays.equals(
          state.parties().require(party.caller()).currentKeys().get(0),
          party.currentKeys().get(0))) {
        throw new DeniedException(
            "The caller's key was replaced during the request. Repeat it with the new one.");
      }
      Object result = operation.invoke(state.as(party.caller()), arguments);
      if (result == null) {
        response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        return;
      }
      byte[] reply = operation.writeReply(result).getBytes(UTF_8);
      ticket.reserve(reply.length);
      response.setContentType(MediaType.APPLICATION_JSON_VALUE);
      response.setContentLength(reply.length);
      response.getOutputStream().write(reply);
    }
  }

  @GetMapping(path = OpenApi.ROUTE, produces = MediaType.APPLICATION_JSON_VALUE)
  String description() {
    return OpenApi.document(
        Service.AUTHORITY,
        Operation.ALL.stream()
            .collect(
                Collectors.toMap(
                    operation -> Routes.AUTHORITY + operation.name(),
                    AuthorityController::describe)));
  }

  private static Map<String, Object> describe(Operation operation) {
    Map<String, Object> request =
        OpenApi.object(
            Arrays.stream(operation.method().getParameters())
                .collect(Collectors.toMap(Parameter::getName, Parameter::getParameterizedType)));
    boolean replies = operation.method().getReturnType() != void.class;
    return Map.of(
        "post",
        Map.of(
            "operationId",
            operation.name(),
            "summary",
            "For the roles " + operation.roles(),
            "requestBody",
            Map.of("content", OpenApi.json(request)),
            "responses",
            OpenApi.responses(
                replies
                    ? OpenApi.json(OpenApi.schemaOf(operation.method().getGenericReturnType()))
                    : Map.of())));
  }
}
