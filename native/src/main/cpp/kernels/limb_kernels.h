// The modular kernels of kernels.h, written once for both fields.
#pragma once

#include "kernels/transform.h"

namespace authcsher {
namespace {

template <class Field>
struct LimbKernels {
    using Value = typename Field::Value;
    using Ntt = Transform<Field, const Word*>;

    static INLINE Value read(const Field& field, const Word* words, std::size_t i) {
        return field.fromWords(load<Words>(words, i));
    }

    static INLINE Value factor(const Field& field, Word scalar) {
        return field.toFactor(field.fromWords(broadcast(scalar)));
    }

    static INLINE auto wordsFrom(const Field& field, const Word* words) {
        return [=](std::size_t i) INLINE_LAMBDA { return read(field, words, i); };
    }

    static INLINE auto sumInto(const Field& field, const Word* addend, Word* out) {
        return [=](std::size_t i, Value x) INLINE_LAMBDA {
            store(out, i, field.toWords(addend ? field.add(x, read(field, addend, i)) : x));
        };
    }

    static INLINE void addInto(const Field& field, Word* sum, std::size_t i, Value x) {
        store(sum, i, field.toWords(field.add(x, read(field, sum, i))));
    }

    // Reads the integers without their scalar.
    static INLINE auto residuesOf(const Field& field, Integers integers) {
        Value radix = factor(field, integers.radix);
        return [=](std::size_t i) INLINE_LAMBDA {
            Value low = field.fromSigned(load<Words>(integers.low, i));
            if (!integers.high) return low;
            Value high = field.fromSigned(load<Words>(integers.high, i));
            return field.add(field.multiply(high, radix), low);
        };
    }

    // Gives the sink the transformed integers as factors. One product applies the scalar too.
    template <class Sink>
    static INLINE void factorsOf(const Field& field, const Limb& limb, const Integers& integers,
                                 Word* work, Sink sink) {
        Value scaling = field.toFactor(factor(field, integers.scalar));
        Ntt(field, limb.forwardTwiddles, limb.size, work)
            .forward(residuesOf(field, integers), [=](std::size_t i, Value x) INLINE_LAMBDA {
                sink(i, field.narrow(field.multiply(x, scaling)));
            });
    }

    static void toFactors(const Limb& limb, const Word* words, Word* factors) {
        const Field field(limb);
        for (std::size_t i = 0, end = limb.size / kLanes; i < end; i++) {
            store(factors, i, field.toFactor(read(field, words, i)));
        }
    }

    static void forward(const Limb& limb, const Word* in, Word* out) {
        const Field field(limb);
        Ntt(field, limb.forwardTwiddles, limb.size, out)
            .forward(wordsFrom(field, in), sumInto(field, nullptr, out));
    }

    static void inverse(const Limb& limb, const Word* in, Word* out) {
        const Field field(limb);
        Value sizeInverse = factor(field, limb.sizeInverse);
        Ntt(field, limb.inverseTwiddles, limb.size, out)
            .inverse(wordsFrom(field, in), [=](std::size_t i, Value x) INLINE_LAMBDA {
                store(out, i, field.toWords(field.multiply(x, sizeInverse)));
            });
    }

    static void forwardScaled(const Limb& limb, const Word* in, Word scalar, Word* out) {
        const Field field(limb);
        Value scaling = factor(field, scalar);
        Ntt(field, limb.forwardTwiddles, limb.size, out)
            .forward(wordsFrom(field, in), [=](std::size_t i, Value x) INLINE_LAMBDA {
                store(out, i, field.toWords(field.multiply(x, scaling)));
            });
    }

    static void forwardToFactors(const Limb& limb, const Integers& integers, Word* factors) {
        factorsOf(Field(limb), limb, integers, factors,
                  [=](std::size_t i, Value x) INLINE_LAMBDA { store(factors, i, x); });
    }

