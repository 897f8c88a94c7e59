package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A prefix in an S3 bucket. */
final class S3Store implements Store {
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;
  private static final int MAX_PAGE_KEYS = 1000;
  private static final int SPARE_PAGE_KEYS = 16;

  private final AwsRequestOverrideConfiguration identity;
  private final S3Client client;
  private final Location root;
  private final Clock clock;

  /** Credentials go with each request, so that sessions can share a client's connections. */
  S3Store(
      @Nullable AwsCredentialsProvider credentials, S3Client client, Location root, Clock clock) {
    this.identity =
        AwsRequestOverrideConfiguration.builder().credentialsProvider(credentials).build();
    this.client = client;
    this.root = root;
    this.clock = clock;
  }

  @Override
  public boolean create(String name, byte[] bytes) {
    PutObjectRequest put =
        PutObjectRequest.builder()
            .overrideConfiguration(identity)
            .bucket(root.bucket())
            .key(key(name))
            .ifNoneMatch("*")
            .build();
    RequestBody body =
        RequestBody.fromContentProvider(
            () -> new ByteArrayInputStream(bytes), bytes.length, "application/octet-stream");
    try {
      Aws.call(clock, () -> client.putObject(put, body));
      return true;
    } catch (SdkException e) {
      if (!hasStatus(e, PRECONDITION_FAILED)) {
        throw failure("write", name, e);
      }
      // A put whose reply was lost is repeated, and then collides with its own object.
      return read(name, 0, bytes.length + 1)
          .filter(stored -> Arrays.equals(stored, bytes))
          .isPresent();
    }
  }

  @Override
  public Optional<byte[]> read(String name, long offset, int length) {
    GetObjectRequest get =
        GetObjectRequest.builder()
            .overrideConfiguration(identity)
            .bucket(root.bucket())
            .key(key(name))
            .range("bytes=" + offset + "-" + (offset + length - 1))
            .build();
    try {
      return Optional.of(
          Aws.call(
              clock,
              () ->
                  client.getObject(
                      get, (response, body) -> bodyOf(response, body, offset, length))));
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
    ListObjectsV2Request.Builder request =
        ListObjectsV2Request.builder()
            .overrideConfiguration(identity)
            .bucket(root.bucket())
            .maxKeys(pageKeys)
            .applyMutation(query);
    List<S3Object> objects = new ArrayList<>();
    try {
      for (boolean more = true; more && objects.size() < most; ) {
        ListObjectsV2Response page = Aws.call(clock, () -> client.listObjectsV2(request.build()));
        page.contents().stream()
            .filter(object -> !isFolderMarker(object.key()))
            .limit(most - objects.size())
            .forEach(objects::add);
        more = page.nextContinuationToken() != null && !page.nextContinuationToken().isEmpty();
        if (!more && Boolean.TRUE.equals(page.isTruncated())) {
          throw NonRetryableException.create("the store cut a listing short, and gave no way on");
        }
        request.continuationToken(page.nextContinuationToken());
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
      Aws.call(
          clock,
          () ->
              client.deleteObject(
                  delete ->
                      delete.overrideConfiguration(identity).bucket(root.bucket()).key(key(name))));
    } catch (SdkException e) {
      throw failure("delete", name, e);
    }
  }

  /** A body that was cut short must not pass for a short object, which would look like damage. */
  private static byte[] bodyOf(
      GetObjectResponse response, AbortableInputStream body, long offset, int length) {
    if (offset > 0 && response.contentRange() == null) {
      body.abort();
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
        "Could not %s %s (%s). %s"
            .formatted(action, quote(root + "/" + name), Aws.reasonOf(cause), remedyFor(cause)),
        cause);
  }

  private static String remedyFor(SdkException cause) {
    if (Aws.isBusy(cause)) {
      return "The store stayed busy or unavailable. Try again later, or with fewer tasks.";
    }
    // The client follows a redirect to another region, unless an endpoint ties it to its own.
    return Aws.header(cause, "x-amz-bucket-region")
        .filter(region -> hasStatus(cause, 301) || hasStatus(cause, 307))
        .map(
            region ->
                "The bucket is in the region %s. Remove the endpoint from the settings, or name that region's."
                    .formatted(quote(region)))
        .orElse(
            "Check the bucket, the AWS credentials and the settings s3.region and s3.endpoint.");
  }
}
