#include "exact/integer_slots.h"

#include <memory>
#include <tuple>

#include "engine/modular.h"
#include "errors.h"

namespace authcsher {
namespace {

constexpr int kLeastBits = 40;
constexpr const char* kBadModulus =
    "the modulus must be a prime of 41 to 58 bits that is 1 modulo twice the ring size";

Word rootOfUnity(std::size_t size, Word modulus) {
    for (Word base = 2; base < 1000; base++) {
        Word root = powerMod(base, (modulus - 1) / (2 * size), modulus);
        if (powerMod(root, size, modulus) == modulus - 1) return root;
    }
    throw std::invalid_argument(kBadModulus);
}

}  // namespace

const IntegerSlots& IntegerSlots::of(std::size_t size, Word modulus, const Kernels& kernels) {
    using Key = std::tuple<std::size_t, Word, const Kernels*>;
    static std::mutex mutex;
    static auto* all = new std::map<Key, std::unique_ptr<IntegerSlots>>;
    require(modulus >> kLeastBits != 0 && modulus >> kWideBits == 0 && modulus % (2 * size) == 1,
            kBadModulus);
    std::lock_guard lock(mutex);
    auto& slots = (*all)[{size, modulus, &kernels}];
    if (!slots) slots.reset(new IntegerSlots(size, modulus, kernels));
    return *slots;
}

IntegerSlots::IntegerSlots(std::size_t size, Word modulus, const Kernels& kernels)
    : kernels_(kernels), size_(size), modulus_(modulus) {
    Word root = rootOfUnity(size, modulus);
    if (modulus >> kWordBits == 0) {
        narrow_.emplace(tablesFor(kernels, size, modulus, root));
    } else {
        wide_.emplace(wideTablesFor(size, modulus, root));
    }
}

void IntegerSlots::toResidues(const std::int64_t* integers, Word* work) const {
    require(kernels_.toResidues(size_, modulus_, integers, work),
            "an integer slot must be smaller than the modulus");
}

void IntegerSlots::encode(const std::int64_t* integers, Word* work, Plaintext& out) const {
    toResidues(integers, work);
    if (narrow_) {
        kernels_.inverse(narrow_->limb, work, work);
    } else {
        kernels_.inverseWide(wide_->limb, work, work);
    }
    out.setCentred(work, modulus_, kernels_);
}

void IntegerSlots::decode(Word* words) const {
    if (narrow_) {
        kernels_.forward(narrow_->limb, words, words);
    } else {
        kernels_.forwardWide(wide_->limb, words, words);
    }
}

}  // namespace authcsher
