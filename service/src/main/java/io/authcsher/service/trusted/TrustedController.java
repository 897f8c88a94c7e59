package io.authcsher.service.trusted;

import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.dataflow.internal.trusted.HttpOracle;
import io.authcsher.dataflow.internal.trusted.Oracle;
import io.authcsher.dataflow.internal.trusted.Reply;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.service.common.Admission;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class TrustedController {
  // Callers have no names here, and share one quota.
  private static final Caller ANYONE = new Caller(Role.CONSUMER, "anyone");

  private final Oracle module;
  private final Admission admission;

  TrustedController(Oracle module, Admission admission) {
    this.module = module;
    this.admission = admission;
  }

  @PostMapping(path = HttpOracle.ROUTE, produces = MediaType.APPLICATION_JSON_VALUE)
  byte[] answer(HttpServletRequest request) throws IOException {
    try (Admission.Ticket place = admission.enter(ANYONE)) {
      byte[] body = place.body(request, HttpOracle.MAX_BYTES);
      place.reserve(4L * body.length); // Many tiny ciphertexts take more memory than their text.
      HttpOracle.Request asked = parse(body);
      return list(Reply.CODEC).toBytes(module.answer(asked.conversionData(), asked.calls()));
    }
  }

  private static HttpOracle.Request parse(byte[] body) {
    try {
      return HttpOracle.Request.CODEC.fromBytes(body);
    } catch (RuntimeException e) {
      throw new InvalidInputException(
          "The request is not a batch of calls. Use the same release for server and module.");
    }
  }
}
