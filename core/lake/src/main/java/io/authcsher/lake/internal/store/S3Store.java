package io.authcsher.lake.internal.store;

import static io.authcsher.lake.internal.codec.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.codec.Text;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A prefix in an S3 bucket. */
final class S3Store implements Store {
  private static final int CONFLICT = 409;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;
  private static final int CONFLICT_ATTEMPTS = 5;
  private static final int MAX_PAGE_KEYS = 1000;
  private static final int SPARE_PAGE_KEYS = 16;

  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

  private final S3Client client;
  private final Location root;

  S3Store(S3Client client, Location root) {
    this.client = client;
    this.root = root;
  }

  @Override
  public boolean create(String name, byte[] bytes) {
    RequestBody body =
        RequestBody.fromContentProvider(
            () -> new ByteArrayInputStream(bytes), bytes.length, "application/octet-stream");
    for (int attempt = 1; ; attempt++) {
      try {
        client.putObject(put -> put.bucket(root.bucket()).key(key(name)).ifNoneMatch("*"), body);
        return true;
      } catch (SdkException e) {
        if (hasStatus(e, PRECONDITION_FAILED)) {
          // The SDK repeats a put whose reply was lost, and then collides with its own object.
          return read(name, 0, bytes.length + 1)
              .filter(stored -> Arrays.equals(stored, bytes))
              .isPresent();
        }
        if (!hasStatus(e, CONFLICT) || attempt == CONFLICT_ATTEMPTS) {
          throw failure("write", name, e);
        }
        // Another write to that name is under way, and S3 asks for a retry once it has ended.
        LockSupport.parkNanos(FIRST_PAUSE.toNanos() << (attempt - 1));
      }
    }
  }

  @Override
  public Optional<byte[]> read(String name, long offset, int length) {
    String range = "bytes=" + offset + "-" + (offset + length - 1);
    try {
      return Optional.of(
          client.getObject(
              get -> get.bucket(root.bucket()).key(key(name)).range(range),
              (response, body) -> bodyOf(response, body, offset, length)));
    } catch (NoSuchKeyException e) {
      return Optional.empty();
    } catch (SdkException e) {
      if (hasStatus(e, RANGE_NOT_SATISFIABLE)) {
        return Optional.of(new byte[0]);
      }
      throw failure("read", name, e);
    }
  }

  @Override
  public List<String> list(String folder) {
    String prefix = key(folder.isEmpty() ? "" : folder + "/");
    return objects(folder, list -> list.prefix(prefix).delimiter("/"), Integer.MAX_VALUE).stream()
        .map(object -> object.key().substring(prefix.length()))
        .toList();
  }

  @Override
  public List<Item> walk(String folder) {
    String prefix = key(folder.isEmpty() ? "" : folder + "/");
    return objects(folder, list -> list.prefix(prefix), Integer.MAX_VALUE).stream()
        .map(object -> new Item(nameOf(object), object.size(), object.lastModified()))
        .toList();
  }

  @Override
  public List<String> sample(int most) {
    return objects("", list -> list.prefix(key("")), most).stream().map(this::nameOf).toList();
  }

  @Override
  public boolean hasPrefix(String folder, String start) {
    return !objects(folder, list -> list.prefix(key(folder + "/" + start)), 1).isEmpty();
  }

  /** Reads pages until it has so many objects. A page can be empty although more follow. */
  private List<S3Object> objects(
      String folder, Consumer<ListObjectsV2Request.Builder> query, int most) {
    // A page has room for more than is wanted, since markers may come first.
    int pageKeys = (int) Math.min(MAX_PAGE_KEYS, (long) most + SPARE_PAGE_KEYS);
    List<S3Object> objects = new ArrayList<>();
    try {
      Iterator<ListObjectsV2Response> pages =
          client
              .listObjectsV2Paginator(
                  query.andThen(list -> list.bucket(root.bucket()).maxKeys(pageKeys)))
              .iterator();
      while (objects.size() < most && pages.hasNext()) {
        pages.next().contents().stream()
            .filter(object -> !isFolderMarker(object.key()))
            .limit(most - objects.size())
            .forEach(objects::add);
      }
    } catch (SdkException e) {
      throw failure("list", folder, e);
    }
    return objects;
  }

  /** Consoles and S3A mark a folder with the first kind of object, and EMR with the second. */
  private static boolean isFolderMarker(String key) {
    return key.endsWith("/") || key.endsWith("_$folder$");
  }

  private String nameOf(S3Object object) {
    return object.key().substring(root.keyPrefix().length());
  }

  @Override
  public void delete(String name) {
    try {
      client.deleteObject(delete -> delete.bucket(root.bucket()).key(key(name)));
    } catch (SdkException e) {
      throw failure("delete", name, e);
    }
  }

  /** A body that was cut short must not pass for a short object, which would look like damage. */
  private static byte[] bodyOf(
      GetObjectResponse response, InputStream body, long offset, int length) {
    if (offset > 0 && response.contentRange() == null) {
      throw NonRetryableException.create("the store ignores the Range header");
    }
    try {
      byte[] bytes = body.readNBytes(length);
      if (response.contentLength() != null
          && bytes.length < Math.min(length, response.contentLength())) {
        throw new EOFException("the reply was cut short");
      }
      return bytes;
    } catch (IOException e) {
      throw RetryableException.create(String.valueOf(e.getMessage()), e);
    }
  }

  private String key(String name) {
    return root.keyPrefix() + name;
  }

  private static boolean hasStatus(SdkException e, int status) {
    return e instanceof S3Exception reply && reply.statusCode() == status;
  }

  private AuthCsherException failure(String action, String name, SdkException cause) {
    return new AuthCsherException(
        "Could not %s %s (%s). Check the bucket, the AWS credentials and the settings s3.region and s3.endpoint."
            .formatted(
                action,
                quote(root + "/" + name),
                Text.printable(String.valueOf(cause.getMessage()), 400)),
        cause);
  }
}
