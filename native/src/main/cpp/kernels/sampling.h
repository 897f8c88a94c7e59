// Secrets and noise from the caller's random bytes. No branch and no address depends on those
// bytes, and every instruction set draws the same samples from them.
#pragma once

#include "kernels/lanes.h"

namespace authcsher {
namespace {

// Each sample takes two random bytes. Four samples are the base-3 digits of one 60-bit fraction,
// and are within 2^-53 of uniform.
inline void sampleTernary(std::size_t size, const std::uint8_t* random, std::int64_t* out) {
    constexpr int kDigits = 4, kFractionBits = 60;
    std::size_t vectors = size / kDigits / kLanes;
    for (std::size_t i = 0; i < vectors; i++) {
        Words fraction = load<Words>(random, i);
        UNROLL for (int digit = 0; digit < kDigits; digit++) {
            fraction = (fraction & lowMask(kFractionBits)) * 3;
            store(out, digit * vectors + i, (fraction >> kFractionBits) - 1);
        }
    }
}

// Returns how many entries of a falling table are above x.
INLINE Words countAbove(const Word* tail, Words x) {
    Words count{};
#if defined(__AVX512F__)
    // This binary search uses shuffles, so its table stays in registers and no address depends on
    // x.
    static_assert(kNoiseTailSize == 4 * kLanes);
    Words even[2] = {load<Words>(tail, 0), load<Words>(tail, 2)};
    Words odd[2] = {load<Words>(tail, 1), load<Words>(tail, 3)};
    deinterleave(even[0], odd[0]);
    deinterleave(even[1], odd[1]);
    UNROLL for (Word step = kLanes; step >= 1; step /= 2) {
        count = x < __builtin_shuffle(odd[0], odd[1], count + (step - 1)) ? count + step : count;
    }
    return x < __builtin_shuffle(even[0], even[1], count) ? count + count + 1 : count + count;
#else
    UNROLL for (int k = 0; k < kNoiseTailSize; k++) count += (x - tail[k]) >> 63;
    return count;
#endif
}

// Each sample takes eight random bytes. tail[k] is 2^63 times the chance that the magnitude exceeds
// k, and the last is zero.
inline void sampleNoise(std::size_t size, const Word* __restrict tail, const std::uint8_t* random,
                        std::int64_t* out) {
    for (std::size_t i = 0; i < size / kLanes; i++) {
        Words bits = load<Words>(random, i);
        Words negate = -(bits & 1);
        store(out, i, (countAbove(tail, bits >> 1) ^ negate) - negate);
    }
}

}  // namespace
}  // namespace authcsher
