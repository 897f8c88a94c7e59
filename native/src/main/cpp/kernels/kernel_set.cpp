// This file is compiled once for each instruction set. KERNEL_SET names the table and KERNEL_FIELD
// its field.
#include "kernels/extended_field.h"
#include "kernels/external_product.h"
#include "kernels/float_field.h"
#include "kernels/integer_field.h"
#include "kernels/limb_kernels.h"
#include "kernels/montgomery.h"
#include "kernels/packing.h"
#include "kernels/sampling.h"
#include "kernels/signed_words.h"
#include "kernels/wide_field.h"

namespace authcsher {
namespace {

// The tail is what the head lacks of the number.
INLINE void storeSplit(Reals head, Reals tail, std::size_t i, std::int64_t* high,
                       std::int64_t* low) {
    constexpr double kSplit = static_cast<double>(Word{1} << kSplitBits);
    Words upper = roundToSigned(head / kSplit);
    store(high, i, upper);
    store(low, i, roundToSigned(head - signedToReals(upper) * kSplit + tail));
}

INLINE Reals gather(const double* slots, const std::uint32_t* slotAt, std::size_t i) {
    return gatherLanes(slots, slotAt + i * kLanes, std::make_index_sequence<kLanes>());
}

void encode(const SlotTables<double>& tables, const double* slots, double scale, void* work,
            std::int64_t* high, std::int64_t* low) {
    using Field = ComplexField<Reals, double>;
    std::size_t half = tables.slots / kLanes;
    double factor = scale / static_cast<double>(tables.slots);
    Transform<Field, SlotTables<double>>({}, tables, tables.slots, work)
        .inverse(
            [=, slotAt = tables.slotAt](std::size_t i) INLINE_LAMBDA {
                return Field::Value{gather(slots, slotAt, i), {}};
            },
            [=](std::size_t i, Field::Value x) INLINE_LAMBDA {
                storeSplit(x.real * factor, -Reals{}, i, high, low);
                storeSplit(x.imaginary * factor, -Reals{}, half + i, high, low);
            },
            kSlotsNode);
}

#if defined(__FMA__)
void encodeExtended(const ExtendedTables& tables, const double* slots, double scale, void* work,
                    std::int64_t* high, std::int64_t* low) {
    using Value = ExtendedField::Value;
    std::size_t half = tables.heads.slots / kLanes;
    double factor = scale / static_cast<double>(tables.heads.slots);
    Transform<ExtendedField, ExtendedTables>({}, tables, tables.heads.slots, work)
        .inverse(
            [=, slotAt = tables.heads.slotAt](std::size_t i) INLINE_LAMBDA {
                return Value{{gather(slots, slotAt, i), {}}, {}};
            },
            [=](std::size_t i, Value x) INLINE_LAMBDA {
                storeSplit(x.real.head * factor, x.real.tail * factor, i, high, low);
                storeSplit(x.imaginary.head * factor, x.imaginary.tail * factor, half + i, high,
                           low);
            },
            kSlotsNode);
}
#else
constexpr auto encodeExtended = nullptr;
#endif

using Modular = LimbKernels<KERNEL_FIELD>;

}  // namespace

extern const Kernels KERNEL_SET = {
    Modular::toFactors,
    Modular::forward,
    Modular::inverse,
    forwardWide,
    inverseWide,
    Modular::forwardScaled,
    Modular::forwardToFactors,
    Modular::addPairProduct,
    Modular::subtractAndScale,
    Modular::addProduct,
    Modular::addTensor,
    Modular::scaleAdd,
    Modular::encrypt,
    Modular::foldTile,
    Modular::reduceSigned,
    Modular::rescale,
    toResidues,
    centre,
    encode,
    encodeExtended,
    sampleTernary,
    sampleNoise,
    pack,
    unpack,
    multiplyLarge,
    selectLarge,
    toSpectrum,
    rotateOnce,
};

}  // namespace authcsher
