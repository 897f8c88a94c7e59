package io.authcsher.lake.internal.authority;

import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The key authority as one enrolled party sees it, whether it is a folder or a service. Every
 * operation can be repeated safely. Tables go by the names that {@link Registry#nameOf} gives them.
 */
public interface Authority {
  @For
  @Nullable Party party(Caller party);

  @For
  List<Party> parties(Role role);

  /** Replaces the caller's signing key. From then on, only the new key proves who the caller is. */
  @For
  void replaceSigningKey(byte[] verifyingKey);

  @For
  @Nullable Head head(String table);

  @For
  @Nullable Head headAt(String table, long version);

  /** Returns the table that an id was first used for. */
  @For
  @Nullable String tableOf(UUID id);

  /** Returns the table that a name in a lake leads to, which need not exist. */
  @For
  String tableNamed(String name);

  /** Returns true if the name was given to a table at a chosen location, which outlives it. */
  @For
  boolean isExternal(String name);

  /** Returns the names of the tables that lie directly under a prefix, or are known there. */
  @For
  List<String> tableNames(String prefix);

  /** Gives the caller's table one name in place of another. Either may be empty. */
  @For(Role.PRODUCER)
  void moveName(String table, String from, String to);

  /** Returns a producer's grants for that table, and those for all tables. */
  @For
  List<Grant> grants(String producer, String table);

  @For
  List<KeyInfo> applicationKeys(String application);

  @For
  byte @Nullable [] keyPiece(String application, UUID key, KeyPart part, int index);

  /** Returns some of the retirements after the first so many, or none if there are no more. */
  @For
  List<Retirement> retirements(int skipped);

  @For(Role.PRODUCER)
  List<Generation> rootKeys();

  /** Does nothing if that generation exists. */
  @For(Role.PRODUCER)
  void addGeneration(int number);

  /** Acknowledges a signed commit. Returns false if another has its version. */
  @For(value = Role.PRODUCER, megabytes = 96)
  boolean advance(byte[] commit);

  @For(Role.PRODUCER)
  List<Grant> ownGrants();

  /**
   * Gives a grant, which replaces any to the same grantee for the same table and ends its
   * suspension.
   */
  @For(Role.PRODUCER)
  void grant(Grant grant);

  /** Ends the grant to the same grantee for the same table. */
  @For(Role.PRODUCER)
  void revoke(Grant grant);

  @For(Role.KEEPER)
  Secret storageKey(String producer, int generation);

  /**
   * Returns a table's keys, but only while the producer has a grant for the table to an application
   * that the caller works for.
   */
  @For(Role.CONSUMER)
  TableKeys tableKeys(String producer, UUID table, int generation);

  /**
   * Returns the deepest key of that ring that the authority has made for an application, and makes
   * it if there is none. Returns null if it is not ready in ten seconds, so that the caller asks
   * again.
   */
  @For(Role.CONSUMER)
  @Nullable KeyInfo issueKey(String application, int ringBits);

  /** Checks a query against the grants, charges its budgets and logs it, or logs its refusal. */
  @For(value = Role.CONSUMER, megabytes = 8)
  void release(Asked asked);

  /** Logs a query that the caller has refused. */
  @For(value = Role.CONSUMER, megabytes = 8)
  void refuse(Asked asked);

  /** Returns the epsilon that an application has ever spent on a producer's records in a table. */
  @For({Role.PRODUCER, Role.CONSUMER})
  BigDecimal spent(String application, String producer, String table);

  /**
   * Returns some of what was asked of the caller's records, from just before that position back.
   */
  @For(Role.PRODUCER)
  LogEntry.Page queries(String table, long before);

  /** Returns the secret of a key that the authority made, as it was encrypted for the caller. */
  @For(Role.APPLICATION)
  byte @Nullable [] issuedSecret(UUID key);

  @For(value = Role.APPLICATION, megabytes = 12)
  void addKeyPiece(UUID key, KeyPart part, int index, byte[] piece);

  /** Makes the key visible, after its pieces. */
  @For(Role.APPLICATION)
  void addKey(KeyInfo key);

  @For(Role.APPLICATION)
  void supersede(UUID key);

  /**
   * Reports a rejection, which ends the key and the caller's use of the tags. Those in a signed
   * {@link Claim} end for all applications if the caller has a live grant, which is then suspended.
   * A large report takes several calls with the same key.
   */
  @For(value = Role.APPLICATION, megabytes = 32)
  void retire(UUID key, Set<Tags> tags, List<byte[]> claims);
}
