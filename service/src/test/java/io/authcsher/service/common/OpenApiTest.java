package io.authcsher.service.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.Role;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;

class OpenApiTest {
  @Test
  void onlyBytesAreCalledBase64() {
    assertThat(OpenApi.schemaOf(byte[].class)).containsEntry("contentEncoding", "base64");
    assertThat(OpenApi.schemaOf(Integer.class)).isEqualTo(Map.of("type", "integer"));
    assertThatThrownBy(() -> OpenApi.schemaOf(Instant.class)).hasMessageContaining("Instant");
  }

  @Test
  void aGrantsSchemaHasTheFieldsThatAreSent() {
    Rule rule = new Rule(Rule.Kind.AGGREGATES, 10, null);
    Grant grant =
        new Grant("ann", new Caller(Role.APPLICATION, "bob"), "t", List.of("x"), 5L, rule);
    assertThat(OpenApi.schemaOf(Grant.class).get("properties"))
        .asInstanceOf(InstanceOfAssertFactories.MAP)
        .containsOnlyKeys(Grant.CODEC.write(grant).getAsJsonObject().keySet());
  }
}
