#pragma once

#include <map>
#include <mutex>

#include "engine/prime_tables.h"
#include "kernels/dispatch.h"

namespace authcsher {

// Each integer coefficient is high * 2^48 + low.
struct Plaintext {
    explicit Plaintext(std::size_t size) : high(size), low(size) {}

    // Takes residues of up to 62 bits, and keeps the integers nearest to zero.
    void setCentred(const Word* words, Word modulus, const Kernels& kernels = fastestKernels());

    Integers times(Word scalar) const {
        return {split ? high.data() : nullptr, low.data(), scalar};
    }

    Buffer<std::int64_t> high, low;
    // If this is false, high is stale and counts as zero.
    bool split = true;
};

// The polynomials modulo X^size + 1 and a chain of primes, with the tables that kernels need.
class Ring {
public:
    Ring(std::size_t size, std::vector<Word> moduli, std::vector<Word> roots);

    std::size_t size() const { return size_; }
    std::size_t slots() const { return size_ / 2; }
    const std::vector<Word>& moduli() const { return moduli_; }
    std::size_t packedLimbBytes() const { return size_ * kWordBits / 8; }

    const std::vector<Limb>& limbs(const Kernels& kernels) const;
    SlotTables<double> slotTables() const;
    ExtendedTables extendedTables() const;

    // Rounds from a 64-bit mantissa, for plaintexts whose error a keeper could amplify.
    void encodeExtended(const long double* slots, long double scale, Plaintext& out) const;

private:
    struct LimbTables {
        std::vector<Limb> limbs;
        std::vector<PrimeTables<Limb>> primes;
    };

    std::size_t size_;
    std::vector<Word> moduli_, roots_;
    Buffer<std::uint32_t> slotAt_;
    Buffer<double> cosines_, sines_, cosineTails_, sineTails_;
    Buffer<long double> extendedCosines_, extendedSines_;
    mutable std::mutex mutex_;
    mutable std::map<const Kernels*, LimbTables> limbTables_;
};

// Returns the table of the homomorphic encryption standard's discrete Gaussian, for sampleNoise.
const Word* noiseTail();

}  // namespace authcsher
