#pragma once

#include <shared_mutex>

#include "engine/engine.h"
#include "openfhe.h"

namespace authcsher {

using Polynomial = lbcrypto::DCRTPoly;
using Pair = std::vector<Polynomial>;
using Primes = std::shared_ptr<Polynomial::Params>;

// A stock OpenFHE CKKS context at 128-bit security, and the same ring for the kernels.
class Context {
public:
    // Contexts are made once and kept, as OpenFHE keeps its own.
    static const Context& of(int ringBits, int limbs);

    // This is held around every call into OpenFHE, whose static tables are not thread-safe.
    class Lock {
    public:
        explicit Lock(const Context& context);

    private:
        std::shared_lock<std::shared_mutex> shared_;
        std::unique_lock<std::shared_mutex> exclusive_;
    };

    const lbcrypto::CryptoContext<Polynomial>& openFhe() const { return openFhe_; }
    const lbcrypto::CryptoParametersRNS& parameters() const;
    const Ring& ring() const { return ring_; }
    std::size_t limbs() const { return ring_.moduli().size(); }

    // Returns the first prime that switching keys have beyond the limbs.
    const WideLimb& specialLimb() const { return special_.limb; }

    const Primes& primes(std::size_t limbs) const;
    double scaleAt(std::size_t limbs) const;

    std::vector<Polynomial> toPolynomials(const RawPair& pair) const;
    RawPair toRaw(const std::vector<Polynomial>& pair) const;

    // Packs both polynomials at 50 bits a word. Unpacking checks every word against its prime.
    void pack(const std::vector<Polynomial>& pair, std::uint8_t* bytes) const;
    std::vector<Polynomial> unpack(const std::uint8_t* bytes, std::size_t limbs,
                                   Format format) const;

private:
    explicit Context(lbcrypto::CryptoContext<Polynomial> openFhe);

    lbcrypto::CryptoContext<Polynomial> openFhe_;
    Ring ring_;
    PrimeTables<WideLimb> special_;
    std::vector<Primes> prefixes_;
};

static_assert(sizeof(lbcrypto::NativeInteger) == sizeof(Word));

inline const Word* wordsOf(const lbcrypto::NativePoly& limb) {
    return reinterpret_cast<const Word*>(&limb[0]);
}

inline Word* wordsOf(lbcrypto::NativePoly& limb) { return reinterpret_cast<Word*>(&limb[0]); }

inline Word modulusOf(const lbcrypto::NativePoly& limb) { return limb.GetModulus().ConvertToInt(); }

}  // namespace authcsher
