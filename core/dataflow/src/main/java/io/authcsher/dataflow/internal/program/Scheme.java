package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.internal.common.codec.Codec;

/** Says which of the two homomorphic schemes a value is encrypted in. */
public enum Scheme {
  ADDITIVE,
  MULTIPLICATIVE;

  static final Codec<Scheme> CODEC =
      spelled(
          Scheme.class,
          scheme ->
              switch (scheme) {
                case ADDITIVE -> "ADDITIVE";
                case MULTIPLICATIVE -> "MULTIPLICATIVE";
              });
}
