// BFV in one prime, on polynomials in coefficient form. A pair (c0, c1) has the phase c0 + c1 * s.
#pragma once

#include "engine/ring.h"

namespace authcsher {

// The standard allows 54 bits in this ring at 128-bit security.
constexpr std::size_t kBfvRing = 2048;
constexpr Word kBfvModulus = 1125899906826241;
constexpr Word kBfvPlainModulus = 1 << 12;
constexpr int kRelinearizationDigits = 3, kRelinearizationBits = 17;

// Returns the ring of kBfvRing or kGateRing coefficients. Its first prime is kBfvModulus.
const Ring& smallRing(std::size_t size);

// Multiplies each polynomial in the array by the same one, whose coefficients are below 2^48.
void multiplyEach(const Kernels& kernels, const Buffer<std::int64_t>& factor,
                  Buffer<Word>& polynomials);

// The key has a pair for each digit.
Buffer<Word> multiplyPairs(const Kernels& kernels, const Buffer<Word>& first,
                           const Buffer<Word>& second, const Buffer<Word>& key);

}  // namespace authcsher
