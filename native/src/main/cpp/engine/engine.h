// The interface between the two hot loops and an arithmetic back end.
#pragma once

#include <cmath>
#include <memory>

#include "engine/modular.h"
#include "engine/ring.h"

namespace authcsher {

// Each coefficient takes random bytes for a secret and for two noises.
constexpr std::size_t kRandomBytesPerCoefficient = 2 + 8 + 8;

// Two polynomials in evaluation form: every limb of the first, then every limb of the second.
struct RawPair {
    std::size_t limbs;
    Buffer<Word> words;
};

// Encrypts under one public key, and keeps running sums of wire ciphertexts: packed pairs in
// coefficient form. Sums 0 to 4 are the range sums, and the hashes follow. It is not thread-safe.
class Engine {
public:
    Engine(const Ring& ring, std::size_t limbs) : ring_(ring), limbs_(limbs) {}
    virtual ~Engine() = default;

    const Ring& ring() const { return ring_; }
    std::size_t limbs() const { return limbs_; }
    std::size_t wireBytes() const { return 2 * limbs_ * ring_.packedLimbBytes(); }

    // Returns the buffer in which encrypt leaves its ciphertext, and the other operations expect
    // theirs.
    virtual std::uint8_t* wire() = 0;

    virtual void encode(const double* slots, double scale, Plaintext& out) = 0;
    // Encodes to 64 bits or more, for plaintexts whose error a keeper could amplify.
    virtual void encodeExtended(const double* slots, int scaleBits, Plaintext& out) {
        std::vector<long double> extended(slots, slots + ring_.slots());
        ring_.encodeExtended(extended.data(), std::ldexp(1.0L, scaleBits), out);
    }
    virtual void encrypt(const Plaintext& message, Multiplier multiplier,
                         const std::uint8_t* random) = 0;

    // Adds the wire ciphertext times X^shift to each range sum, and times a weight to each hash.
    virtual void fold(const std::uint32_t* shifts, const std::int32_t* weights, int hashes) = 0;
    virtual void addMultiple(int sum, Multiplier multiplier) = 0;

    struct Product {
        int sum;
        const Plaintext* plaintext;
        Multiplier multiplier;
    };

    virtual void addProducts(const std::vector<Product>& products) = 0;

    struct Finish {
        // This multiplies what fold and addMultiple added.
        Multiplier linear;
        const Plaintext* message;
        Multiplier messageMultiplier;
        std::size_t rescales;
        const std::uint8_t* random;
    };

    // Adds a fresh encryption of the message, or of zero, and empties the sum.
    virtual RawPair finish(int sum, const Finish& finish) = 0;

protected:
    static constexpr int kMaxSums = kRangeSums + kMaxResiduals;

    const Ring& ring_;
    const std::size_t limbs_;
};

// The ring and the key must outlive the engine.
std::unique_ptr<Engine> fusedEngine(const Ring& ring, const Kernels& kernels,
                                    const RawPair& publicKey, std::size_t limbs);

}  // namespace authcsher
