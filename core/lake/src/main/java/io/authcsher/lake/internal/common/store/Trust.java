package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;

/** The certificates that servers' own must lead to: those in a PEM file, or else the JDK's. */
public record Trust(@Nullable String file) {

  // Connections are kept alive only among requests with the same factory.
  private static final Map<Trust, SSLSocketFactory> FACTORIES = new ConcurrentHashMap<>();

  public SSLSocketFactory sockets() {
    return file == null
        ? HttpsURLConnection.getDefaultSSLSocketFactory()
        : FACTORIES.computeIfAbsent(this, Trust::newSockets);
  }

  /**
   * Returns a client that, unlike Apache's, has no log of what it receives. AWS's own endpoints
   * keep the JDK's certificates.
   */
  public UrlConnectionHttpClient.Builder kmsClientFor(@Nullable String endpoint) {
    UrlConnectionHttpClient.Builder client = UrlConnectionHttpClient.builder();
    return file == null || endpoint == null
        ? client
        : client.tlsTrustManagersProvider(this::managers);
  }

  private SSLSocketFactory newSockets() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  TrustManager[] managers() {
    try (InputStream in = Files.newInputStream(Path.of(requireNonNull(file)))) {
      KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
      anchors.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        anchors.setCertificateEntry(Integer.toString(anchors.size()), certificate);
      }
      if (anchors.size() == 0) {
        throw new IOException("it is empty");
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(anchors);
      return factory.getTrustManagers();
    } catch (IOException | GeneralSecurityException e) {
      throw new InvalidInputException(
          "Could not read certificates from %s (%s). Point the setting 'trust' at a PEM file."
              .formatted(quote(String.valueOf(file)), e));
    }
  }
}
