// Shoup's arithmetic modulo a prime q < 2^60, on whole 64-bit words.
//
// A value is below 8q, and a "settled" value is below 4q.
#pragma once

#include "kernels/transform.h"

namespace authcsher {
namespace {

#if defined(__AVX2__)
INLINE Words multiplyLowHalves(Words a, Words b) {
#if defined(__AVX512F__)
    return Words(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
#else
    return Words(_mm256_mul_epu32(__m256i(a), __m256i(b)));
#endif
}

// The result lacks the carries from below, so it may be two too small.
INLINE Words highProduct(Words a, Words b) {
    return multiplyLowHalves(a >> 32, b >> 32) + (multiplyLowHalves(a >> 32, b) >> 32) +
           (multiplyLowHalves(a, b >> 32) >> 32);
}
#else
INLINE Words highProduct(Words a, Words b) {
    return Words{static_cast<Word>(static_cast<__uint128_t>(a[0]) * b[0] >> 64)};
}
#endif

class WideField {
public:
    using Value = Words;
    static constexpr std::size_t kWidth = kLanes;

    struct Factor {
        Words number, quotient;
    };

    struct Table {
        Table(const Word* twiddles, std::size_t size)
            : numbers(twiddles), quotients(twiddles + size + kTablePadding) {}

        const Word *numbers, *quotients;
    };

    explicit WideField(Word modulus) : modulus_(broadcast(modulus)), bound_(4 * modulus_) {}

    template <std::size_t kPeriod>
    static INLINE Factor twiddles(const Table& table, std::size_t node) {
        return {repeat<kPeriod, Words>(table.numbers + node),
                repeat<kPeriod, Words>(table.quotients + node)};
    }

    INLINE Factor toFactor(Word number) const {
        auto quotient = (static_cast<__uint128_t>(number) << 64) / modulus_[0];
        return {broadcast(number), broadcast(static_cast<Word>(quotient))};
    }

    INLINE Value settle(Value x) const { return subtractIfAtLeast(x, bound_); }

    INLINE Words toWords(Value x) const {
        return subtractIfAtLeast(subtractIfAtLeast(settle(x), 2 * modulus_), modulus_);
    }

    // The result is settled.
    INLINE Value multiply(Value x, Factor factor) const {
        return x * factor.number - highProduct(x, factor.quotient) * modulus_;
    }

    INLINE void forwardButterfly(Value& x, Value& y, Factor twiddle, bool) const {
        Value base = settle(x), product = multiply(y, twiddle);
        x = base + product;
        y = base + bound_ - product;
    }

    INLINE void inverseButterfly(Value& x, Value& y, Factor twiddle, bool) const {
        Value sum = settle(x + y);
        y = multiply(x + bound_ - y, twiddle);
        x = sum;
    }

private:
    Words modulus_, bound_;
};

inline void forwardWide(const WideLimb& limb, const Word* in, Word* out) {
    const WideField field(limb.modulus);
    Transform<WideField, WideField::Table>(field, {limb.forwardTwiddles, limb.size}, limb.size, out)
        .forward([=](std::size_t i) INLINE_LAMBDA { return load<Words>(in, i); },
                 [=](std::size_t i, Words x) INLINE_LAMBDA { store(out, i, field.toWords(x)); });
}

inline void inverseWide(const WideLimb& limb, const Word* in, Word* out) {
    const WideField field(limb.modulus);
    WideField::Factor sizeInverse = field.toFactor(limb.sizeInverse);
    Transform<WideField, WideField::Table>(field, {limb.inverseTwiddles, limb.size}, limb.size, out)
        .inverse([=](std::size_t i) INLINE_LAMBDA { return load<Words>(in, i); },
                 [=](std::size_t i, Words x) INLINE_LAMBDA {
                     store(out, i, field.toWords(field.multiply(x, sizeInverse)));
                 });
}

}  // namespace
}  // namespace authcsher
