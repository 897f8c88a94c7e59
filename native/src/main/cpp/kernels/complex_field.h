// Complex numbers for the transform, which then goes between coefficients and slots.
#pragma once

#include "kernels/lanes.h"

namespace authcsher {
namespace {

template <class Part>
struct Complex {
    Part real, imaginary;
};

// Stores the two parts one by one, since the compiler copies a whole number through the stack.
template <class Part>
INLINE void store(void* array, std::size_t index, Complex<Part> value) {
    store(array, 2 * index, value.real);
    store(array, 2 * index + 1, value.imaginary);
}

template <class Part>
struct Loader<Complex<Part>> {
    static INLINE Complex<Part> load(const void* array, std::size_t index) {
        return {Loader<Part>::load(array, 2 * index), Loader<Part>::load(array, 2 * index + 1)};
    }
};

template <class Part>
INLINE void deinterleave(Complex<Part>& a, Complex<Part>& b) {
    deinterleave(a.real, b.real);
    deinterleave(a.imaginary, b.imaginary);
}

template <class Part>
INLINE void interleave(Complex<Part>& a, Complex<Part>& b) {
    interleave(a.real, b.real);
    interleave(a.imaginary, b.imaginary);
}

// Slots are a polynomial modulo X^(N/2) - i, which is this node of the tree that splits X^N + 1.
constexpr std::size_t kSlotsNode = 2;

// Part is a vector of doubles, or one long double.
template <class Part, class Real>
struct ComplexField {
    using Value = Complex<Part>;
    static constexpr std::size_t kWidth = sizeof(Part) / sizeof(Real);

    template <std::size_t kPeriod>
    static INLINE Value twiddles(const SlotTables<Real>& tables, std::size_t node) {
        if constexpr (sizeof(Real) == sizeof(Word)) {
            return {repeat<kPeriod, Part>(tables.cosines + node),
                    repeat<kPeriod, Part>(tables.sines + node)};
        } else {
            return {tables.cosines[node], tables.sines[node]};
        }
    }

    INLINE void forwardButterfly(Value& x, Value& y, Value twiddle, bool) const {
        Value sum{
            multiplyAdd(y.real, twiddle.real, multiplyAdd(-y.imaginary, twiddle.imaginary, x.real)),
            multiplyAdd(y.real, twiddle.imaginary,
                        multiplyAdd(y.imaginary, twiddle.real, x.imaginary))};
        y = {x.real + x.real - sum.real, x.imaginary + x.imaginary - sum.imaginary};
        x = sum;
    }

    // Divides by the twiddle, which has modulus one.
    INLINE void inverseButterfly(Value& x, Value& y, Value twiddle, bool) const {
        Value difference{x.real - y.real, x.imaginary - y.imaginary};
        x = {x.real + y.real, x.imaginary + y.imaginary};
        y = {multiplyAdd(difference.real, twiddle.real, difference.imaginary * twiddle.imaginary),
             multiplyAdd(difference.imaginary, twiddle.real, -difference.real * twiddle.imaginary)};
    }
};

}  // namespace
}  // namespace authcsher
