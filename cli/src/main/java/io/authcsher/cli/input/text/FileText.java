package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;
import static org.apache.commons.io.ByteOrderMark.UTF_8;

import io.authcsher.lake.InvalidInputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ProxyReader;

/**
 * Reads a file's characters. Reading stops at a line that is too long, before a parser holds it.
 */
final class FileText extends ProxyReader {
  private static final int READ_AHEAD = 16_384;
  private static final int MAX_PACKING_RATIO = 300;
  private static final int UNCHECKED_BYTES = 4 << 20;

  private long line = 1;
  private long characters;

  private FileText(Reader text) {
    super(text);
  }

  /** A byte order mark overrides the encoding of the options. */
  static FileText open(Path file, CsvOptions options) {
    InputStream bytes = InputStream.nullInputStream();
    try {
      bytes = new BufferedInputStream(Files.newInputStream(file));
      BOMInputStream marked =
          BOMInputStream.builder()
              .setInputStream(isPacked(file) ? unpack(bytes, file) : bytes)
              .setByteOrderMarks(UTF_8, UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
              .get();
      Charset encoding =
          marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : options.encoding();
      return new FileText(new InputStreamReader(marked, encoding.newDecoder()));
    } catch (IOException e) {
      IOUtils.closeQuietly(bytes);
      throw unreadable(file, options, e);
    }
  }

  static InvalidInputException unreadable(Path file, CsvOptions options, Throwable cause) {
    String remedy =
        cause instanceof CharacterCodingException
            ? "it is not %s text. Save it as UTF-8, or give --option %sencoding=NAME"
                .formatted(options.encoding(), options.prefix())
            : isPacked(file) && Files.isReadable(file)
                ? "it is not a whole gzip file. Copy or pack it again"
                : cause + ". Check the path and its permissions";
    return new InvalidInputException("Could not read %s: %s.".formatted(quote(file), remedy));
  }

  /** Starts the count of characters again, for the line of that number. */
  void startLine(long number) {
    line = number;
    characters = 0;
  }

  @Override
  protected void afterRead(int count) {
    characters += count;
    if (characters > Line.MAX_CHARACTERS + READ_AHEAD) {
      throw Line.tooLong(line);
    }
  }

  private static boolean isPacked(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  private static InputStream unpack(InputStream bytes, Path file) throws IOException {
    GzipCompressorInputStream gzip = new GzipCompressorInputStream(bytes, true);
    return new ProxyInputStream(gzip) {
      @Override
      protected void beforeRead(int count) {
        if (gzip.getUncompressedCount()
            > UNCHECKED_BYTES + MAX_PACKING_RATIO * gzip.getCompressedCount()) {
          throw new InvalidInputException(
              "%s unpacks to over 300 times its size. If that is right, unpack it first."
                  .formatted(quote(file)));
        }
      }
    };
  }
}
