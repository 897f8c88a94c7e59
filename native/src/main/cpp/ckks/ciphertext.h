#pragma once

#include <complex>

#include "ckks/keys.h"

namespace authcsher {

// An immutable OpenFHE ciphertext of two polynomials.
struct Ciphertext {
    const Context& context;
    lbcrypto::Ciphertext<Polynomial> value;

    // Degree is 2 for a product that is not yet rescaled, and otherwise 1.
    static Ciphertext of(const Context& context, std::vector<Polynomial> pair, int degree,
                         double scale);
    static Ciphertext encrypt(const PublicKey& key, const std::vector<double>& slots);

    std::size_t limbs() const { return value->GetElements()[0].GetNumOfElements(); }
    int degree() const { return static_cast<int>(value->GetNoiseScaleDeg()); }
    double scale() const { return value->GetScalingFactor(); }

    Ciphertext add(const Ciphertext& other) const;
    Ciphertext multiply(const Ciphertext& other, const SwitchKey& key) const;
    Ciphertext multiply(std::int64_t factor) const;
    // These two take one number for all slots, or one for each. The ciphertext must have been
    // rescaled.
    Ciphertext addPlain(const std::vector<double>& numbers) const;
    Ciphertext multiplyPlain(const std::vector<double>& numbers) const;
    Ciphertext rotate(const SwitchKey& key) const;
    Ciphertext rescale() const;

    // Returns the first limbs, labelled so that OpenFHE never rescales them, since BGV has no
    // scale.
    Ciphertext unscaled(std::size_t count) const;
    Ciphertext divideByLastPrime() const;

    // Adds a fresh encryption of a polynomial, which is given as coefficients, limb after limb.
    Ciphertext addEncrypted(const PublicKey& key, Buffer<Word> coefficients,
                            const std::uint8_t* random) const;

    std::vector<double> decrypt(const SecretKey& key) const;
    // Returns the coefficients of c0 + c1 s, centred over the whole modulus and divided by the
    // scale.
    std::vector<double> phase(const SecretKey& key) const;
    std::vector<std::complex<double>> phaseSlots(const SecretKey& key) const;
    // Reduces the centred coefficients modulo a prime, and returns them as slots.
    Buffer<Word> integerSlots(const SecretKey& key, Word modulus) const;
};

}  // namespace authcsher
