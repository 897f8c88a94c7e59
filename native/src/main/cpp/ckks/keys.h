// Holds keys, and converts their words to bytes. OpenFHE's own serialization trusts its input, so
// it is not used.
#pragma once

#include "ckks/context.h"

namespace authcsher {

using Bytes = std::vector<std::uint8_t>;

// Writes whole little-endian words, limb after limb. Reading checks every word against its prime.
Bytes writePolynomials(const std::vector<Polynomial>& polynomials);
std::vector<Polynomial> readPolynomials(const Bytes& bytes, std::size_t count,
                                        const Primes& primes);

struct SecretKey {
    const Context& context;
    lbcrypto::PrivateKey<Polynomial> key;

    static SecretKey generate(const Context& context);
    static SecretKey read(const Context& context, const Bytes& bytes);
    Bytes write() const;
};

struct PublicKey {
    const Context& context;
    lbcrypto::PublicKey<Polynomial> key;
    RawPair raw;

    static PublicKey generate(const SecretKey& secret);
    static PublicKey read(const Context& context, const Bytes& bytes);
    Bytes write() const;
};

// Relinearises if steps is zero, and otherwise rotates left by that many slots.
struct SwitchKey {
    const Context& context;
    lbcrypto::EvalKey<Polynomial> key;
    int steps;

    static SwitchKey generate(const SecretKey& secret, int steps);
    static SwitchKey read(const Context& context, const Bytes& bytes, int steps);
    Bytes write() const;

    // A key is one polynomial for each digit, and then a second for each.
    static SwitchKey of(const Context& context, std::vector<Polynomial> all, int steps);
    static std::size_t polynomials(const Context& context);
    static std::size_t polynomialBytes(const Context& context);
};

}  // namespace authcsher
