// The encoding's Fourier transform under encryption, in three stages of one level each.
// OpenFHE's key switching adds biased noise, far larger in a few slots than in the others, so
// results stay unrescaled: rotating a product leaves that noise far below its scale.
#pragma once

#include "bootstrap/bootstrap_key.h"

namespace authcsher {

// Rotating only to the left halves the keys, and leaves a result this far to the left.
constexpr std::size_t kTransformDrift = 1023;

// Afterwards slot i holds factor * (coefficient i + coefficient (slots + i) * sqrt(-1)), in
// bit-reversed order.
Ciphertext coefficientsToSlots(const Ciphertext& value, double factor, const BootstrapKey& key);

// Undoes coefficientsToSlots. It takes slots that have drifted once, and leaves them drifted twice.
// It halves the constant coefficient, which is the only one that conjugation does not move.
Ciphertext slotsToCoefficients(const Ciphertext& value, std::complex<double> factor,
                               const BootstrapKey& key);

}  // namespace authcsher
