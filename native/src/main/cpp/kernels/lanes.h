// Vectors as wide as the instruction set being compiled, and the few operations that differ by set.
// Like all kernel code it has internal linkage, so that the sets never share a function.
#pragma once

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#include <utility>

#include "kernels/kernels.h"

#define INLINE inline __attribute__((always_inline))
#define INLINE_LAMBDA __attribute__((always_inline))
// A sanitizer's check in a loop's condition makes GCC drop the pragma with a warning.
#ifdef __SANITIZE_ADDRESS__
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 32")
#endif

namespace authcsher {
namespace {

#if defined(__AVX512F__)
constexpr std::size_t kLanes = 8;
#elif defined(__AVX2__)
constexpr std::size_t kLanes = 4;
#else
constexpr std::size_t kLanes = 1;
#endif

using Words = Word __attribute__((vector_size(8 * kLanes)));
using Reals = double __attribute__((vector_size(8 * kLanes)));

constexpr Word lowMask(int bits) { return (Word{1} << bits) - 1; }

template <class Vector>
struct Loader {
    static INLINE Vector load(const void* array, std::size_t vector) {
        Vector value;
        __builtin_memcpy(&value, static_cast<const char*>(array) + vector * sizeof value,
                         sizeof value);
        return value;
    }
};

template <class Vector>
INLINE Vector load(const void* array, std::size_t vector = 0) {
    return Loader<Vector>::load(array, vector);
}

template <class Vector>
INLINE void store(void* array, std::size_t vector, Vector value) {
    __builtin_memcpy(static_cast<char*>(array) + vector * sizeof value, &value, sizeof value);
}

// Prefetches an array that comes from main memory. The address may be past its end, which never
// faults.
INLINE void prefetchAfter(const void* array, std::size_t vector) {
    constexpr std::size_t kAheadBytes = 1024;
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::size_t>(array) +
                                                     vector * sizeof(Words) + kAheadBytes));
}

INLINE Words broadcast(Word word) { return word - Words{}; }
INLINE Reals broadcast(double real) { return real - Reals{}; }

// Returns all ones in the lanes that are negative as signed integers.
INLINE Words signMask(Words x) { return -(x >> 63); }

INLINE Words subtractIfAtLeast(Words x, Words bound) {
    Words lowered = x - bound;
#if defined(__AVX512F__)
    return lowered < x ? lowered : x;
#else
    return lowered + (signMask(lowered) & bound);
#endif
}

// Keeps GCC from regrouping a shared sum into more additions.
INLINE Words opaque(Words x) {
#if defined(__AVX2__)
    asm("" : "+v"(x));
#endif
    return x;
}

// This rounds once, except in the portable set, whose exact arithmetic is on integers.
template <class Real>
INLINE Real multiplyAdd(Real a, Real b, Real c) {
    return a * b + c;
}
#if defined(__AVX512F__)
INLINE Reals multiplyAdd(Reals a, Reals b, Reals c) { return _mm512_fmadd_pd(a, b, c); }
#elif defined(__AVX2__)
INLINE Reals multiplyAdd(Reals a, Reals b, Reals c) { return _mm256_fmadd_pd(a, b, c); }
#endif

// Adding this to a number below 2^51 rounds it, and leaves the integer in the low bits.
constexpr double kRounder = 0x1.8p52;

INLINE Words roundToSigned(Reals x) { return Words(x + kRounder) - Words(broadcast(kRounder)); }
INLINE Reals signedToReals(Words x) { return Reals(x + Words(broadcast(kRounder))) - kRounder; }

template <class Source, std::size_t... kLane>
INLINE Words laneIndices(Source source, std::index_sequence<kLane...>) {
    return Words{source(kLane)...};
}

template <std::size_t... kLane>
INLINE Reals gatherLanes(const double* array, const std::uint32_t* at,
                         std::index_sequence<kLane...>) {
    return Reals{array[at[kLane]]...};
}

// Lane i of the result is lane source(i) of a followed by b.
template <class Vector, class Source>
INLINE Vector pick(Vector a, Vector b, Source source) {
    return __builtin_shuffle(a, b, laneIndices(source, std::make_index_sequence<kLanes>()));
}

template <class Vector>
INLINE void interleave(Vector& a, Vector& b) {
    Vector first = pick(a, b, [](Word i) { return i / 2 + i % 2 * kLanes; });
    b = pick(a, b, [](Word i) { return (i + kLanes) / 2 + i % 2 * kLanes; });
    a = first;
}

template <class Vector>
INLINE void deinterleave(Vector& a, Vector& b) {
    Vector even = pick(a, b, [](Word i) { return 2 * i; });
    b = pick(a, b, [](Word i) { return 2 * i + 1; });
    a = even;
}

// Returns the first kPeriod entries of a table, repeated across the lanes.
template <std::size_t kPeriod, class Vector>
INLINE Vector repeat(const void* table) {
    if constexpr (kPeriod == 1) {
        return Vector(broadcast(load<Word>(table)));
    } else {
        Vector entries = load<Vector>(table);
        return pick(entries, entries, [](Word i) { return i % kPeriod; });
    }
}

}  // namespace
}  // namespace authcsher
