package io.authcsher.lake.internal.protocol.asking;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.text.Text;
import java.util.stream.Collectors;

/** Says why a query failed, in words that its application may read. */
public record QueryFailure(Kind kind, String message) {
  private static final int MAX_LINE = 4096;

  /** Each kind stands for a type of exception. */
  public enum Kind {
    INVALID,
    DENIED,
    INTEGRITY,
    FAILURE;

    @Override
    public String toString() {
      return switch (this) {
        case INVALID -> "invalid";
        case DENIED -> "denied";
        case INTEGRITY -> "integrity";
        case FAILURE -> "failure";
      };
    }
  }

  private static final Codec<Kind> KIND = spelled(Kind.class, Kind::toString);

  public static final Codec<QueryFailure> CODEC =
      Codec.object(
          (failure, out) ->
              out.put("kind", KIND, failure.kind).put("message", TEXT, failure.message),
          in -> new QueryFailure(in.get("kind", KIND), in.get("message", TEXT)));

  /** No text of the exception's message can drive a terminal. */
  public AuthCsherException toException() {
    String text =
        message
            .lines()
            .map(line -> Text.printable(line, MAX_LINE))
            .collect(Collectors.joining("\n"));
    return switch (kind) {
      case INVALID -> new InvalidInputException(text);
      case DENIED -> new DeniedException(text);
      case INTEGRITY -> new IntegrityException(text);
      case FAILURE -> new AuthCsherException(text);
    };
  }
}
