package io.authcsher.service.keeper;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.keeper.AdmittedPass;
import io.authcsher.lake.internal.keeper.LocalKeeper;
import io.authcsher.lake.internal.keeper.PassStream;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Request;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.service.common.AccessLog;
import io.authcsher.service.common.Admission;
import io.authcsher.service.common.OpenApi;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class KeeperController {
  private final LocalKeeper keeper;
  private final LakeRoots roots;
  private final Admission admission;
  private final Counter passes;
  private final Counter sent;

  KeeperController(LocalKeeper keeper, Wiring wiring, Admission admission, MeterRegistry meters) {
    this.keeper = keeper;
    this.roots = new LakeRoots(wiring.config().roots());
    this.admission = admission;
    this.passes = meters.counter("authcsher.passes");
    this.sent = meters.counter("authcsher.ciphertext.bytes");
  }

  @GetMapping(Routes.OBJECTS)
  void object(
      @AuthenticationPrincipal Party consumer,
      @RequestParam String table,
      @RequestParam String name,
      @RequestParam long offset,
      @RequestParam int length,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    AccessLog.note(request, "table", table);
    AccessLog.note(request, "object", name);
    if (length > Routes.MAX_RANGE_BYTES) {
      throw new InvalidInputException("A range has at most 4 MB. Ask for the object in several.");
    }
    try (Admission.Ticket ticket = admission.enter(consumer.caller())) {
      byte[] bytes =
          keeper
              .read(consumer, roots.admit(new Location(table)), name, offset, length)
              .orElse(null);
      if (bytes == null) {
        response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        return;
      }
      ticket.reserve(bytes.length);
      begin(response, bytes.length).write(bytes);
    }
  }

  @PostMapping(Routes.PASSES)
  void pass(
      @AuthenticationPrincipal Party consumer,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    try (Admission.Ticket ticket = admission.enter(consumer.caller())) {
      Request asked = Request.read(ticket.body(request, Request.MAX_BYTES));
      AccessLog.note(request, "table", asked.table());
      AccessLog.note(request, "application", asked.target().application());
      AccessLog.note(request, "key", asked.target().key());
      AccessLog.note(request, "columns", asked.columnsByProducer());
      roots.admit(asked.table());
      AdmittedPass pass = keeper.admit(consumer, asked);
      ticket.reserve(pass.memoryBytes());
      try (PassStream stream = pass.start()) {
        long bytes = stream.transferTo(begin(response, stream.length()));
        AccessLog.note(request, "bytes", bytes);
        sent.increment((double) bytes);
        passes.increment();
      }
    }
  }

  @GetMapping(path = OpenApi.ROUTE, produces = MediaType.APPLICATION_JSON_VALUE)
  String description() {
    List<?> range =
        Stream.of("table", "name", "offset", "length")
            .map(
                name ->
                    Map.of(
                        "name",
                        name,
                        "in",
                        "query",
                        "required",
                        true,
                        "schema",
                        OpenApi.schemaOf(
                            name.equals("table") || name.equals("name")
                                ? String.class
                                : long.class)))
            .toList();
    return OpenApi.document(
        Service.KEEPER,
        Map.of(
            Routes.OBJECTS,
                Map.of(
                    "get",
                    Map.of(
                        "summary",
                        "At most 4 MB of a commit, a checkpoint, or a file's clear columns or"
                            + " index",
                        "parameters",
                        range,
                        "responses",
                        OpenApi.responses(OpenApi.BINARY))),
            Routes.PASSES,
                Map.of(
                    "post",
                    Map.of(
                        "summary",
                        "Shares and their tags, as a stream of ciphertexts under an application's"
                            + " key",
                        "requestBody",
                        Map.of(
                            "description",
                            "An ACRQ or ACAQ message of at most 16 MB",
                            "content",
                            OpenApi.BINARY,
                            "x-header",
                            OpenApi.schemaOf(PassRequest.class)),
                        "responses",
                        OpenApi.responses(OpenApi.BINARY)))));
  }

  private static OutputStream begin(HttpServletResponse response, long length) throws IOException {
    response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
    response.setContentLengthLong(length); // Chunking would double the cost of receiving.
    return response.getOutputStream();
  }
}
