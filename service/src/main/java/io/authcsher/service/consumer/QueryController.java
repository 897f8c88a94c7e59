package io.authcsher.service.consumer;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.home.GrantedTables;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.service.common.AccessLog;
import io.authcsher.service.common.Admission;
import io.authcsher.service.common.OpenApi;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class QueryController {
  static final String QUERY = Routes.QUERIES + "/{id}";
  static final String ARCHIVE = "application/zip";

  private static final Logger LOG = LoggerFactory.getLogger(QueryController.class);
  private static final int MAX_BODY_BYTES = 1 << 20;

  private interface Step {
    void run(Desk desk, Admission.Ticket ticket) throws IOException;
  }

  private final Wiring wiring;
  private final Desks desks;
  private final QueryStore store;
  private final Admission admission;
  private final QueryLimits limits;

  QueryController(
      Wiring wiring, Desks desks, QueryStore store, Admission admission, QueryLimits limits) {
    this.wiring = wiring;
    this.desks = desks;
    this.store = store;
    this.admission = admission;
    this.limits = limits;
  }

  @PostMapping(Routes.QUERIES)
  void submit(
      @AuthenticationPrincipal Party caller,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    serve(
        caller,
        (desk, ticket) -> {
          Submission query = parse(ticket.body(request, MAX_BODY_BYTES));
          AccessLog.note(request, "query", query.id());
          send(desk.submit(query), response);
        });
  }

  @GetMapping(QUERY)
  void status(
      @AuthenticationPrincipal Party caller, @PathVariable UUID id, HttpServletResponse response)
      throws IOException {
    serve(caller, (desk, ticket) -> send(desk.status(id), response));
  }

  @PostMapping(QUERY + Routes.CANCEL)
  void cancel(
      @AuthenticationPrincipal Party caller, @PathVariable UUID id, HttpServletResponse response)
      throws IOException {
    serve(caller, (desk, ticket) -> send(desk.cancel(id), response));
  }

  @GetMapping(QUERY + Routes.RESULT)
  void result(
      @AuthenticationPrincipal Party caller, @PathVariable UUID id, HttpServletResponse response)
      throws IOException {
    serve(
        caller,
        (desk, ticket) -> {
          UUID run = desk.resultOf(id);
          ticket.reserve(QueryStore.CHUNK_BYTES);
          response.setContentType(ARCHIVE);
          store.send(
              run,
              new Download(
                  response.getOutputStream(),
                  limits.downloadTime(),
                  wiring.clock(),
                  late -> desk.noteLateDownload(id, late)));
        });
  }

  @DeleteMapping(QUERY)
  void delete(
      @AuthenticationPrincipal Party caller, @PathVariable UUID id, HttpServletResponse response)
      throws IOException {
    serve(caller, (desk, ticket) -> desk.delete(id));
    response.setStatus(HttpStatus.NO_CONTENT.value());
  }

  @GetMapping(Routes.TABLES)
  void tables(@AuthenticationPrincipal Party caller, HttpServletResponse response)
      throws IOException {
    serve(
        caller,
        (desk, ticket) ->
            send(
                GrantedTable.LIST.toBytes(new GrantedTables(wiring, desk.application()).describe()),
                response));
  }

  @GetMapping(path = OpenApi.ROUTE, produces = MediaType.APPLICATION_JSON_VALUE)
  String description() {
    return QueryApi.document();
  }

  /** The service's own failures name its folders and buckets, so only its log has them. */
  private void serve(Party caller, Step step) throws IOException {
    try (Admission.Ticket ticket = admission.enter(caller.caller())) {
      Desk desk = deskOf(caller);
      if (!desk.requests.tryAcquire()) {
        throw new ResponseStatusException(
            HttpStatus.TOO_MANY_REQUESTS,
            "The application has too many requests under way. Repeat this one.");
      }
      try {
        step.run(desk, ticket);
      } finally {
        desk.requests.release();
      }
    } catch (InvalidInputException | DeniedException callers) {
      throw callers;
    } catch (AuthCsherException own) {
      LOG.warn("{}", own.getMessage());
      String message =
          "It cannot use its store, the keeper or the key authority. Its log says why.";
      throw Outage.explains(own)
          ? new AuthCsherException(message, new Outage(null))
          : new AuthCsherException(message);
    }
  }

  private Desk deskOf(Party caller) {
    String application = caller.caller().name();
    if (wiring
        .registry(Role.CONSUMER)
        .party(wiring.party(Role.CONSUMER), self -> !self.expelled() && self.worksFor(application))
        .isEmpty()) {
      throw new DeniedException(
          "This consumer is not enrolled to work for application %s. Ask the key authority's administrator, or use another."
              .formatted(quote(application)));
    }
    return desks.of(application);
  }

  private static Submission parse(byte[] body) {
    try {
      return Submission.CODEC.fromBytes(body);
    } catch (InvalidInputException clear) {
      throw clear;
    } catch (RuntimeException malformed) {
      throw new InvalidInputException(
          "A query is a JSON object with a UUID in 'id' and text in 'sql'. See "
              + OpenApi.ROUTE
              + ".");
    }
  }

  private static void send(QueryStatus status, HttpServletResponse response) throws IOException {
    send(QueryStatus.CODEC.toBytes(status), response);
  }

  private static void send(byte[] json, HttpServletResponse response) throws IOException {
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    response.setContentLength(json.length);
    response.getOutputStream().write(json);
  }
}
