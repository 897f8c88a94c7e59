// Computes powers modulo a large odd number, for the schemes that need no lattice.
#pragma once

#include <vector>

#include "engine/buffer.h"
#include "kernels/kernels.h"

namespace authcsher {

// A number that is not negative, most significant byte first.
struct BigEndian {
    const std::uint8_t* bytes;
    std::size_t size;

    // Returns up to 56 bits. Bits past the number's end are zero.
    Word bits(std::size_t first, int count) const;
};

class Modulus {
public:
    // A number is held in Montgomery form, and is below twice the modulus.
    using Number = Buffer<Word>;

    Modulus(const Kernels& kernels, BigEndian modulus);
    Modulus(const Modulus&) = delete;

    std::size_t bytes() const { return bytes_; }
    std::size_t words() const { return constants_.words; }

    // The number may exceed the modulus, but must have no more bytes than it.
    Number read(BigEndian number) const;
    // The result may equal the modulus, which stands for zero.
    std::vector<std::uint8_t> write(Number number) const;

    // The time of these three depends on the exponent's length in bytes, and on no value.
    Number power(const Number& base, BigEndian exponent) const;
    Number tableOf(Number base, std::size_t exponentBytes) const;
    Number powerFromTable(const Number& table, BigEndian exponent) const;

    // Returns the product of the powers, by Pippenger's method. Its time depends on the exponents.
    Number product(const std::vector<Number>& bases, const std::vector<BigEndian>& exponents) const;

private:
    Number digitsOf(BigEndian number) const;
    void multiply(Number& product, const Number& factor) const;
    void multiplyOrSet(Number& product, const Number& factor) const;
    void appendPowers(Number& table, const Number& base) const;
    void multiplyByEntry(Number& product, const Word* powers, Word entry, Number& work) const;

    const Kernels& kernels_;
    std::size_t bytes_;
    LargeModulus constants_;
    Number digits_, one_, radixSquared_;
};

}  // namespace authcsher
