// Builds CKKS bootstrapping from OpenFHE's levelled operations. OpenFHE's own EvalBootstrap is made
// for 59-bit scales, and needs dozens of rotation keys in static maps.
#pragma once

#include "bootstrap/bootstrap_key.h"

namespace authcsher {

// Returns the real parts of the slots, which must be in [-1, 1]. The result is rescaled, and 19
// levels below the top.
Ciphertext bootstrap(const Ciphertext& value, const BootstrapKey& key);

}  // namespace authcsher
