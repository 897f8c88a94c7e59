// Scalar arithmetic on public numbers, for tables and constants.
#pragma once

#include "kernels/kernels.h"

namespace authcsher {

inline Word multiplyMod(Word a, Word b, Word modulus) {
    return static_cast<Word>(static_cast<__uint128_t>(a) * b % modulus);
}

inline Word powerMod(Word base, Word exponent, Word modulus) {
    Word result = 1;
    for (; exponent != 0; exponent >>= 1, base = multiplyMod(base, base, modulus)) {
        if (exponent & 1) result = multiplyMod(result, base, modulus);
    }
    return result;
}

inline Word inverseMod(Word x, Word prime) { return powerMod(x, prime - 2, prime); }

// Stands for the number unit * 2^shift / divisor.
struct Multiplier {
    Word unit;
    int shift;
    Word divisor = 1;

    Word modulo(Word prime) const {
        Word whole = multiplyMod(unit, powerMod(2, shift, prime), prime);
        return divisor == 1 ? whole : multiplyMod(whole, inverseMod(divisor, prime), prime);
    }
};

}  // namespace authcsher
