package io.authcsher.e2e;

import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.common.store.Trust;
import io.authcsher.shaded.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import io.authcsher.shaded.amazon.awssdk.regions.Region;
import io.authcsher.shaded.amazon.awssdk.services.s3.S3Client;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A new bucket in S3Proxy, with SigV4, or at the endpoint in the property s3.endpoint. */
record S3(Server own, String url, String bucket) implements AutoCloseable {
  static S3 start(Path folder) throws IOException, InterruptedException {
    String given = System.getProperty("s3.endpoint", "");
    Server own = given.isEmpty() ? s3proxy(folder) : null;
    S3 s3 = new S3(own, own == null ? given : own.url(), "authcsher-" + UUID.randomUUID());
    try (S3Client client =
        S3Client.builder()
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .endpointOverride(URI.create(s3.url))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .build()) {
      client.createBucket(request -> request.bucket(s3.bucket));
    }
    return s3;
  }

  String path(String prefix) {
    return "s3://" + bucket + "/" + prefix;
  }

  Store store(String prefix) {
    return new Stores(url, null, new Trust(null)).at(Location.parse(path(prefix)));
  }

  @Override
  public void close() {
    if (own != null) {
      own.close();
    }
  }

  private static Server s3proxy(Path folder) throws IOException, InterruptedException {
    Path settings =
        Files.writeString(
            folder.resolve("s3proxy.properties"),
            """
            s3proxy.endpoint=http://127.0.0.1:0
            s3proxy.authorization=aws-v4
            s3proxy.identity=%s
            s3proxy.credential=%s
            jclouds.provider=filesystem-nio2
            jclouds.identity=unused
            jclouds.credential=unused
            jclouds.filesystem.basedir=%s
            """
                .formatted(
                    System.getenv("AWS_ACCESS_KEY_ID"),
                    System.getenv("AWS_SECRET_ACCESS_KEY"),
                    Files.createDirectories(folder.resolve("s3"))));
    return Server.start(
        Checkout.java(
            "-cp",
            Files.readString(Checkout.S3_CLASS_PATH),
            "org.gaul.s3proxy.Main",
            "--properties",
            settings),
        folder.resolve("s3proxy.log"));
  }
}
