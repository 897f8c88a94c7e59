#include "pool/bfv.h"

#include <cmath>

#include "engine/modular.h"
#include "errors.h"

namespace authcsher {
namespace {

constexpr Word kHelperPrime = 1125899906732033;
constexpr std::size_t kPairWords = 2 * kBfvRing;

Word rootOfUnity(std::size_t size, Word prime) {
    for (Word base = 2;; base++) {
        Word root = powerMod(base, (prime - 1) / (2 * size), prime);
        if (powerMod(root, size, prime) == prime - 1) return root;
    }
}

const Ring& newRing(std::size_t size) {
    return *new Ring(size, {kBfvModulus, kHelperPrime},
                     {rootOfUnity(size, kBfvModulus), rootOfUnity(size, kHelperPrime)});
}

std::int64_t centred(Word word) { return word - (word > kBfvModulus / 2 ? kBfvModulus : 0); }

// Scales a residue from the BFV prime to the helper prime, which is only a little smaller.
std::int64_t overHelperPrime(Word word) {
    constexpr double kShrink = double{kBfvModulus - kHelperPrime} / kBfvModulus;
    std::int64_t whole = centred(word);
    return whole - static_cast<std::int64_t>(std::rint(whole * kShrink));
}

template <class Lift>
Buffer<Word> transformed(const Kernels& kernels, const Limb& limb, const Buffer<Word>& pair,
                         Lift lift) {
    Buffer<Word> words(kPairWords);
    for (std::size_t i = 0; i < kPairWords; i++) {
        std::int64_t whole = lift(pair[i]);
        words[i] = whole + (whole < 0 ? limb.modulus : 0);
    }
    kernels.forward(limb, words.data(), words.data());
    kernels.forward(limb, &words[kBfvRing], &words[kBfvRing]);
    return words;
}

// Returns the three polynomials of the product, times the plain modulus.
Buffer<Word> tensor(const Kernels& kernels, const Limb& limb, const Buffer<Word>& first,
                    const Buffer<Word>& second) {
    Buffer<Word> a = transformed(kernels, limb, first, overHelperPrime);
    Buffer<Word> b = transformed(kernels, limb, second, centred), product(3 * kBfvRing);
    for (std::size_t i : {std::size_t{0}, kBfvRing}) {
        for (std::size_t j : {std::size_t{0}, kBfvRing}) {
            kernels.addProduct(limb, &a[i], &b[j], &product[i + j]);
        }
    }
    for (Word* part = product.data(); part != product.data() + product.size(); part += kBfvRing) {
        kernels.inverse(limb, part, part);
        kernels.scaleAdd(limb, part, kBfvPlainModulus, nullptr, part);
    }
    return product;
}

void relinearize(const Kernels& kernels, const Limb& limb, const Buffer<Word>& key,
                 Buffer<Word>& product) {
    constexpr std::int64_t kBase = 1 << kRelinearizationBits;
    Buffer<std::int64_t> rest(kBfvRing), digits(kBfvRing);
    Buffer<Word> row(kPairWords), sums(kPairWords), work(kBfvRing);
    for (std::size_t i = 0; i < kBfvRing; i++) rest[i] = centred(product[kPairWords + i]);
    for (int digit = 0; digit < kRelinearizationDigits; digit++) {
        for (std::size_t i = 0; i < kBfvRing; i++) {
            digits[i] = ((rest[i] + kBase / 2) & (kBase - 1)) - kBase / 2;
            rest[i] = (rest[i] - digits[i]) / kBase;
        }
        kernels.forward(limb, &key[digit * kPairWords], row.data());
        kernels.forward(limb, &key[digit * kPairWords + kBfvRing], &row[kBfvRing]);
        kernels.addPairProduct(limb, {nullptr, digits.data(), 1},
                               {{row.data(), &row[kBfvRing]}, {sums.data(), &sums[kBfvRing]}},
                               work.data());
    }
    product.resize(kPairWords);
    for (std::size_t half : {std::size_t{0}, kBfvRing}) {
        kernels.inverse(limb, &sums[half], &sums[half]);
        kernels.scaleAdd(limb, &sums[half], 1, &product[half], &product[half]);
    }
}

}  // namespace

const Ring& smallRing(std::size_t size) {
    require(size == kBfvRing || size == kGateRing, "a polynomial has 1024 or 2048 coefficients");
    static const Ring &forRecords = newRing(kBfvRing), &forGates = newRing(kGateRing);
    return size == kBfvRing ? forRecords : forGates;
}

void multiplyEach(const Kernels& kernels, const Buffer<std::int64_t>& factor,
                  Buffer<Word>& polynomials) {
    const Limb& limb = smallRing(factor.size()).limbs(kernels)[0];
    require(polynomials.size() % limb.size == 0, "a polynomial is cut short");
    Buffer<Word> values(limb.size);
    for (std::size_t i = 0; i < limb.size; i++) {
        // The factor is secret, so this takes no branch.
        values[i] = factor[i] + ((factor[i] >> 63) & limb.modulus);
    }
    kernels.forward(limb, values.data(), values.data());
    for (std::size_t at = 0; at < polynomials.size(); at += limb.size) {
        Buffer<Word> product(limb.size);
        kernels.forward(limb, &polynomials[at], &polynomials[at]);
        kernels.addProduct(limb, &polynomials[at], values.data(), product.data());
        kernels.inverse(limb, product.data(), &polynomials[at]);
    }
}

// As in Kim, Polyakov and Zucca, one operand moves to the helper prime. The product is then needed
// only modulo both primes, and dividing by the helper scales it.
Buffer<Word> multiplyPairs(const Kernels& kernels, const Buffer<Word>& first,
                           const Buffer<Word>& second, const Buffer<Word>& key) {
    require(first.size() == kPairWords && second.size() == kPairWords &&
                key.size() == kRelinearizationDigits * kPairWords,
            "a BFV ciphertext or key has the wrong size");
    static const Word helperInverse = inverseMod(kHelperPrime, kBfvModulus);
    const std::vector<Limb>& limbs = smallRing(kBfvRing).limbs(kernels);
    Buffer<Word> product = tensor(kernels, limbs[0], first, second);
    Buffer<Word> helper = tensor(kernels, limbs[1], first, second);
    for (std::size_t at = 0; at < product.size(); at += kBfvRing) {
        kernels.rescale(limbs[0], &helper[at], kHelperPrime, helperInverse, &product[at]);
    }
    relinearize(kernels, limbs[0], key, product);
    return product;
}

}  // namespace authcsher
