package io.authcsher.cli.query;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.asking.Submission;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the text of a query. It is UTF-8, unless a byte order mark says otherwise. */
final class QueryFile {
  private QueryFile() {}

  /** Reads standard input if no file is given. */
  static String read(@Nullable Path file) {
    String name = file == null ? "standard input" : quote(file);
    try (InputStream bytes = file == null ? System.in : Files.newInputStream(file)) {
      BOMInputStream marked =
          BOMInputStream.builder()
              .setInputStream(bytes)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      Charset encoding = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : UTF_8;
      char[] text = new char[Submission.MAX_CHARACTERS + 1];
      int length = IOUtils.read(new InputStreamReader(marked, encoding.newDecoder()), text);
      if (length == text.length) {
        throw new InvalidInputException(
            "A query may have %s characters, and %s has more. Shorten it."
                .formatted(Submission.MAX_CHARACTERS, name));
      }
      return new String(text, 0, length);
    } catch (CharacterCodingException e) {
      throw new InvalidInputException(
          "Could not read %s: it is not UTF-8 text. Save it as that.".formatted(name));
    } catch (IOException e) {
      throw new InvalidInputException(
          "Could not read %s (%s). Check the name and its permissions.".formatted(name, e));
    }
  }
}
