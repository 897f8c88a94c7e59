// The negacyclic transform over any field, in OpenFHE's order: coefficients natural, values
// bit-reversed. Node n of the tree splits into nodes 2n and 2n + 1 by twiddle n.
//
// It goes depth first, three layers to a pass, so that all passes but one stay in the L1 cache.
// Callers fuse their own work into the first load and the last store. Indices count vectors.
#pragma once

#include "kernels/lanes.h"

namespace authcsher {
namespace {

template <class Field, class Table>
class Transform {
public:
    using Value = typename Field::Value;
    using Twiddle = decltype(Field::template twiddles<1>(std::declval<Table>(), 0));

    // Work holds size elements. It may be the array that source reads or that sink writes.
    Transform(const Field& field, Table table, std::size_t size, void* work)
        : field_(field), table_(table), vectors_(size / Field::kWidth), work_(work) {}

    template <class Source, class Sink>
    void forward(Source source, Sink sink, std::size_t root = 1) const {
        int layers = topLayers();
        topPass<true>(layers, root, source, writer());
        std::size_t count = vectors_ >> layers, parts = std::size_t{1} << layers;
        for (std::size_t part = 0; part < parts; part++) {
            forwardBelow(part * count, count, root * parts + part, sink);
        }
    }

    // Source gives settled values. The result is not yet divided by the size.
    template <class Source, class Sink>
    void inverse(Source source, Sink sink, std::size_t root = 1) const {
        int layers = topLayers();
        std::size_t count = vectors_ >> layers, parts = std::size_t{1} << layers;
        for (std::size_t part = 0; part < parts; part++) {
            inverseBelow(part * count, count, root * parts + part, source);
        }
        topPass<false>(layers, root, reader(), sink);
    }

private:
    // This many vectors finish their transform in registers.
    static constexpr std::size_t kLeaf = 4;
    static constexpr std::size_t kRadix = 8;
    // A butterfly waits long for its own results, so as many run side by side as registers allow.
    static constexpr bool kRoomy = Field::kWidth == 8 && sizeof(Value) == sizeof(Words);
    static constexpr std::size_t kColumns = kRoomy ? 2 : 1;
    static constexpr std::size_t kLeaves = kRoomy ? 4 : 1;
    static constexpr std::size_t kHeld = kLeaves * kLeaf;

    int topLayers() const { return (__builtin_ctzll(vectors_ / kLeaf) - 1) % 3 + 1; }

    INLINE auto reader() const {
        return [work = work_](std::size_t i) INLINE_LAMBDA { return load<Value>(work, i); };
    }

    INLINE auto writer() const {
        return [work = work_](std::size_t i, Value x) INLINE_LAMBDA { store(work, i, x); };
    }

    template <bool kForward, class Source, class Sink>
    INLINE void topPass(int layers, std::size_t node, Source source, Sink sink) const {
        if (layers == 1) pass<kForward, 1>(0, vectors_, node, source, sink);
        if (layers == 2) pass<kForward, 2>(0, vectors_, node, source, sink);
        if (layers == 3) pass<kForward, 3>(0, vectors_, node, source, sink);
    }

    template <class Sink>
    void forwardBelow(std::size_t first, std::size_t count, std::size_t node, Sink sink) const {
        pass<true, 3>(first, count, node, reader(), writer());
        std::size_t step = count / kRadix;
        if (step == kLeaf) return leaves<true>(first, node * kRadix, reader(), sink);
        for (std::size_t part = 0; part < kRadix; part++) {
            forwardBelow(first + part * step, step, node * kRadix + part, sink);
        }
    }

    template <class Source>
    void inverseBelow(std::size_t first, std::size_t count, std::size_t node, Source source) const {
        std::size_t step = count / kRadix;
        if (step == kLeaf) {
            leaves<false>(first, node * kRadix, source, writer());
        } else {
            for (std::size_t part = 0; part < kRadix; part++) {
                inverseBelow(first + part * step, step, node * kRadix + part, source);
            }
        }
        pass<false, 3>(first, count, node, reader(), writer());
    }

