package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.KeyPart;
import io.authcsher.lake.internal.authority.LogEntry;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Retirement;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The authority's logic, for a caller whose role has been checked. A party changes only what is its
 * own.
 */
record LocalAuthority(
    Caller caller,
    Parties enrolled,
    GrantStore granted,
    Suspensions suspensions,
    Heads heads,
    Aliases aliases,
    PublishedKeys published,
    Issuer issuer,
    Releases releases,
    Vault vault,
    InstantSource clock)
    implements Authority {
  @Override
  public @Nullable Party party(Caller party) {
    return enrolled.find(party).orElse(null);
  }

  @Override
  public List<Party> parties(Role role) {
    return enrolled.all(role);
  }

  @Override
  public void replaceSigningKey(byte[] verifyingKey) {
    enrolled.replaceKey(caller, verifyingKey);
  }

  @Override
  public @Nullable Head head(String table) {
    return heads.latest(table).orElse(null);
  }

  @Override
  public @Nullable Head headAt(String table, long version) {
    return heads.at(table, version).orElse(null);
  }

  @Override
  public @Nullable String tableOf(UUID id) {
    return heads.tableOf(id).orElse(null);
  }

  @Override
  public String tableNamed(String name) {
    return aliases.tableNamed(name);
  }

  @Override
  public boolean isExternal(String name) {
    return aliases.isExternal(name);
  }

  @Override
  public List<String> tableNames(String prefix) {
    return aliases.names(prefix);
  }

  @Override
  public void moveName(String table, String from, String to) {
    aliases.move(enrolled.require(caller).caller().name(), table, from, to);
  }

  @Override
  public List<Grant> grants(String producer, String table) {
    return suspensions.applyTo(granted.on(producer, table), producer, table).stream()
        .filter(
            grant -> enrolled.find(grant.grantee()).filter(party -> !party.expelled()).isPresent())
        .toList();
  }

  @Override
  public List<KeyInfo> applicationKeys(String application) {
    enrolled.require(new Caller(Role.APPLICATION, application));
    return published.of(application);
  }

  @Override
  public byte @Nullable [] keyPiece(String application, UUID key, KeyPart part, int index) {
    return published.piece(application, key, part, index).orElse(null);
  }

  @Override
  public List<Retirement> retirements(int skipped) {
    return published.retirements(skipped);
  }

  @Override
  public List<Generation> rootKeys() {
    enrolled.require(caller);
    return vault.all(caller.name());
  }

  @Override
  public void addGeneration(int number) {
    vault.add(caller.name(), number);
  }

  @Override
  public boolean advance(byte[] commit) {
    return heads.advance(enrolled.require(caller), commit, access());
  }

  @Override
  public List<Grant> ownGrants() {
    return suspensions.addTo(granted.of(caller.name()), caller.name());
  }

  @Override
  public void grant(Grant grant) {
    requireOwn(grant.producer());
    if (grant.grantee().role() != Role.APPLICATION && grant.grantee().role() != Role.PRODUCER) {
      throw new InvalidInputException("Only applications and producers get grants.");
    }
    if (enrolled.find(grant.grantee()).isEmpty()) {
      throw new InvalidInputException(
          "There is no %s. Check the name, or have it enrolled first.".formatted(grant.grantee()));
    }
    granted.put(grant);
    suspensions.lift(grant);
  }

  @Override
  public void revoke(Grant grant) {
    requireOwn(grant.producer());
    granted.remove(grant);
  }

  @Override
  public Secret storageKey(String producer, int generation) {
    enrolled.require(caller);
    return vault.get(producer, generation).storage();
  }

  @Override
  public TableKeys tableKeys(String producer, UUID table, int generation) {
    String name =
        heads
            .tableOf(table)
            .orElseThrow(
                () ->
                    new DeniedException(
                        "The key authority knows no table with that id. Read the table again."));
    access().requireAny(enrolled.require(caller), producer, name);
    return vault.get(producer, generation).forTable(table);
  }

  @Override
  public @Nullable KeyInfo issueKey(String application, int ringBits) {
    Caller grantee = requireWorksFor(application);
    enrolled.require(grantee);
    if (enrolled.all(Role.PRODUCER).stream()
        .map(producer -> producer.caller().name())
        .flatMap(producer -> suspensions.addTo(granted.of(producer), producer).stream())
        .noneMatch(
            grant ->
                grant.grantee().equals(grantee)
                    && grant.isLive(clock.instant())
                    && grant.isRuled())) {
      throw new DeniedException(
          "The %s has no current grant with a rule, so the key authority makes it no key. Ask the producer to run 'authcsher grant'."
              .formatted(grantee));
    }
    return issuer.issue(application, ringBits).orElse(null);
  }

  @Override
  public void release(Asked asked) {
    enrolled.require(requireWorksFor(asked.application()));
    releases.release(caller.name(), asked, access());
  }

  @Override
  public void refuse(Asked asked) {
    enrolled.require(requireWorksFor(asked.application()));
    releases.refuse(caller.name(), asked);
  }

  @Override
  public BigDecimal spent(String application, String producer, String table) {
    if (caller.role() == Role.PRODUCER) {
      requireOwn(producer);
    } else {
      requireWorksFor(application);
    }
    return releases.budgets().spentBy(application).on(producer, table);
  }

  @Override
  public LogEntry.Page queries(String table, long before) {
    enrolled.require(caller);
    return releases.log().page(caller.name(), table, before);
  }

  @Override
  public byte @Nullable [] issuedSecret(UUID key) {
    enrolled.require(caller);
    return issuer.wrappedSecret(caller.name(), key).orElse(null);
  }

  @Override
  public void addKeyPiece(UUID key, KeyPart part, int index, byte[] piece) {
    published.addPiece(caller.name(), key, part, index, piece);
  }

  @Override
  public void addKey(KeyInfo key) {
    requireOwn(key.application());
    published.add(key);
  }

  @Override
  public void supersede(UUID key) {
    published.supersede(caller.name(), key);
  }

  @Override
  public void retire(UUID key, Set<Tags> tags, List<byte[]> claims) {
    published.retire(
        caller.name(),
        key,
        tags,
        clock.instant(),
        ended ->
            new Reports(enrolled, granted, suspensions, heads, clock)
                .prove(caller.name(), key, claims, ended));
  }

  private Access access() {
    return new Access(Duration.ZERO, clock, this::grants);
  }

  private Caller requireWorksFor(String application) {
    if (!enrolled.require(caller).worksFor(application)) {
      throw new DeniedException(
          "The %s is not enrolled to work for application %s. Read for another, or have it enrolled again."
              .formatted(caller, quote(application)));
    }
    return new Caller(Role.APPLICATION, application);
  }

  private void requireOwn(String name) {
    if (!name.equals(caller.name())) {
      throw new DeniedException(
          "The %s cannot act for %s. Use that party's home.".formatted(caller, quote(name)));
    }
  }
}
