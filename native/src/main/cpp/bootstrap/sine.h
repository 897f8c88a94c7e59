// A sine under encryption, which near whole turns stands in for reduction modulo one.
#pragma once

#include "bootstrap/bootstrap_key.h"

namespace authcsher {

// Raising adds a multiple of the first prime to each coefficient, with a deviation of 60.3 under
// a uniform ternary secret. One of 2^15 multiples passes this bound with a probability of 2^-40.
constexpr double kMaxTurns = 512;

// Returns 2 sqrt(-1) sin(2 pi kMaxTurns x) for real slots x in [-1, 1]. It uses 13 levels, and
// leaves the result unrescaled.
Ciphertext imaginarySine(const Ciphertext& x, const BootstrapKey& key);

}  // namespace authcsher
