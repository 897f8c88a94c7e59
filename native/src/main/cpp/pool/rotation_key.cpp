#include "pool/rotation_key.h"

#include <algorithm>

#include "errors.h"
#include "pool/bfv.h"

namespace authcsher {
namespace {

constexpr std::size_t kMonomials = 2 * kGateRing;

void requireCentred(const std::vector<std::int32_t>& coefficients) {
    auto isCentred = [](std::int32_t x) { return x >= -kGateModulus / 2 && x <= kGateModulus / 2; };
    require(std::all_of(coefficients.begin(), coefficients.end(), isCentred),
            "a coefficient is not a centred residue");
}

}  // namespace

RotationKey::RotationKey(const Kernels& kernels, const std::vector<std::int32_t>& steps)
    : kernels_(kernels),
      tables_(smallRing(kGateRing).slotTables()),
      spectra_(steps.size()),
      monomials_(kMonomials * kGateRing) {
    require(steps.size() % kStepCoefficients == 0, "a rotation key is cut short");
    requireCentred(steps);
    // The key is stored in the order in which a step reads it, since a gate waits mostly for
    // memory.
    constexpr std::size_t kTerms = 2 * kGadgetRows;
    Buffer<double> polynomial(kGateRing);
    for (std::size_t at = 0; at < steps.size() / kGateRing; at++) {
        std::size_t step = at / (2 * kTerms), term = at / 2 % kTerms, half = at % 2;
        std::copy_n(&steps[at * kGateRing], kGateRing, polynomial.begin());
        kernels.toSpectrum(tables_, polynomial.data(), term, kTerms,
                           &spectra_[(2 * step + half) * kTerms * kGateRing]);
    }
    for (std::size_t exponent = 0; exponent < kMonomials; exponent++) {
        std::fill(polynomial.begin(), polynomial.end(), 0);
        polynomial[exponent % kGateRing] = exponent < kGateRing ? 1 : -1;
        kernels.toSpectrum(tables_, polynomial.data(), 0, 1, &monomials_[exponent * kGateRing]);
    }
}

std::vector<std::int32_t> RotationKey::rotate(const std::vector<std::int32_t>& table,
                                              const std::vector<std::int32_t>& exponents) const {
    require(table.size() == kGateRing && exponents.size() == steps(),
            "an array has the wrong size");
    requireCentred(table);
    Buffer<double> accumulator(2 * kGateRing);
    std::copy(table.begin(), table.end(), &accumulator[kGateRing]);
    for (std::size_t step = 0; step < steps(); step++) {
        std::size_t exponent = exponents[step] & (kMonomials - 1);
        kernels_.rotateOnce(tables_, &spectra_[step * kStepCoefficients],
                            &monomials_[exponent * kGateRing], accumulator.data());
    }
    return {accumulator.begin(), accumulator.end()};
}

}  // namespace authcsher
