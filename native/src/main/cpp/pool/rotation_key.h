// The blind rotation of BinFHE's LPF_STD128 gates, by the method of Chillotti et al.
#pragma once

#include "engine/ring.h"

namespace authcsher {

class RotationKey {
public:
    // A step has a gadget encryption for a secret of 1 and another for -1. Each is kGadgetRows
    // pairs (a, b) of centred coefficients, whose phase is b - a * s.
    static constexpr std::size_t kStepCoefficients = 2 * kGadgetRows * 2 * kGateRing;

    RotationKey(const Kernels& kernels, const std::vector<std::int32_t>& steps);

    std::size_t steps() const { return spectra_.size() / kStepCoefficients; }
    std::size_t bytes() const { return (spectra_.size() + monomials_.size()) * sizeof(double); }

    // Returns an encryption (a, b) of the table times X to the inner product of exponents and
    // secret.
    std::vector<std::int32_t> rotate(const std::vector<std::int32_t>& table,
                                     const std::vector<std::int32_t>& exponents) const;

private:
    const Kernels& kernels_;
    SlotTables<double> tables_;
    Buffer<double> spectra_, monomials_;
};

}  // namespace authcsher
