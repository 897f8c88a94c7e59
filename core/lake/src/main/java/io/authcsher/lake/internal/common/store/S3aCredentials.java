package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;

/**
 * The identity under which S3A would reach a bucket. The connector has a private copy of the AWS
 * SDK and cannot load a provider's class, so it knows the standard ones by name and refuses others.
 */
record S3aCredentials(S3aSettings settings, String bucket) {
  private static final Pattern STANDARD_CLASS =
      Pattern.compile(
          "(?:org\\.apache\\.hadoop\\.fs\\.s3a|com\\.amazonaws\\.auth|software\\.amazon\\.awssdk\\.auth)\\.(?:[a-z]+\\.)?(\\w+)");

  // A provider keeps the temporary credentials that it fetched, so a process has one of each kind.
  private static final Map<String, AwsCredentialsProvider> PROVIDERS = new ConcurrentHashMap<>();

  /** Returns nothing if the session names no identity, which leaves it to the SDK's own chain. */
  Optional<AwsCredentialsProvider> provider() {
    if (settings.get(bucket, S3aSettings.TOKEN_BINDING) != null) {
      throw refusal("it uses S3A's delegation tokens");
    }
    String classes = settings.get(bucket, S3aSettings.PROVIDERS);
    if (classes == null) {
      return keysWithToken().or(this::keys).map(StaticCredentialsProvider::create);
    }
    List<AwsCredentialsProvider> chain = new ArrayList<>();
    for (String name : classes.split("[\\s,]+", 0)) {
      Matcher standard = STANDARD_CLASS.matcher(name);
      String kind = standard.matches() ? standard.group(1) : "";
      Optional<AwsCredentials> given = Optional.empty();
      switch (kind) {
        case "TemporaryAWSCredentialsProvider" -> given = keysWithToken();
        case "SimpleAWSCredentialsProvider" -> given = keys();
        default -> chain.add(PROVIDERS.computeIfAbsent(kind, absent -> newProvider(kind, name)));
      }
      if (given.isPresent()) {
        chain.add(StaticCredentialsProvider.create(given.get()));
        break;
      }
    }
    if (chain.isEmpty()) {
      throw refusal("the keys that its credentials provider needs are not set");
    }
    return Optional.of(AwsCredentialsProviderChain.builder().credentialsProviders(chain).build());
  }

  private Optional<AwsCredentials> keys() {
    if (settings.get(bucket, S3aSettings.CREDENTIAL_STORE) != null) {
      throw refusal("its keys may be in a Hadoop credential store");
    }
    String id = settings.get(bucket, S3aSettings.ACCESS_KEY);
    String secret = settings.get(bucket, S3aSettings.SECRET_KEY);
    if (id != null && secret != null) {
      return Optional.of(AwsBasicCredentials.create(id, secret));
    }
    if (id != null || secret != null) {
      throw refusal("it has only one of the access key and the secret key");
    }
    return Optional.empty();
  }

  private Optional<AwsCredentials> keysWithToken() {
    String token = settings.get(bucket, S3aSettings.SESSION_TOKEN);
    return token == null
        ? Optional.empty()
        : keys()
            .map(
                keys ->
                    AwsSessionCredentials.create(
                        keys.accessKeyId(), keys.secretAccessKey(), token));
  }

  /** Each kind has a name in either version of the SDK, and some have one in Hadoop. */
  private AwsCredentialsProvider newProvider(String kind, String className) {
    return switch (kind) {
      case "DefaultCredentialsProvider", "DefaultAWSCredentialsProviderChain" ->
          DefaultCredentialsProvider.builder().build();
      case "EnvironmentVariableCredentialsProvider" ->
          EnvironmentVariableCredentialsProvider.create();
      case "SystemPropertyCredentialsProvider", "SystemPropertiesCredentialsProvider" ->
          SystemPropertyCredentialsProvider.create();
      case "ProfileCredentialsProvider" -> ProfileCredentialsProvider.create();
      case "WebIdentityTokenFileCredentialsProvider", "WebIdentityTokenCredentialsProvider" ->
          WebIdentityTokenFileCredentialsProvider.create();
      case "ContainerCredentialsProvider" -> ContainerCredentialsProvider.builder().build();
      case "InstanceProfileCredentialsProvider" -> InstanceProfileCredentialsProvider.create();
      case "IAMInstanceCredentialsProvider", "EC2ContainerCredentialsProviderWrapper" ->
          AwsCredentialsProviderChain.of(
              ContainerCredentialsProvider.builder().build(),
              InstanceProfileCredentialsProvider.create());
      case "AnonymousCredentialsProvider", "AnonymousAWSCredentialsProvider" ->
          AnonymousCredentialsProvider.create();
      default ->
          throw refusal(
              "the provider %s is not one that authcsher has".formatted(quote(className)));
    };
  }

  private InvalidInputException refusal(String cause) {
    return new InvalidInputException(
        ("The session's fs.s3a.* credentials for the bucket %s cannot be used: %s. Give that bucket"
                + " keys or a standard provider, or set spark.authcsher.s3.hadoop=ignore to use the"
                + " AWS SDK's default credentials and the settings s3.endpoint and s3.region.")
            .formatted(quote(bucket), cause));
  }
}
