// The vector kernels, as a table of functions over one limb of one polynomial.
//
// Each instruction set compiles kernel_set.cpp again with its own flags. This header therefore
// holds plain data only: an inline function here could be linked from a set that the CPU lacks.
#pragma once

#include <cstddef>
#include <cstdint>

namespace authcsher {

using Word = std::uint64_t;

constexpr int kWordBits = 50;   // every ciphertext prime is below 2^50
constexpr int kRadixBits = 52;  // the Montgomery radix, which is the width of an IFMA product
constexpr int kSplitBits = 48;
constexpr int kWideBits = 58;  // every plaintext prime is below 2^58
constexpr int kTileSize = 8;
constexpr int kRangeSums = 5;
constexpr int kMaxResiduals = 8;
constexpr int kMaxWeightBits = 24;
constexpr std::size_t kTileOverhang = 64;
constexpr std::size_t kTablePadding = 8;  // a vector load may start at the last entry
constexpr int kNoiseTailSize = 32;
constexpr std::size_t kMaxDigits = 128, kDigitPadding = 8;

// BinFHE's LPF_STD128, whose gadget drops the lowest of four digits of each half of a pair.
constexpr std::size_t kGateRing = 1024, kGadgetRows = 6;
constexpr std::int32_t kGateModulus = 134215681;
constexpr double kGadgetBase = 128;

// One prime of the modulus. Unless a kernel says otherwise, its words are in [0, modulus).
struct Limb {
    std::size_t size;
    Word modulus;
    Word sizeInverse;
    // This is the inverse modulo the radix.
    Word modulusInverse;
    Word radixSquared;
    // Every array of "factors", such as this one, is made by toFactors.
    const Word* forwardTwiddles;
    const Word* inverseTwiddles;
};

// A prime of up to 60 bits, which is too large for a Limb. Each of its tables of twiddles is
// followed by their quotients, which are 2^64 times the twiddle over the modulus.
struct WideLimb {
    std::size_t size;
    Word modulus;
    Word sizeInverse;
    const Word* forwardTwiddles;
    const Word* inverseTwiddles;
};

// The integers (high * radix + low) * scalar. A null high is zero. Both parts are at most a
// thousandth above 2^48 in size.
struct Integers {
    const std::int64_t* high;
    const std::int64_t* low;
    Word scalar;
    Word radix = Word{1} << kSplitBits;
};

template <class Real>
struct SlotTables {
    std::size_t slots;
    const std::uint32_t* slotAt;  // the slot that each leaf of the transform evaluates
    const Real* cosines;
    const Real* sines;
};

struct ExtendedTables {
    SlotTables<double> heads, tails;
};

// The same limb of both polynomials of a pair, and of the sums that their multiples are added to.
struct PairProduct {
    const Word* halves[2];
    Word* sums[2];
};

// The same limb of two pairs, and of the three sums that their product is added to.
struct Tensor {
    const Word* left[2];
    const Word* right[2];
    Word* sums[3];
};

// Half of a ciphertext: key * secret + noise, plus whichever other terms are not null. The secret
// and the products are divided by the size already, so that the inverse transform need not be.
struct Encryption {
    const Word* key;            // evaluation form
    const Word* secretFactors;  // evaluation form
    const std::int64_t* noise;
    const Word* products;  // evaluation form
    const Word* plain;     // coefficient form
    Word plainScalar;
    const Integers* message;
};

// The same limb of up to kTileSize ciphertexts, so that each accumulator is fetched once for all.
struct Tile {
    int count;
    int residuals;
    Word* inputs[kTileSize];  // each has kTileOverhang spare words at its end
    std::uint32_t shifts[kTileSize][kRangeSums];
    std::int32_t weights[kTileSize][kMaxResiduals];
    Word* rangeSums[kRangeSums];  // signed and unreduced
    Word* hashes[kMaxResiduals];
};

// An odd number of thousands of bits. It and its residues have kRadixBits in each word.
struct LargeModulus {
    // This counts the digits.
    std::size_t count;
    // This adds the zeros that fill the digits up to a multiple of kDigitPadding.
    std::size_t words;
    Word negatedInverse;
    const Word* digits;
};

struct Kernels {
    void (*toFactors)(const Limb&, const Word* words, Word* factors);
    void (*forward)(const Limb&, const Word* in, Word* out);
    void (*inverse)(const Limb&, const Word* in, Word* out);
    void (*forwardWide)(const WideLimb&, const Word* in, Word* out);
    void (*inverseWide)(const WideLimb&, const Word* in, Word* out);
    void (*forwardScaled)(const Limb&, const Word* in, Word scalar, Word* out);
    void (*forwardToFactors)(const Limb&, const Integers&, Word* factors);
    // Work is as large as a limb, here and below.
    void (*addPairProduct)(const Limb&, const Integers&, const PairProduct&, Word* work);
    // out = in * scalar - forward(integers), where the scalar is the integers' own.
    void (*subtractAndScale)(const Limb&, const Word* in, const Integers&, Word* work, Word* out);
    void (*addProduct)(const Limb&, const Word* a, const Word* b, Word* sum);
    void (*addTensor)(const Limb&, const Tensor&, Word scalar);
    // A null addend is zero.
    void (*scaleAdd)(const Limb&, const Word* in, Word scalar, const Word* addend, Word* out);
    void (*encrypt)(const Limb&, const Encryption&, Word* coefficients);
    void (*foldTile)(const Limb&, const Tile&);
    void (*reduceSigned)(const Limb&, Word* words);
    // Divides by another limb's prime, rounding to the nearest integer.
    void (*rescale)(const Limb&, const Word* dropped, Word droppedModulus, Word droppedInverse,
                    Word* words);
    // Returns false unless every integer is smaller in size than the modulus.
    bool (*toResidues)(std::size_t size, Word modulus, const std::int64_t* integers, Word* words);
    // Gives the integers nearest to zero. They are split at 2^48 unless high is null.
    void (*centre)(std::size_t size, Word modulus, const Word* words, std::int64_t* high,
                   std::int64_t* low);
    // Work holds two doubles a slot, and high and low two integers a slot.
    void (*encode)(const SlotTables<double>&, const double* slots, double scale, void* work,
                   std::int64_t* high, std::int64_t* low);
    // Does the same to over 64 bits, for a scale that is a power of two, with four doubles of work
    // a slot. It is null without FMA.
    void (*encodeExtended)(const ExtendedTables&, const double* slots, double scale, void* work,
                           std::int64_t* high, std::int64_t* low);
    void (*sampleTernary)(std::size_t size, const std::uint8_t* random, std::int64_t* out);
    void (*sampleNoise)(std::size_t size, const Word* tail, const std::uint8_t* random,
                        std::int64_t* out);
    void (*pack)(std::size_t size, const Word* words, std::uint8_t* bytes);
    // Returns false if any word is not below the modulus.
    bool (*unpack)(std::size_t size, Word modulus, const std::uint8_t* bytes, Word* words);
    // Computes Montgomery's product. Out may be either operand.
    void (*multiplyLarge)(const LargeModulus&, const Word* a, const Word* b, Word* out);
    void (*selectLarge)(std::size_t words, const Word* table, Word entries, Word wanted, Word* out);
    // Takes kGateRing coefficients. The spectrum is interleaved with others, at that position of
    // count.
    void (*toSpectrum)(const SlotTables<double>&, const double* coefficients, std::size_t position,
                       std::size_t count, double* spectra);
    // Multiplies a pair by the monomial, by its inverse or by one, as the key's secret says.
    void (*rotateOnce)(const SlotTables<double>&, const double* key, const double* monomial,
                       double* accumulator);
};

extern const Kernels kPortableKernels;
extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512Kernels;
extern const Kernels kAvx512IfmaKernels;

}  // namespace authcsher
