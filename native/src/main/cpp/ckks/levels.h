// Computes sums, products and changes of level on the vector kernels. These functions take and give
// OpenFHE's ciphertexts and keys. OpenFHE's own versions spend nearly all their time in a scalar
// transform.
#pragma once

#include "ckks/keys.h"

namespace authcsher {

// Returns the pair's first limbs, times a factor that is rounded to an integer.
Pair scaled(const Context& context, const Pair& pair, std::size_t limbs, long double factor);

Pair sum(const Context& context, const Pair& left, const Pair& right);

// Divides by the last prime, rounding to the nearest integer.
Pair rescaled(const Context& context, const Pair& pair);

// Returns the relinearised product of two pairs of one level. The key must have a digit for each
// limb.
Pair product(const Pair& left, const Pair& right, const SwitchKey& key);

}  // namespace authcsher