    template <bool kForward, int kLayers, class Source, class Sink>
    INLINE void pass(std::size_t first, std::size_t count, std::size_t node, Source source,
                     Sink sink) const {
        constexpr std::size_t kValues = std::size_t{1} << kLayers;
        // No store can alias this copy, so it stays in registers.
        const Field field = field_;
        Twiddle twiddles[kValues];
        UNROLL for (std::size_t k = 1; k < kValues; k++) twiddles[k] =
            twiddleBelow(table_, node, k);
        std::size_t stride = count / kValues;
        for (std::size_t i = first; i < first + stride; i += kColumns) {
            auto at = [=](std::size_t k)
                          INLINE_LAMBDA { return i + k / kValues + k % kValues * stride; };
            Value x[kColumns * kValues];
            UNROLL for (std::size_t k = 0; k < kColumns * kValues; k++) x[k] = source(at(k));
            acrossVectors<kForward, kLayers, kColumns>(
                field, x, [&](std::size_t, std::size_t k) INLINE_LAMBDA { return twiddles[k]; });
            UNROLL for (std::size_t k = 0; k < kColumns * kValues; k++) sink(at(k), x[k]);
        }
    }

    template <bool kForward, class Source, class Sink>
    INLINE void leaves(std::size_t first, std::size_t node, Source source, Sink sink) const {
        const Field field = field_;
        const Table table = table_;
        for (std::size_t end = node + kRadix; node < end; node += kLeaves, first += kHeld) {
            Value x[kHeld];
            UNROLL for (std::size_t k = 0; k < kHeld; k++) x[k] = source(first + k);
            if constexpr (!kForward) inverseWithinVectors<2>(field, table, 2 * node, x);
            acrossVectors<kForward, 2, kLeaves>(field, x,
                                                [&](std::size_t leaf, std::size_t k) INLINE_LAMBDA {
                                                    return twiddleBelow(table, node + leaf, k);
                                                });
            if constexpr (kForward) forwardWithinVectors<2>(field, table, 2 * node, x);
            UNROLL for (std::size_t k = 0; k < kHeld; k++) sink(first + k, x[k]);
        }
    }

    // Returns twiddle k of the subtree at that node, which is numbered from 1 like the whole tree.
    static INLINE Twiddle twiddleBelow(const Table& table, std::size_t node, std::size_t k) {
        return Field::template twiddles<1>(table, ((node - 1) << (63 - __builtin_clzll(k))) + k);
    }

    template <bool kForward, int kLayers, std::size_t kTrees, class Twiddles>
    static INLINE void acrossVectors(const Field& field, Value* x, Twiddles twiddles) {
        constexpr std::size_t kPairs = std::size_t{1} << (kLayers - 1);
        UNROLL for (int step = 0; step < kLayers; step++) {
            int layer = kForward ? step : kLayers - 1 - step;
            std::size_t half = kPairs >> layer;
            UNROLL for (std::size_t pair = 0; pair < kTrees * kPairs; pair++) {
                std::size_t k = pair + pair / half * half;
                Twiddle twiddle = twiddles(pair / kPairs, (1 << layer) + pair % kPairs / half);
                if constexpr (kForward) {
                    field.forwardButterfly(x[k], x[k + half], twiddle, layer == 0);
                } else {
                    field.inverseButterfly(x[k], x[k + half], twiddle, layer % 2 == 0);
                }
            }
        }
    }

    // Interleaving a pair of vectors rotates the bits of each element's index, which brings the
    // next layer's partners into the same lane. One more rotation restores the order.
    template <std::size_t kPeriod>
    static INLINE void forwardWithinVectors(const Field& field, const Table& table,
                                            std::size_t node, Value* x) {
        UNROLL for (std::size_t k = 0; k < kHeld; k += 2) {
            if constexpr (Field::kWidth > 1) interleave(x[k], x[k + 1]);
            if constexpr (kPeriod <= Field::kWidth) {
                Twiddle twiddle =
                    Field::template twiddles<kPeriod>(table, (node + k / 2) * kPeriod);
                field.forwardButterfly(x[k], x[k + 1], twiddle, kPeriod == 4);
            }
        }
        if constexpr (kPeriod <= Field::kWidth) {
            forwardWithinVectors<2 * kPeriod>(field, table, node, x);
        }
    }

    template <std::size_t kPeriod>
    static INLINE void inverseWithinVectors(const Field& field, const Table& table,
                                            std::size_t node, Value* x) {
        if constexpr (kPeriod <= Field::kWidth) {
            inverseWithinVectors<2 * kPeriod>(field, table, node, x);
        }
        UNROLL for (std::size_t k = 0; k < kHeld; k += 2) {
            if constexpr (kPeriod <= Field::kWidth) {
                Twiddle twiddle =
                    Field::template twiddles<kPeriod>(table, (node + k / 2) * kPeriod);
                field.inverseButterfly(x[k], x[k + 1], twiddle, kPeriod != 4);
            }
            if constexpr (Field::kWidth > 1) deinterleave(x[k], x[k + 1]);
        }
    }

    Field field_;
    Table table_;
    std::size_t vectors_;
    void* work_;
};

}  // namespace
}  // namespace authcsher
