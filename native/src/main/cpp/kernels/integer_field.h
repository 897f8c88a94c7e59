// Montgomery arithmetic modulo a prime q < 2^50 on 52-bit products: two instructions with IFMA,
// and 128-bit multiplication in the portable set.
//
// A value is below 4q. A "settled" value is below 2q, and a factor is x * 2^52 fully reduced.
#pragma once

#include "kernels/lanes.h"

namespace authcsher {
namespace {

#if defined(__AVX512IFMA__)
INLINE Words addLowProduct(Words sum, Words a, Words b) {
    return Words(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}

INLINE Words addHighProduct(Words sum, Words a, Words b) {
    return Words(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}
#else
INLINE Words addLowProduct(Words sum, Words a, Words b) {
    return sum + (a * b & lowMask(kRadixBits));
}

// Like the instruction, it reads only the low 52 bits of a and b.
INLINE Words addHighProduct(Words sum, Words a, Words b) {
    a <<= 64 - kRadixBits;
    b &= lowMask(kRadixBits);
    for (std::size_t i = 0; i < kLanes; i++) {
        sum[i] += static_cast<Word>(static_cast<__uint128_t>(a[i]) * b[i] >> 64);
    }
    return sum;
}
#endif

class IntegerField {
public:
    using Value = Words;
    static constexpr std::size_t kWidth = kLanes;

    // A sum of up to eight double-width products.
    struct WeightedSum {
        Value high, low;
    };

    explicit IntegerField(const Limb& limb)
        : modulus_(broadcast(limb.modulus)),
          twiceModulus_(modulus_ + modulus_),
          modulusInverse_(broadcast(limb.modulusInverse)),
          radixSquared_(broadcast(limb.radixSquared)) {}

    template <std::size_t kPeriod>
    static INLINE Value twiddles(const Word* table, std::size_t node) {
        return repeat<kPeriod, Value>(table + node);
    }

    INLINE Value fromWords(Words x) const { return x; }
    INLINE Value fromSigned(Words x) const { return x + modulus_; }
    INLINE Words toWords(Value x) const { return subtractIfAtLeast(settle(x), modulus_); }
    INLINE Value settle(Value x) const { return subtractIfAtLeast(x, twiceModulus_); }

    INLINE Value toFactor(Value x) const { return narrow(multiply(x, radixSquared_)); }
    INLINE Value narrow(Value product) const { return subtractIfAtLeast(product, modulus_); }

    INLINE Value add(Value a, Value b) const { return settle(a + b); }

    INLINE Value multiply(Value x, Value factor) const {
        return highDifference(modulus_, x, factor);
    }

    INLINE void forwardButterfly(Value& x, Value& y, Value twiddle, bool) const {
        Value base = opaque(settle(x) + modulus_);
        Value product = opaque(highDifference(Words{}, y, twiddle));
        x = base + product;
        y = base - product;
    }

    INLINE void inverseButterfly(Value& x, Value& y, Value twiddle, bool) const {
        Value sum = add(x, y);
        y = multiply(x + twiceModulus_ - y, twiddle);
        x = sum;
    }

    INLINE Value toWeight(std::int32_t weight) const {
        return toFactor(fromSigned(broadcast(static_cast<Word>(std::int64_t{weight}))));
    }

    INLINE void accumulate(WeightedSum& sum, Words x, Value weight) const {
        sum.high = addHighProduct(sum.high, x, weight);
        sum.low = addLowProduct(sum.low, x, weight);
    }

    INLINE Value total(WeightedSum sum) const {
        return settle(divideByRadix(sum.high + (sum.low >> kRadixBits) + modulus_, sum.low));
    }

private:
    static_assert(kTileSize <= 8);

    // Returns the base plus the product, which is between -q and q. The factor's product with the
    // inverse is off the critical path, and the compiler can move it out of a loop that keeps the
    // factor.
    INLINE Words highDifference(Words base, Value x, Value factor) const {
        Words multiple = addLowProduct(Words{}, x, addLowProduct(Words{}, factor, modulusInverse_));
        return addHighProduct(base, x, factor) - addHighProduct(Words{}, multiple, modulus_);
    }

    INLINE Value divideByRadix(Words highPlusModulus, Words low) const {
        Words multiple = addLowProduct(Words{}, low, modulusInverse_);
        return highPlusModulus - addHighProduct(Words{}, multiple, modulus_);
    }

    Words modulus_, twiceModulus_, modulusInverse_, radixSquared_;
};

}  // namespace
}  // namespace authcsher
