package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.KeyPart;
import io.authcsher.lake.internal.authority.Operation;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.state.Protection;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Every operation of the key authority: its request, its reply, and the records that it reads. */
class AuthorityFuzzTest {
  private static final String RULED = "ruled";
  private static final Rule RULE = Rule.privately(BigDecimal.ONE, "id");
  private static final MemoryStore STATE = stateWithOneOfEachRecord();

  @FuzzTarget
  void request(byte[] input) {
    check(
        input,
        damage -> {
          Operation operation = damage.pick(Operation.ALL);
          String request = damage.json(operation.writeRequest(argumentsOf(operation)));
          Parties parties = parties();
          call(parties, operation, operation.readRequest(request)).ifPresent(operation::readReply);
        });
  }

  @FuzzTarget
  void reply(byte[] input) {
    check(
        input,
        damage -> {
          Operation operation = damage.pick(Operation.ALL);
          Object reply =
              call(parties(), operation, argumentsOf(operation))
                  .map(json -> operation.readReply(damage.json(json)))
                  .orElse(null);
          if (reply instanceof Party party) {
            assertThat(party.currentKeys()).hasSizeLessThan(2);
            assertThat(party.applications()).doesNotContainNull();
          } else if (reply instanceof TableKeys keys) {
            assertThat(keys.oneSided().mac()).isNotNull();
          }
        });
  }

  @FuzzTarget
  void storedRecord(byte[] input) {
    check(
        input,
        damage -> {
          Parties parties = parties();
          parties
              .store
              .objects()
              .compute(
                  damage.pick(List.copyOf(STATE.objects().keySet())),
                  (name, record) -> damage.messageWithChecksum(record));
          callAll(parties);
        });
  }

  @FuzzTarget
  void ruledGrant(byte[] input) {
    check(
        input,
        // The authority replaces whatever a codec throws with a message of its own.
        List.of(RuntimeException.class),
        damage -> {
          Grant valid =
              new Grant(
                  Parties.NAME,
                  Parties.GRANT.grantee(),
                  Samples.TABLE.text(),
                  List.of("amount"),
                  Long.MAX_VALUE,
                  RULE);
          String json = damage.json(Grant.CODEC.toText(valid));
          Grant grant = Grant.CODEC.fromText(json);
          assertThatNoException()
              .isThrownBy(
                  () ->
                      assertThat(Grant.CODEC.fromText(Grant.CODEC.toText(grant))).isEqualTo(grant));
          // No damage to a rule may leave a live grant without one.
          if (!grant.isRuled()
              && json.contains("\"expiresMillis\":1,")
              && !json.contains("\"rule\"")) {
            assertThat(grant.isLive(Instant.now())).isFalse();
          }
        });
  }

  @FuzzTarget
  void claim(byte[] input) {
    check(
        input,
        damage -> {
          byte[] claim =
              Signed.sign(
                  Parties.signer(Role.CONSUMER), damage.message(Signed.unchecked(Samples.claim())));
          SignedLog log = new SignedLog();
          log.commit(Samples.firstCommit());
          Authority application = log.parties.as(Role.APPLICATION);
          application.retire(Parties.KEY, Samples.TAGS, List.of(claim));
          assertThat(application.applicationKeys(Parties.NAME))
              .allMatch(key -> key.status() == KeyInfo.Status.RETIRED);
        });
  }

  static void callAll(Parties parties) {
    for (Operation operation : Operation.ALL) {
      call(parties, operation, argumentsOf(operation));
    }
  }

  /** Returns the reply's body, which an operation without a result does not have. */
  private static Optional<String> call(Parties parties, Operation operation, Object[] arguments) {
    Object result = operation.invoke(parties.as(operation.roles().get(0)), arguments);
    return Optional.ofNullable(result).map(operation::writeReply);
  }

  static Parties parties() {
    Parties parties = new Parties();
    parties.store.objects().putAll(STATE.objects());
    return parties;
  }

