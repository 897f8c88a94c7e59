package io.authcsher.lake.internal.home;

import io.authcsher.lake.internal.common.codec.KnownOption;
import java.util.List;

/** The settings of a home. */
public final class KnownSettings {
  public static final List<KnownOption> ALL =
      List.of(
          new KnownOption(
              "authority",
              "The key authority's URL, or those of its replicas with commas between them. "
                  + "Plain HTTP works only on loopback.",
              "It runs in this process."),
          new KnownOption(
              "keeper", "The keeper's URL, or those of its replicas.", "It runs in this process."),
          new KnownOption("consumer", "The query service's URL, in an application's home.", ""),
          new KnownOption(
              "trust",
              "A PEM file with the certificates to trust for the services, `s3.endpoint` "
                  + "and `kms.endpoint`.",
              "the JDK's"),
          new KnownOption(
              "keeper.token.file",
              "An OIDC token to show the keeper.",
              "The consumer signs its own."),
          new KnownOption(
              "producer", "Which of the home's producers acts.", "the only one, or `default`"),
          new KnownOption(
              "application",
              "Which of the home's applications opens Spark's own queries. A read's option "
                  + "wins over it.",
              "the only one, or `default`"),
          new KnownOption(
              "storeAnswers",
              "Whether Spark may write opened answers: `refuse` or `allow`.",
              "`refuse`"),
          new KnownOption(
              "otherProducers",
              "What an owner's changes do about other producers' records: `refuse`, `keep` "
                  + "or `drop`.",
              "`refuse`"),
          new KnownOption(
              "executors",
              "Whose a cluster's executors are: `consumer` or `application`. Only the "
                  + "latter may see opened values.",
              "`consumer`"),
          new KnownOption(
              "lake",
              "The folder or S3 prefix of the tables with bare names.",
              "`lake/` in the home"),
          new KnownOption("roots", "The folders and S3 prefixes that a keeper serves.", "the lake"),
          new KnownOption(
              "seals",
              "Where the column functions leave seals. On a cluster, they need a shared "
                  + "folder or an S3 prefix.",
              "`seals/` in the home"),
          new KnownOption(
              "state", "The key authority's folder or S3 prefix.", "`authority/` in the home"),
          new KnownOption(
              "passphrase.file",
              "A file with the passphrase that protects the authority's keys. `serve keys` "
                  + "needs this or `kms.key`.",
              ""),
          new KnownOption(
              "kms.key",
              "The id or ARN of the KMS key that protects the authority's keys. An alias "
                  + "is refused.",
              ""),
          new KnownOption("kms.endpoint", "The URL of a KMS other than AWS's.", "the AWS SDK's"),
          new KnownOption(
              "s3.endpoint",
              "The URL of an S3 store other than AWS's.",
              "a Spark session's, or the AWS SDK's"),
          new KnownOption(
              "s3.region",
              "The region of S3, and of a KMS key that is given by its id.",
              "a Spark session's, or the AWS SDK's"),
          new KnownOption(
              "s3.hadoop",
              "`ignore` leaves a Spark session's `fs.s3a.*` settings unused.",
              "`follow`"),
          new KnownOption(
              "engine",
              "The arithmetic to use: `avx512-ifma`, `avx512`, `avx2`, `portable`, or "
                  + "`openfhe` for OpenFHE's own, where it has one.",
              "`fastest`"));

  private KnownSettings() {}
}