    static void addPairProduct(const Limb& limb, const Integers& integers, const PairProduct& pair,
                               Word* work) {
        const Field field(limb);
        factorsOf(field, limb, integers, work, [=](std::size_t i, Value x) INLINE_LAMBDA {
            UNROLL for (int half = 0; half < 2; half++) {
                prefetchAfter(pair.halves[half], i);
                prefetchAfter(pair.sums[half], i);
                Value product = field.multiply(read(field, pair.halves[half], i), x);
                addInto(field, pair.sums[half], i, product);
            }
        });
    }

    static void subtractAndScale(const Limb& limb, const Word* in, const Integers& integers,
                                 Word* work, Word* out) {
        const Field field(limb);
        Value plus = factor(field, integers.scalar);
        Value minus = factor(field, limb.modulus - integers.scalar);
        Ntt(field, limb.forwardTwiddles, limb.size, work)
            .forward(residuesOf(field, integers), [=](std::size_t i, Value x) INLINE_LAMBDA {
                prefetchAfter(in, i);
                Value kept = field.multiply(read(field, in, i), plus);
                store(out, i, field.toWords(field.add(kept, field.multiply(x, minus))));
            });
    }

    static void addProduct(const Limb& limb, const Word* a, const Word* b, Word* sum) {
        const Field field(limb);
        for (std::size_t i = 0, end = limb.size / kLanes; i < end; i++) {
            Value other = field.toFactor(read(field, b, i));
            addInto(field, sum, i, field.multiply(read(field, a, i), other));
        }
    }

    static void addTensor(const Limb& limb, const Tensor& original, Word scalar) {
        const Field field(limb);
        const Tensor tensor = original;
        Value scaling = field.toFactor(factor(field, scalar));
        for (std::size_t i = 0, end = limb.size / kLanes; i < end; i++) {
            Value left[2], right[2];
            UNROLL for (int half = 0; half < 2; half++) {
                prefetchAfter(tensor.left[half], i);
                prefetchAfter(tensor.right[half], i);
                left[half] = read(field, tensor.left[half], i);
                right[half] =
                    field.narrow(field.multiply(read(field, tensor.right[half], i), scaling));
            }
            Value mixed =
                field.add(field.multiply(left[0], right[1]), field.multiply(left[1], right[0]));
            addInto(field, tensor.sums[0], i, field.multiply(left[0], right[0]));
            addInto(field, tensor.sums[1], i, mixed);
            addInto(field, tensor.sums[2], i, field.multiply(left[1], right[1]));
        }
    }

    static void scaleAdd(const Limb& limb, const Word* in, Word scalar, const Word* addend,
                         Word* out) {
        const Field field(limb);
        auto sum = sumInto(field, addend, out);
        Value scalarFactor = factor(field, scalar);
        for (std::size_t i = 0, end = limb.size / kLanes; i < end; i++) {
            sum(i, field.multiply(read(field, in, i), scalarFactor));
        }
    }

    static void encrypt(const Limb& limb, const Encryption& encryption, Word* coefficients) {
        const Field field(limb);
        const Encryption terms = encryption;
        Value plainFactor = factor(field, terms.plainScalar);
        const Integers integers = terms.message ? *terms.message : Integers{};
        auto message = residuesOf(field, integers);
        Value messageFactor = factor(field, integers.scalar);
        auto values = [=](std::size_t i) INLINE_LAMBDA {
            prefetchAfter(terms.key, i);
            Value x =
                field.multiply(read(field, terms.key, i), load<Value>(terms.secretFactors, i));
            return terms.products ? field.settle(field.add(x, read(field, terms.products, i))) : x;
        };
        Ntt(field, limb.inverseTwiddles, limb.size, coefficients)
            .inverse(values, [=](std::size_t i, Value x) INLINE_LAMBDA {
                Value noise = field.fromSigned(load<Words>(terms.noise, i));
                x = field.add(x, noise);
                if (terms.plain) {
                    x = field.add(x, field.multiply(read(field, terms.plain, i), plainFactor));
                }
                if (terms.message) x = field.add(x, field.multiply(message(i), messageFactor));
                store(coefficients, i, field.toWords(x));
            });
    }

