// Draws wide uniform noise, so that the secret key cannot show how a ciphertext was computed.
#pragma once

#include <cstring>

#include "engine/engine.h"
#include "errors.h"
#include "kernels/dispatch.h"

namespace authcsher {

inline std::size_t floodDigits(int bits) { return (bits + kSplitBits - 1) / kSplitBits; }

// Each digit of each coefficient takes a whole word.
inline std::size_t floodRandomBytes(const Ring& ring, int bits) {
    require(bits >= 0 && static_cast<std::size_t>(bits) <= ring.moduli().size() * kWordBits,
            "a flood cannot be wider than the modulus");
    return floodDigits(bits) * ring.size() * sizeof(Word);
}

// Adds a uniform signed integer of that many bits to every coefficient of the first polynomial.
inline void addFlood(const Ring& ring, int bits, const std::uint8_t* random, RawPair& pair) {
    if (bits == 0) return;
    const Kernels& kernels = fastestKernels();
    const std::size_t size = ring.size(), digits = floodDigits(bits);
    const int topBits = bits - static_cast<int>(digits - 1) * kSplitBits;
    Buffer<Word> words(digits * size), flood(size);
    std::memcpy(words.data(), random, words.size() * sizeof(Word));
    for (std::size_t i = size; i < words.size(); i++) words[i] >>= 64 - kSplitBits;
    for (std::size_t index = 0; index < pair.limbs; index++) {
        const Limb& limb = ring.limbs(kernels)[index];
        for (std::size_t i = 0; i < size; i++) {
            std::int64_t top = static_cast<std::int64_t>(words[i]) >> (64 - topBits);
            flood[i] = top + ((top >> 63) & limb.modulus);
        }
        for (std::size_t digit = 1; digit < digits; digit++) {
            kernels.scaleAdd(limb, flood.data(), Word{1} << kSplitBits, &words[digit * size],
                             flood.data());
        }
        kernels.forward(limb, flood.data(), flood.data());
        Word* target = &pair.words[index * size];
        kernels.scaleAdd(limb, flood.data(), 1, target, target);
    }
}

}  // namespace authcsher
