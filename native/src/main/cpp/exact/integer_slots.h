// Slots modulo a plaintext prime. Nothing rotates them, so they keep the transform's order.
#pragma once

#include <optional>

#include "engine/ring.h"

namespace authcsher {

class IntegerSlots {
public:
    // The tables are made once and kept.
    static const IntegerSlots& of(std::size_t size, Word modulus,
                                  const Kernels& kernels = fastestKernels());

    Word modulus() const { return modulus_; }

    // Every integer must be smaller in size than the modulus. Work is as large as a limb, and may
    // be the integers' own array.
    void toResidues(const std::int64_t* integers, Word* work) const;
    void encode(const std::int64_t* integers, Word* work, Plaintext& out) const;

    // Turns coefficients into slots, in place.
    void decode(Word* words) const;

private:
    IntegerSlots(std::size_t size, Word modulus, const Kernels& kernels);

    const Kernels& kernels_;
    std::size_t size_;
    Word modulus_;
    std::optional<PrimeTables<Limb>> narrow_;
    std::optional<PrimeTables<WideLimb>> wide_;
};

}  // namespace authcsher