  private static MemoryStore stateWithOneOfEachRecord() {
    SignedLog log = new SignedLog();
    log.commit(Samples.firstCommit());
    log.parties.as(Role.APPLICATION).retire(Parties.KEY, Samples.TAGS, List.of(Samples.claim()));
    log.parties
        .as(Role.PRODUCER)
        .grant(new Grant(Parties.NAME, Parties.GRANT.grantee(), null, null, null));
    addRuledApplication(log.parties);
    log.parties.as(Role.PRODUCER).moveName(Samples.TABLE.text(), "", "renamed");
    // Pieces of keys are not records. Every instance of Parties has them anyway.
    log.parties.store.objects().keySet().removeIf(name -> name.contains("-keys/"));
    assertThat(log.parties.store.objects().keySet())
        .extracting(name -> name.substring(0, name.indexOf('/')))
        .contains("aliases", "budgets", "charges", "queries", "refusals", "suspensions");
    return log.parties.store;
  }

  /** Its own key is retired, so that no damaged request has another key made. */
  private static void addRuledApplication(Parties parties) {
    State state = new State(parties.store, new Protection.None(), Clock.SYSTEM);
    Caller ruled = new Caller(Role.APPLICATION, RULED);
    state.enrol(ruled, new Signer(RULED, Parties.secret(RULED)).verifyingKey(), List.of(), null);
    Authority application = state.as(ruled);
    application.addKeyPiece(Parties.KEY, KeyPart.PUBLIC, 0, new byte[1]);
    application.addKey(
        new KeyInfo(
            RULED,
            Parties.KEY,
            14,
            5,
            false,
            Parties.KEY_INFO.wrappingKey(),
            KeyInfo.Status.IN_USE));
    parties
        .as(Role.PRODUCER)
        .grant(new Grant(Parties.NAME, ruled, Samples.TABLE.text(), null, null, RULE));
    Authority consumer = parties.as(Role.CONSUMER);
    parties.registry(Role.CONSUMER).applications().issue(RULED, 14);
    consumer.release(asked(Samples.TABLE_ID));
    consumer.refuse(asked(Samples.TABLE_ID));
    application.retire(Parties.KEY, Set.of(), List.of());
  }

  private static Asked asked(UUID charge) {
    return new Asked(
        charge,
        charge,
        RULED,
        "SELECT sum(amount) FROM t",
        "A sum.",
        new BigDecimal("0.1"),
        List.of(new Asked.Use(Samples.TABLE.text(), Parties.NAME, RULE, List.of("amount"))));
  }

  /** Chooses the arguments by the parameters' types, since instrumentation drops their names. */
  private static Object[] argumentsOf(Operation operation) {
    return Arrays.stream(operation.method().getParameters())
        .map(AuthorityFuzzTest::argument)
        .toArray();
  }

  private static Object argument(Parameter parameter) {
    Executable method = parameter.getDeclaringExecutable();
    String name = method.getName();
    boolean isTable =
        name.startsWith("head")
            || name.equals("moveName")
            || name.equals("queries")
            || (name.equals("grants") && parameter.equals(method.getParameters()[1]));
    return switch (parameter.getType().getSimpleName()) {
      case "int", "long" -> name.equals("issueKey") ? 14 : name.equals("queries") ? 2 : 0;
      case "String" ->
          isTable ? Samples.TABLE.text() : name.equals("issueKey") ? RULED : Parties.NAME;
      case "Asked" -> asked(Parties.KEY);
      case "UUID" -> name.startsWith("table") ? Samples.TABLE_ID : Parties.KEY;
      case "Role" -> Role.PRODUCER;
      case "Caller" -> new Caller(Role.PRODUCER, Parties.NAME);
      case "KeyPart" -> KeyPart.PUBLIC;
      case "KeyInfo" -> Parties.KEY_INFO;
      case "Grant" -> Parties.GRANT;
      case "Set" -> Samples.TAGS;
      case "List" -> List.of(Samples.claim());
      case "byte[]" ->
          switch (name) {
            case "advance" -> Signed.sign(Parties.signer(Role.PRODUCER), Samples.firstCommit());
            case "replaceSigningKey" ->
                new Signer(Parties.NAME, Parties.secret("next")).verifyingKey();
            default -> new byte[1];
          };
      default -> throw new AssertionError("Give a sample for " + parameter);
    };
  }
}
