// Conversions between residues and signed integers. No branch depends on them.
#pragma once

#include "kernels/lanes.h"

namespace authcsher {
namespace {

inline bool toResidues(std::size_t size, Word modulus, const std::int64_t* integers, Word* words) {
    Words excess{};
    for (std::size_t i = 0; i < size / kLanes; i++) {
        Words integer = load<Words>(integers, i);
        excess |= (modulus - 1 - integer) | (modulus - 1 + integer);
        store(words, i, integer + (signMask(integer) & modulus));
    }
    Word any = 0;
    for (std::size_t lane = 0; lane < kLanes; lane++) any |= excess[lane];
    return any >> 63 == 0;
}

inline void centre(std::size_t size, Word modulus, const Word* words, std::int64_t* high,
                   std::int64_t* low) {
    // The bias keeps the shift unsigned, since AVX2 has no signed one.
    constexpr Word kBias = Word{1} << 62, kHalf = Word{1} << (kSplitBits - 1);
    for (std::size_t i = 0; i < size / kLanes; i++) {
        Words word = load<Words>(words, i);
        Words centred = word - (signMask(modulus / 2 - word) & modulus);
        if (high) {
            Words upper = ((centred + kBias + kHalf) >> kSplitBits) - (kBias >> kSplitBits);
            store(high, i, upper);
            centred -= upper << kSplitBits;
        }
        store(low, i, centred);
    }
}

}  // namespace
}  // namespace authcsher
