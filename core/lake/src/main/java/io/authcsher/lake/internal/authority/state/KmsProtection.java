package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.Aws;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Trust;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.KmsClientBuilder;
import software.amazon.awssdk.services.kms.model.GenerateDataKeyResponse;

/**
 * A data key under a key of AWS KMS, which is asked only when the keyring is opened or replaced.
 */
public record KmsProtection(
    String key, @Nullable String endpoint, @Nullable String region, Trust trust, Clock clock)
    implements Protection {
  private static final Map<String, String> CONTEXT = Map.of("authcsher", "keyring");
  private static final Pattern REGION_IN_ARN = Pattern.compile("arn:[a-z-]+:kms:([a-z0-9-]+):");

  @Override
  public String kind() {
    return "kms.key";
  }

  @Override
  public Lock newLock() {
    // KMS decrypts only under the key that encrypted, and an alias can be moved to another.
    if (key.startsWith("alias/") || key.contains(":alias/")) {
      throw new InvalidInputException(
          "The KMS key is an alias, and moving that would lock the keyring. Give the key's id or"
              + " ARN.");
    }
    GenerateDataKeyResponse made =
        call(
            kms ->
                kms.generateDataKey(
                    request ->
                        request.keyId(key).numberOfBytes(Secret.BYTES).encryptionContext(CONTEXT)));
    return new Lock(
        new Secret(made.plaintext().asByteArray()), made.ciphertextBlob().asByteArray());
  }

  @Override
  public Secret unlock(byte[] stored) {
    return new Secret(
        call(kms ->
                kms.decrypt(
                    request ->
                        request
                            .keyId(key)
                            .ciphertextBlob(SdkBytes.fromByteArray(stored))
                            .encryptionContext(CONTEXT)))
            .plaintext()
            .asByteArray());
  }

  private <T> T call(Function<KmsClient, T> request) {
    KmsClientBuilder builder =
        KmsClient.builder()
            .httpClientBuilder(trust.kmsClientFor(endpoint))
            .overrideConfiguration(Aws.withoutRetries());
    if (endpoint != null) {
      builder.endpointOverride(Aws.endpoint("kms.endpoint", endpoint)).region(Region.US_EAST_1);
    }
    // A key exists only in its own region, wherever the buckets are.
    Matcher arn = REGION_IN_ARN.matcher(key);
    String keyRegion = arn.lookingAt() ? arn.group(1) : region;
    if (keyRegion != null) {
      builder.region(Region.of(keyRegion));
    }
    try (KmsClient kms = builder.build()) {
      return Aws.call(clock, () -> request.apply(kms));
    } catch (SdkException e) {
      throw new AuthCsherException(messageFor(e), e);
    }
  }

  private String messageFor(SdkException failure) {
    String subject = "the key %s (%s)".formatted(quote(key), Aws.reasonOf(failure));
    if (Aws.isBusy(failure)) {
      return "AWS KMS stayed too busy to use %s. Try again later, or raise the account's quota of KMS requests."
          .formatted(subject);
    }
    if (failure instanceof AwsServiceException reply
        && reply.statusCode() < HttpURLConnection.HTTP_INTERNAL_ERROR) {
      return "AWS KMS would not use %s. Check the setting 'kms.key', and that the credentials allow kms:Decrypt and kms:GenerateDataKey."
          .formatted(subject);
    }
    return "Could not get AWS KMS to use %s. Check the network, the AWS credentials and the setting 'kms.endpoint', and give 'kms.key' as an ARN."
        .formatted(subject);
  }
}
