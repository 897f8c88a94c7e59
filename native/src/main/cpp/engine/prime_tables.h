// The twiddles of one prime, in the form that a kernel set takes them.
#pragma once

#include "engine/buffer.h"
#include "kernels/kernels.h"

namespace authcsher {

// Reverses the bits of an index that is below the size.
std::size_t bitReversed(std::size_t index, std::size_t size);

// It can be moved but not copied, since its limb points into its tables.
template <class AnyLimb>
struct PrimeTables {
    PrimeTables() = default;
    PrimeTables(PrimeTables&&) = default;

    AnyLimb limb;
    Buffer<Word> forward, inverse;
};

// The root must have the order of twice the size.
PrimeTables<Limb> tablesFor(const Kernels& kernels, std::size_t size, Word modulus, Word root);
PrimeTables<WideLimb> wideTablesFor(std::size_t size, Word modulus, Word root);

}  // namespace authcsher
