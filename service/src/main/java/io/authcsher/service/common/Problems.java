package io.authcsher.service.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.protocol.wire.Routes;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.webmvc.error.ErrorController;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.server.ResponseStatusException;

/** Failures as RFC 9457 problem details. */
@RestController
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
public class Problems implements ErrorController {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  @ExceptionHandler
  void handle(AuthCsherException failure, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    HttpStatus status = statusOf(failure);
    AccessLog.note(request, "problem", String.valueOf(failure.getMessage()));
    if (status != HttpStatus.BAD_REQUEST && status != HttpStatus.FORBIDDEN) {
      LOG.warn("{}", failure.getMessage());
    }
    if (response.isCommitted()) {
      // This breaks the stream. The consumer resumes there, and then gets this as a status.
      throw failure;
    }
    response.reset();
    write(response, status, String.valueOf(failure.getMessage()));
  }

  @ExceptionHandler
  void handle(ResponseStatusException refusal, HttpServletResponse response) throws IOException {
    if (refusal.getStatusCode().value() == Routes.BUSY) {
      response.setHeader(HttpHeaders.RETRY_AFTER, "1");
    }
    write(
        response,
        HttpStatus.valueOf(refusal.getStatusCode().value()),
        String.valueOf(refusal.getReason()));
  }

  /**
   * Answers for what failed outside any route. Its cause may quote a request, and so is not
   * repeated.
   */
  @RequestMapping("/error")
  void other(HttpServletRequest request, HttpServletResponse response) throws IOException {
    if (!response.isCommitted()) {
      HttpStatus status =
          request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code
              ? HttpStatus.valueOf(code)
              : HttpStatus.NOT_FOUND;
      write(
          response,
          status,
          status.is5xxServerError()
              ? "The service failed. Its log says why."
              : "The request is malformed. See " + OpenApi.ROUTE + ".");
    }
  }

  static void write(HttpServletResponse response, HttpStatus status, String detail)
      throws IOException {
    byte[] body =
        Json.write(
                Map.of(
                    "status", status.value(), "title", status.getReasonPhrase(), "detail", detail))
            .getBytes(UTF_8);
    response.setStatus(status.value());
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }

  private static HttpStatus statusOf(AuthCsherException failure) {
    if (failure instanceof InvalidInputException) {
      return HttpStatus.BAD_REQUEST;
    }
    if (failure instanceof DeniedException) {
      return HttpStatus.FORBIDDEN;
    }
    return failure instanceof IntegrityException
        ? HttpStatus.valueOf(Routes.DAMAGED)
        : statusOfOwn(failure);
  }

  /** Returns the status of a failure that is not the caller's. Callers wait after a 503. */
  static HttpStatus statusOfOwn(AuthCsherException failure) {
    return Outage.explains(failure)
        ? HttpStatus.SERVICE_UNAVAILABLE
        : HttpStatus.valueOf(Routes.BROKEN);
  }
}
