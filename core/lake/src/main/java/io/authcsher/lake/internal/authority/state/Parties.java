package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Store;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Enrolments, each with the history of its keys. */
public record Parties(Store store) {
  private static final int MAX_SIGNING_KEYS = 1000;

  public Optional<Party> find(Caller caller) {
    return ledger(caller).latest();
  }

  public List<Party> all(Role role) {
    return Ledger.under(store, "parties/" + role).stream()
        .flatMap(folder -> new Ledger<>(store, folder, Party.CODEC).latest().stream())
        .toList();
  }

  public Party require(Caller caller) {
    return find(caller).filter(party -> !party.expelled()).orElseThrow(() -> Party.unknown(caller));
  }

  /** An expelled party can be enrolled again, under a new key, and then has its data back. */
  void enrol(
      Caller caller, byte[] verifyingKey, List<String> applications, @Nullable String subject) {
    requireUnused(verifyingKey);
    applications.forEach(Names::require);
    if (caller.role() != Role.CONSUMER && (subject != null || !applications.isEmpty())) {
      throw new InvalidInputException(
          "Only a consumer has applications and a subject. Leave them out.");
    }
    if (subject != null
        && all(Role.CONSUMER).stream()
            .anyMatch(other -> !other.expelled() && subject.equals(other.subject()))) {
      throw new InvalidInputException(
          "Another consumer has the subject %s. Expel it first.".formatted(quote(subject)));
    }
    ledger(caller)
        .update(
            known -> {
              if (known.filter(party -> !party.expelled()).isPresent()) {
                throw new InvalidInputException(
                    "The %s is already enrolled. Choose another name, or expel it first."
                        .formatted(caller));
              }
              return new Party(
                  caller,
                  with(known.map(Party::verifyingKeys).orElse(List.of()), verifyingKey),
                  applications,
                  subject,
                  false);
            });
  }

  void expel(Caller caller) {
    ledger(caller)
        .update(
            known ->
                known
                    .map(
                        party ->
                            new Party(
                                caller,
                                party.verifyingKeys(),
                                party.applications(),
                                party.subject(),
                                true))
                    .orElseThrow(
                        () ->
                            new InvalidInputException(
                                "There is no %s. See 'authcsher keys list'.".formatted(caller))));
  }

  void replaceKey(Caller caller, byte[] verifyingKey) {
    if (Arrays.equals(require(caller).currentKeys().get(0), verifyingKey)) {
      return;
    }
    requireUnused(verifyingKey);
    ledger(caller)
        .update(
            known -> {
              Party party = known.orElseThrow();
              return new Party(
                  caller,
                  with(party.verifyingKeys(), verifyingKey),
                  party.applications(),
                  party.subject(),
                  party.expelled());
            });
  }

  /**
   * Refuses a key that any party has or once had. One key in two roles would join those roles, and
   * an old key may have been stolen.
   */
  private void requireUnused(byte[] verifyingKey) {
    if (!Signer.isVerifyingKey(verifyingKey)) {
      throw new InvalidInputException(
          "That is not a party's public key. Copy the line that 'authcsher init' printed.");
    }
    if (Arrays.stream(Role.values())
        .flatMap(role -> all(role).stream())
        .flatMap(party -> party.verifyingKeys().stream())
        .anyMatch(key -> Arrays.equals(key, verifyingKey))) {
      throw new InvalidInputException(
          "That key has been enrolled before. Each party needs a new one, from 'authcsher init'.");
    }
  }

  private static List<byte[]> with(List<byte[]> keys, byte[] added) {
    if (keys.size() >= MAX_SIGNING_KEYS) {
      throw new InvalidInputException(
          "A party can have 1000 signing keys in its life. Enrol it under a new name.");
    }
    return Stream.concat(keys.stream(), Stream.of(added)).toList();
  }

  private Ledger<Party> ledger(Caller caller) {
    return new Ledger<>(store, "parties/" + caller.role() + "/" + caller.name(), Party.CODEC);
  }
}