    static void reduceSigned(const Limb& limb, Word* words) {
        const Field field(limb);
        Value split = factor(field, Word{1} << kSplitBits);
        for (std::size_t i = 0, end = limb.size / kLanes; i < end; i++) {
            Words x = load<Words>(words, i);
            Value high = field.fromSigned(x >> kSplitBits | signMask(x) << (64 - kSplitBits));
            Value low = field.fromWords(x & lowMask(kSplitBits));
            store(words, i, field.toWords(field.add(field.multiply(high, split), low)));
        }
    }

    static void rescale(const Limb& limb, const Word* dropped, Word droppedModulus,
                        Word droppedInverse, Word* words) {
        const Field field(limb);
        Value inverseFactor = factor(field, droppedInverse);
        for (std::size_t i = 0, end = limb.size / kLanes; i < end; i++) {
            Words remainder = load<Words>(dropped, i);
            Words correction =
                (signMask(droppedModulus / 2 - remainder) & droppedModulus) - remainder;
            Value multiple = field.add(read(field, words, i), field.fromSigned(correction));
            store(words, i, field.toWords(field.multiply(multiple, inverseFactor)));
        }
    }

    static void foldTile(const Limb& limb, const Tile& tile) {
        if (tile.residuals > 0) addHashes(limb, tile);
        for (int input = 0; input < tile.count; input++) {
            Word* words = tile.inputs[input];
            for (std::size_t i = 0; i < kTileOverhang; i++) words[limb.size + i] = -words[i];
        }
        for (int sum = 0; sum < kRangeSums; sum++) addShifted(limb.size, tile, sum);
    }

    static void addHashes(const Limb& limb, const Tile& original) {
        const Field field(limb);
        const Tile tile = original;
        Value weights[kMaxResiduals][kTileSize];
        for (int hash = 0; hash < tile.residuals; hash++) {
            for (int input = 0; input < kTileSize; input++) {
                weights[hash][input] =
                    field.toWeight(input < tile.count ? tile.weights[input][hash] : 0);
            }
        }
        for (std::size_t i = 0, end = limb.size / kLanes; i < end; i++) {
            Words x[kTileSize];
            UNROLL for (int input = 0; input < kTileSize; input++) {
                x[input] = load<Words>(tile.inputs[input < tile.count ? input : 0], i);
            }
            for (int hash = 0; hash < tile.residuals; hash++) {
                prefetchAfter(tile.hashes[hash], i);
                typename Field::WeightedSum sum{};
                UNROLL for (int input = 0; input < kTileSize; input++) {
                    field.accumulate(sum, x[input], weights[hash][input]);
                }
                addInto(field, tile.hashes[hash], i, field.total(sum));
            }
        }
    }

    // In coefficient form, multiplying by X^shift is a rotation that negates what wraps around.
    static void addShifted(std::size_t size, const Tile& tile, int sum) {
        constexpr std::size_t kVectors = 8;
        static_assert(kVectors * kLanes <= kTileOverhang);
        for (std::size_t first = 0; first < size; first += kVectors * kLanes) {
            Word* target = tile.rangeSums[sum] + first;
            Words x[kVectors];
            UNROLL for (std::size_t k = 0; k < kVectors; k++) {
                prefetchAfter(target, k);
                x[k] = load<Words>(target, k);
            }
            for (int input = 0; input < tile.count; input++) {
                std::size_t from = first - tile.shifts[input][sum];
                Words negate = broadcast(-static_cast<Word>((from & size) != 0));
                const Word* source = tile.inputs[input] + (from & (size - 1));
                UNROLL for (std::size_t k = 0; k < kVectors; k++) {
                    x[k] += (load<Words>(source, k) ^ negate) - negate;
                }
            }
            UNROLL for (std::size_t k = 0; k < kVectors; k++) store(target, k, x[k]);
        }
    }
};

}  // namespace
}  // namespace authcsher
