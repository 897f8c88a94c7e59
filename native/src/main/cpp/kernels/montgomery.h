// Products of large numbers in Montgomery form. No branch and no address depends on a digit.
#pragma once

#include "kernels/integer_field.h"

namespace authcsher {
namespace {

#if defined(__AVX512IFMA__)
// Multiplies a row at a time, with the whole sum in registers and its carries left for the end.
template <std::size_t kVectors>
void multiplyWide(const LargeModulus& modulus, const Word* a, const Word* b, Word* out) {
    const Word* digits = modulus.digits;
    const Words inverse = broadcast(modulus.negatedInverse);
    Words sum[kVectors + 1] = {};
    for (std::size_t row = 0, end = modulus.count; row < end; row++) {
        Words digit = broadcast(b[row]);
        UNROLL for (std::size_t k = 0; k < kVectors; k++) {
            sum[k] = addLowProduct(sum[k], load<Words>(a, k), digit);
        }
        Words multiple = addLowProduct(Words{}, __builtin_shuffle(sum[0], Words{}), inverse);
        UNROLL for (std::size_t k = 0; k < kVectors; k++) {
            sum[k] = addLowProduct(sum[k], load<Words>(digits, k), multiple);
        }
        Words carry = sum[0] >> kRadixBits & Words{~Word{0}};
        UNROLL for (std::size_t k = 0; k < kVectors; k++) {
            Words high = addHighProduct(k == 0 ? carry : Words{}, load<Words>(a, k), digit);
            sum[k] = pick(sum[k], sum[k + 1], [](Word i) { return i + 1; }) +
                     addHighProduct(high, load<Words>(digits, k), multiple);
        }
    }
    UNROLL for (std::size_t k = 0; k < kVectors; k++) store(out, k, sum[k]);
    Word carry = 0;
    for (std::size_t i = 0; i < kVectors * kLanes; i++) {
        carry += out[i];
        out[i] = carry & lowMask(kRadixBits);
        carry >>= kRadixBits;
    }
}

template <std::size_t kVectors = kMaxDigits / kLanes>
void multiplyLarge(const LargeModulus& modulus, const Word* a, const Word* b, Word* out) {
    if constexpr (kVectors > 1) {
        if (modulus.words < kVectors * kLanes)
            return multiplyLarge<kVectors - 1>(modulus, a, b, out);
    }
    multiplyWide<kVectors>(modulus, a, b, out);
}
#else
// Multiplies a column at a time. Each digit of the result is written after its last use as an
// operand.
inline void multiplyLarge(const LargeModulus& modulus, const Word* a, const Word* b, Word* out) {
    const std::size_t count = modulus.count;
    Word multiples[kMaxDigits];
    __uint128_t sum = 0;
    for (std::size_t column = 0; column < 2 * count; column++, sum >>= kRadixBits) {
        __uint128_t reducing = 0;
        for (std::size_t i = column < count ? 0 : column - count + 1; i < column && i < count;
             i++) {
            sum += static_cast<__uint128_t>(a[i]) * b[column - i];
            reducing += static_cast<__uint128_t>(multiples[i]) * modulus.digits[column - i];
        }
        sum += reducing;
        if (column < count) {
            sum += static_cast<__uint128_t>(a[column]) * b[0];
            multiples[column] =
                static_cast<Word>(sum) * modulus.negatedInverse & lowMask(kRadixBits);
            sum += static_cast<__uint128_t>(multiples[column]) * modulus.digits[0];
        } else {
            out[column - count] = static_cast<Word>(sum) & lowMask(kRadixBits);
        }
    }
}
#endif

// Reads every entry, so that no address shows which one is wanted.
inline void selectLarge(std::size_t words, const Word* table, Word entries, Word wanted,
                        Word* out) {
    for (std::size_t i = 0; i < words / kLanes; i++) {
        Words found{};
        for (Word entry = 0; entry < entries; entry++) {
            found |=
                load<Words>(table + entry * words, i) & signMask(broadcast(entry ^ wanted) - 1);
        }
        store(out, i, found);
    }
}

}  // namespace
}  // namespace authcsher
