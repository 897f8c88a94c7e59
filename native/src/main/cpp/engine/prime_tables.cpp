#include "engine/prime_tables.h"

#include "engine/modular.h"

namespace authcsher {
namespace {

Word inverseModRadix(Word odd) {
    Word inverse = odd;
    for (int step = 0; step < 5; step++) inverse *= 2 - odd * inverse;
    return inverse & ((Word{1} << kRadixBits) - 1);
}

Buffer<Word> powersOf(Word root, std::size_t size, Word modulus) {
    Buffer<Word> table(size + kTablePadding);
    Word power = 1;
    for (std::size_t i = 0; i < size; i++, power = multiplyMod(power, root, modulus)) {
        table[bitReversed(i, size)] = power;
    }
    return table;
}

template <class AnyLimb, class Prepare>
PrimeTables<AnyLimb> tablesOf(AnyLimb limb, Word root, Prepare prepare) {
    PrimeTables<AnyLimb> tables;
    tables.forward = powersOf(root, limb.size, limb.modulus);
    tables.inverse = powersOf(inverseMod(root, limb.modulus), limb.size, limb.modulus);
    prepare(tables.forward);
    prepare(tables.inverse);
    limb.forwardTwiddles = tables.forward.data();
    limb.inverseTwiddles = tables.inverse.data();
    tables.limb = limb;
    return tables;
}

}  // namespace

std::size_t bitReversed(std::size_t index, std::size_t size) {
    std::size_t result = 0;
    for (std::size_t bit = 1; bit < size; bit *= 2) result = 2 * result + ((index & bit) != 0);
    return result;
}

PrimeTables<Limb> tablesFor(const Kernels& kernels, std::size_t size, Word modulus, Word root) {
    Limb limb{size,
              modulus,
              inverseMod(size, modulus),
              inverseModRadix(modulus),
              powerMod(2, 2 * kRadixBits, modulus),
              nullptr,
              nullptr};
    return tablesOf(limb, root, [&](Buffer<Word>& table) {
        kernels.toFactors(limb, table.data(), table.data());
    });
}

PrimeTables<WideLimb> wideTablesFor(std::size_t size, Word modulus, Word root) {
    WideLimb limb{size, modulus, inverseMod(size, modulus), nullptr, nullptr};
    return tablesOf(limb, root, [&](Buffer<Word>& table) {
        for (std::size_t i = 0, end = table.size(); i < end; i++) {
            table.push_back(
                static_cast<Word>((static_cast<__uint128_t>(table[i]) << 64) / modulus));
        }
    });
}

}  // namespace authcsher
