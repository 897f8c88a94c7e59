// The external products of a blind rotation, on complex spectra. Every exact value stays below
// 2^45, so doubles give the very integers that OpenFHE's modular transform does.
#pragma once

#include "kernels/complex_field.h"
#include "kernels/transform.h"

namespace authcsher {
namespace {

using Spectral = ComplexField<Reals, double>;
using Spectrum = Transform<Spectral, SlotTables<double>>;

constexpr std::size_t kSpectrumVectors = kGateRing / 2 / kLanes;

INLINE Reals nearestIntegers(Reals x) { return x + kRounder - kRounder; }

INLINE Spectral::Value addProduct(Spectral::Value sum, Spectral::Value a, Spectral::Value b) {
    return {multiplyAdd(a.real, b.real, multiplyAdd(-a.imaginary, b.imaginary, sum.real)),
            multiplyAdd(a.real, b.imaginary, multiplyAdd(a.imaginary, b.real, sum.imaginary))};
}

// Drops the lowest signed digit. Adding a half avoids ties in the rounding.
INLINE Reals withoutDigit(Reals x) { return nearestIntegers((x + 0.5) * (1.0 / kGadgetBase)); }

template <class Sink>
INLINE void transformReals(const SlotTables<double>& tables, const double* coefficients,
                           double* work, Sink sink) {
    Spectrum({}, tables, tables.slots, work)
        .forward(
            [=](std::size_t i) INLINE_LAMBDA {
                return Spectral::Value{load<Reals>(coefficients, i),
                                       load<Reals>(coefficients, kSpectrumVectors + i)};
            },
            sink, kSlotsNode);
}

inline void toSpectrum(const SlotTables<double>& tables, const double* coefficients,
                       std::size_t position, std::size_t count, double* spectra) {
    alignas(64) double work[kGateRing];
    transformReals(tables, coefficients, work, [=](std::size_t i, Spectral::Value x) INLINE_LAMBDA {
        store(spectra, i * count + position, x);
    });
}

// The step's key comes from main memory, so it is fetched while the arithmetic here runs.
inline void transformDigits(const SlotTables<double>& tables, const double* accumulator,
                            const double* key, double* spectra) {
    alignas(64) double digits[kGadgetRows][kGateRing], work[kGateRing];
    for (std::size_t half = 0; half < 2; half++) {
        for (std::size_t i = 0; i < kGateRing / kLanes; i++) {
            Reals rest = withoutDigit(load<Reals>(accumulator + half * kGateRing, i));
            UNROLL for (std::size_t row = half; row < kGadgetRows; row += 2) {
                Reals higher = withoutDigit(rest);
                store(digits[row], i, rest - higher * kGadgetBase);
                rest = higher;
            }
        }
    }
    for (std::size_t row = 0; row < kGadgetRows; row++) {
        auto sink = [=](std::size_t i, Spectral::Value x) INLINE_LAMBDA {
            store(spectra, i * kGadgetRows + row, x);
            UNROLL for (std::size_t line = 0; line < kLanes; line++) {
                __builtin_prefetch(key + 8 * ((row * kSpectrumVectors + i) * kLanes + line), 0, 2);
            }
        };
        transformReals(tables, digits[row], work, sink);
    }
}

inline void rotateOnce(const SlotTables<double>& tables, const double* key, const double* monomial,
                       double* accumulator) {
    using Value = Spectral::Value;
    constexpr std::size_t kTerms = 2 * kGadgetRows;
    alignas(64) double digitSpectra[kGadgetRows * kGateRing], work[kGateRing];
    const double* digits = digitSpectra;
    transformDigits(tables, accumulator, key, digitSpectra);
    for (int half = 0; half < 2; half++, key += kTerms * kGateRing, accumulator += kGateRing) {
        auto products = [=](std::size_t i) INLINE_LAMBDA {
            Value up{}, down{};
            UNROLL for (std::size_t row = 0; row < kGadgetRows; row++) {
                Value digit = load<Value>(digits, i * kGadgetRows + row);

                up = addProduct(up, digit, load<Value>(key, i * kTerms + row));
                down = addProduct(down, digit, load<Value>(key, i * kTerms + kGadgetRows + row));
            }
            // The spectrum of a monomial's inverse is the conjugate of its own.
            Value power = load<Value>(monomial, i);
            return addProduct(addProduct(Value{}, up, {power.real - 1, power.imaginary}), down,
                              {power.real - 1, -power.imaginary});
        };
        auto add = [=](std::size_t i, Reals x) INLINE_LAMBDA {
            Reals sum = nearestIntegers(x * (2.0 / kGateRing)) + load<Reals>(accumulator, i);
            // OpenFHE's residues run from -(Q + 1) / 2.
            Reals wraps = nearestIntegers((sum + 1) * (1.0 / kGateModulus));
            store(accumulator, i, sum - wraps * double{kGateModulus});
        };
        Spectrum({}, tables, tables.slots, work)
            .inverse(
                products,
                [=](std::size_t i, Value x) INLINE_LAMBDA {
                    add(i, x.real);
                    add(kSpectrumVectors + i, x.imaginary);
                },
                kSlotsNode);
    }
}

}  // namespace
}  // namespace authcsher
