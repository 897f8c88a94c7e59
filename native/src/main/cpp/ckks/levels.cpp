#include "ckks/levels.h"

#include "kernels/dispatch.h"

namespace authcsher {
namespace {

const std::vector<Limb>& limbsOf(const Context& context) {
    return context.ring().limbs(fastestKernels());
}

Pair zeros(const Context& context, std::size_t limbs, std::size_t count = 2) {
    Pair pair;
    while (pair.size() < count) pair.emplace_back(context.primes(limbs), Format::EVALUATION, true);
    return pair;
}

const Word* limbOf(const Polynomial& polynomial, std::size_t index) {
    return wordsOf(polynomial.GetElementAtIndex(index));
}

Word* limbOf(Polynomial& polynomial, std::size_t index) {
    return wordsOf(polynomial.GetAllElements()[index]);
}

// Gives the coefficients of one limb as the integers nearest to zero.
void lift(const Limb& limb, const Word* values, Word* work, Plaintext& out) {
    fastestKernels().inverse(limb, values, work);
    out.setCentred(work, limb.modulus);
}

// Subtracts the remainder, and so makes the division exact. In and out may be one polynomial.
void divide(const Context& context, const Polynomial& in, const Plaintext& remainder, Word divisor,
            Word* work, Polynomial& out) {
    for (std::size_t i = 0; i < out.GetNumOfElements(); i++) {
        const Limb& limb = limbsOf(context)[i];
        fastestKernels().subtractAndScale(limb, limbOf(in, i),
                                          remainder.times(inverseMod(divisor, limb.modulus)), work,
                                          limbOf(out, i));
    }
}

// The key's last prime has 60 bits, so its limb takes the wide transform.
class SpecialLimb {
public:
    explicit SpecialLimb(const Context& context)
        : index_(context.limbs()),
          limb_(context.specialLimb()),
          words_(limb_.size),
          sums_(2, std::vector<__uint128_t>(limb_.size)) {}

    Word prime() const { return limb_.modulus; }

    void add(const Plaintext& digit, const Polynomial& first, const Polynomial& second) {
        for (std::size_t i = 0; i < limb_.size; i++) {
            std::int64_t high = digit.split ? digit.high[i] : 0;
            std::int64_t integer = high * (std::int64_t{1} << kSplitBits) + digit.low[i];
            words_[i] = integer + ((integer >> 63) & prime());
        }
        fastestKernels().forwardWide(limb_, words_.data(), words_.data());
        const Word* keys[] = {limbOf(first, index_), limbOf(second, index_)};
        for (std::size_t half = 0; half < 2; half++) {
            for (std::size_t i = 0; i < limb_.size; i++) {
                sums_[half][i] += static_cast<__uint128_t>(words_[i]) * keys[half][i];
            }
        }
    }

    void liftSum(std::size_t half, Plaintext& out) {
        std::transform(sums_[half].begin(), sums_[half].end(), words_.begin(),
                       [modulus = prime()](__uint128_t sum) { return Word(sum % modulus); });
        fastestKernels().inverseWide(limb_, words_.data(), words_.data());
        out.setCentred(words_.data(), prime());
    }

private:
    std::size_t index_;
    const WideLimb& limb_;
    Buffer<Word> words_;
    std::vector<std::vector<__uint128_t>> sums_;
};

// Returns a pair that decrypts to the polynomial times the square of the secret.
Pair switched(const Polynomial& polynomial, const SwitchKey& key) {
    const Context& context = key.context;
    const std::vector<Limb>& limbs = limbsOf(context);
    std::size_t count = polynomial.GetNumOfElements();
    Pair sums = zeros(context, count);
    SpecialLimb special(context);
    Plaintext integers(context.ring().size());
    Buffer<Word> work(context.ring().size());
    for (std::size_t digit = 0; digit < count; digit++) {
        const Polynomial &first = key.key->GetBVector()[digit],
                         &second = key.key->GetAVector()[digit];
        lift(limbs[digit], limbOf(polynomial, digit), work.data(), integers);
        for (std::size_t i = 0; i < count; i++) {
            fastestKernels().addPairProduct(
                limbs[i], integers.times(1),
                {{limbOf(first, i), limbOf(second, i)}, {limbOf(sums[0], i), limbOf(sums[1], i)}},
                work.data());
        }
        special.add(integers, first, second);
    }
    for (std::size_t half = 0; half < 2; half++) {
        special.liftSum(half, integers);
        divide(context, sums[half], integers, special.prime(), work.data(), sums[half]);
    }
    return sums;
}

}  // namespace

Pair scaled(const Context& context, const Pair& pair, std::size_t limbs, long double factor) {
    auto integer = static_cast<__int128_t>(std::round(factor));
    Pair result = zeros(context, limbs);
    for (std::size_t i = 0; i < limbs; i++) {
        const Limb& limb = limbsOf(context)[i];
        auto residue = static_cast<Word>((integer % limb.modulus + limb.modulus) % limb.modulus);
        for (std::size_t half = 0; half < 2; half++) {
            fastestKernels().scaleAdd(limb, limbOf(pair[half], i), residue, nullptr,
                                      limbOf(result[half], i));
        }
    }
    return result;
}

Pair sum(const Context& context, const Pair& left, const Pair& right) {
    Pair result = zeros(context, left[0].GetNumOfElements());
    for (std::size_t half = 0; half < 2; half++) {
        for (std::size_t i = 0; i < result[half].GetNumOfElements(); i++) {
            fastestKernels().scaleAdd(limbsOf(context)[i], limbOf(left[half], i), 1,
                                      limbOf(right[half], i), limbOf(result[half], i));
        }
    }
    return result;
}

Pair rescaled(const Context& context, const Pair& pair) {
    std::size_t last = pair[0].GetNumOfElements() - 1;
    const Limb& dropped = limbsOf(context)[last];
    Pair result = zeros(context, last);
    Plaintext remainder(dropped.size);
    Buffer<Word> work(dropped.size);
    for (std::size_t half = 0; half < 2; half++) {
        lift(dropped, limbOf(pair[half], last), work.data(), remainder);
        divide(context, pair[half], remainder, dropped.modulus, work.data(), result[half]);
    }
    return result;
}

Pair product(const Pair& left, const Pair& right, const SwitchKey& key) {
    std::size_t limbs = left[0].GetNumOfElements();
    auto addProduct = [&](const Polynomial& a, const Polynomial& b, Polynomial& sum) {
        for (std::size_t i = 0; i < limbs; i++) {
            fastestKernels().addProduct(limbsOf(key.context)[i], limbOf(a, i), limbOf(b, i),
                                        limbOf(sum, i));
        }
    };
    Pair quadratic = zeros(key.context, limbs, 1);
    addProduct(left[1], right[1], quadratic[0]);
    Pair result = switched(quadratic[0], key);
    addProduct(left[0], right[0], result[0]);
    addProduct(left[0], right[1], result[1]);
    addProduct(left[1], right[0], result[1]);
    return result;
}

}  // namespace authcsher
