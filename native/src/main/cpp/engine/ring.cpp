#include "engine/ring.h"

#include <array>
#include <cfloat>
#include <cmath>

#include "engine/modular.h"
#include "errors.h"
#include "kernels/complex_field.h"
#include "kernels/transform.h"

namespace authcsher {
namespace {

static_assert(LDBL_MANT_DIG >= 64, "the check needs a long double wider than a double");

// Half of such a modulus fits the low part of Integers. All primes but the first are below it.
constexpr Word kLargestUnsplit = (Word{2} << kSplitBits) + (Word{2} << kSplitBits) / 1000;

// Returns the nearest integer, for magnitudes below 2^62, with no branch and no change of rounding
// mode.
long double nearest(long double x) {
    constexpr long double kExtendedRounder = 1.5L / LDBL_EPSILON;
    return x + kExtendedRounder - kExtendedRounder;
}

}  // namespace

void Plaintext::setCentred(const Word* words, Word modulus, const Kernels& kernels) {
    split = modulus > kLargestUnsplit;
    kernels.centre(low.size(), modulus, words, split ? high.data() : nullptr, low.data());
}

Ring::Ring(std::size_t size, std::vector<Word> moduli, std::vector<Word> roots)
    : size_(size), moduli_(std::move(moduli)), roots_(std::move(roots)), slotAt_(size / 2) {
    for (Word modulus : moduli_) {
        require(modulus >> kSplitBits != 0 && modulus >> kWordBits == 0,
                "every prime must have 49 or 50 bits");
    }
    for (std::size_t slot = 0, power = 1; slot < slots(); slot++, power = power * 5 % (2 * size)) {
        slotAt_[bitReversed(power / 2, size)] = static_cast<std::uint32_t>(slot);
    }
    for (std::size_t node = 0; node < size + kTablePadding; node++) {
        long double angle = M_PIl * bitReversed(node % size, size) / size;
        extendedCosines_.push_back(std::cos(angle));
        extendedSines_.push_back(std::sin(angle));
    }
    cosines_.assign(extendedCosines_.begin(), extendedCosines_.end());
    sines_.assign(extendedSines_.begin(), extendedSines_.end());
    for (std::size_t node = 0; node < cosines_.size(); node++) {
        cosineTails_.push_back(static_cast<double>(extendedCosines_[node] - cosines_[node]));
        sineTails_.push_back(static_cast<double>(extendedSines_[node] - sines_[node]));
    }
}

const std::vector<Limb>& Ring::limbs(const Kernels& kernels) const {
    std::lock_guard lock(mutex_);
    if (auto found = limbTables_.find(&kernels); found != limbTables_.end()) {
        return found->second.limbs;
    }
    LimbTables tables;
    for (std::size_t i = 0; i < moduli_.size(); i++) {
        tables.limbs.push_back(
            tables.primes.emplace_back(tablesFor(kernels, size_, moduli_[i], roots_[i])).limb);
    }
    return limbTables_.emplace(&kernels, std::move(tables)).first->second.limbs;
}

SlotTables<double> Ring::slotTables() const {
    return {slots(), slotAt_.data(), cosines_.data(), sines_.data()};
}

ExtendedTables Ring::extendedTables() const {
    return {slotTables(), {slots(), slotAt_.data(), cosineTails_.data(), sineTails_.data()}};
}

void Ring::encodeExtended(const long double* values, long double scale, Plaintext& out) const {
    using Field = ComplexField<long double, long double>;
    constexpr long double kSplit = Word{1} << kSplitBits;
    long double factor = scale / slots();
    auto split = [&](std::size_t i, long double x) {
        long double high = nearest(x / kSplit);
        out.high[i] = static_cast<std::int64_t>(static_cast<double>(high));
        out.low[i] = static_cast<std::int64_t>(static_cast<double>(nearest(x - high * kSplit)));
    };
    Buffer<Field::Value> work(slots());
    SlotTables<long double> tables{slots(), slotAt_.data(), extendedCosines_.data(),
                                   extendedSines_.data()};
    Transform<Field, SlotTables<long double>>({}, tables, slots(), work.data())
        .inverse(
            [&](std::size_t i) {
                return Field::Value{values[slotAt_[i]], 0};
            },
            [&](std::size_t i, Field::Value x) {
                split(i, x.real * factor);
                split(slots() + i, x.imaginary * factor);
            },
            kSlotsNode);
}

const Word* noiseTail() {
    static const auto tail = [] {
        constexpr long double kDeviation = 3.19L;
        auto massBeyond = [](int magnitude) {
            long double mass = 0;
            for (int x = 2 * kNoiseTailSize; x > magnitude; x--) {
                mass += 2 * std::exp(-x * x / (2 * kDeviation * kDeviation));
            }
            return mass;
        };
        std::array<Word, kNoiseTailSize> table{};
        for (int k = 0; k < kNoiseTailSize; k++) {
            table[k] = static_cast<Word>(std::ldexp(massBeyond(k) / (1 + massBeyond(0)), 63));
        }
        return table;
    }();
    return tail.data();
}

}  // namespace authcsher
