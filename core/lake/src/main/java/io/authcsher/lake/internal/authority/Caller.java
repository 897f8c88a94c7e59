package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;

/** A party, by the role and name that it was enrolled with. */
public record Caller(Role role, String name) {
  static final Codec<Caller> CODEC =
      Codec.object(
          (caller, out) -> out.put("role", Role.CODEC, caller.role).put("name", TEXT, caller.name),
          in -> new Caller(in.get("role", Role.CODEC), in.get("name", TEXT)));

  public Caller {
    requireNonNull(role);
    Names.require(name);
  }

  @Override
  public String toString() {
    return role + " " + quote(name);
  }
}
