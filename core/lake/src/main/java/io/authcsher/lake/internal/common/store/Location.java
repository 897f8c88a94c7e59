package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A folder or an S3 prefix, in its one canonical spelling: an absolute path or s3://bucket/key. */
public record Location(String text) {
  private static final int MAX_LENGTH = 800;
  private static final String S3 = "s3://";
  private static final Pattern SCHEME =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(/.*)", Pattern.DOTALL);
  private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  public static final Codec<Location> CODEC =
      Codec.object(
          (location, out) -> out.put("text", TEXT, location.text),
          in -> new Location(in.get("text", TEXT)));

  public Location {
    if (text.length() > MAX_LENGTH || CONTROL.matcher(text).find()) {
      throw invalid(text, "it must have at most 800 characters, and no control characters");
    }
    boolean s3 = text.startsWith(S3);
    List<String> names = List.of(text.substring(s3 ? S3.length() : 0).split("/", -1));
    if (s3 ? !BUCKET.matcher(names.get(0)).matches() : !text.startsWith("/")) {
      throw invalid(text, "it must be s3://bucket/prefix, with a valid bucket name, or a path");
    }
    if (names.stream().skip(1).anyMatch(Set.of("", ".", "..")::contains)) {
      throw invalid(text, "no part of it may be empty, '.' or '..'");
    }
  }

  /** Accepts s3, s3a and file URLs, and paths relative to the working folder. */
  public static Location parse(String text) {
    Matcher url = SCHEME.matcher(text);
    if (!url.matches()) {
      if (text.isBlank() || CONTROL.matcher(text).find()) {
        throw invalid(text, "it must not be blank or hold control characters");
      }
      return of(pathOf(text));
    }
    String rest = url.group(2);
    return switch (url.group(1).toLowerCase(Locale.ROOT)) {
      case "s3", "s3a" ->
          new Location("s3:" + (rest.endsWith("/") ? rest.substring(0, rest.length() - 1) : rest));
      case "file" -> parse(rest);
      default -> throw invalid(text, "only s3:// and local folders are supported");
    };
  }

  public static Location of(Path path) {
    return new Location(path.toAbsolutePath().normalize().toString());
  }

  public boolean isS3() {
    return text.startsWith(S3);
  }

  public Location resolve(String child) {
    return new Location(text + "/" + child);
  }

  public boolean isWithin(Location root) {
    return equals(root) || text.startsWith(root.text + "/");
  }

  public Path path() {
    return pathOf(text);
  }

  private static Path pathOf(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw invalid(text, "this system's encoding of file names must have all of its characters");
    }
  }

  String bucket() {
    return text.substring(S3.length()).split("/", 2)[0];
  }

  /** Returns the start of the objects' keys, which is empty or ends with a slash. */
  String keyPrefix() {
    return (text + "/").substring(S3.length() + bucket().length() + 1);
  }

  @Override
  public String toString() {
    return text;
  }

  private static InvalidInputException invalid(String text, String rule) {
    return new InvalidInputException(
        "%s is not a usable location: %s.".formatted(quote(text), rule));
  }
}
