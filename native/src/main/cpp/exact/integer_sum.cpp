#include "exact/integer_sum.h"

#include <algorithm>

#include "errors.h"
#include "exact/limb_pool.h"

namespace authcsher {
namespace {

constexpr std::size_t kLargestRing = 1 << 16;

struct Scratch {
    explicit Scratch(std::size_t size) : work(size), other(size), plaintext(size) {}

    Buffer<Word> work, other;
    Plaintext plaintext;
};

// Plaintexts are secret, so they stay with their thread and out of the shared pool.
Scratch& scratchFor(std::size_t size) {
    thread_local std::map<std::size_t, Scratch> bySize;
    return bySize.try_emplace(size, size).first->second;
}

const Word* zeroLimb() {
    static const auto* zeros = new Buffer<Word>(kLargestRing);
    return zeros->data();
}

Word residueOf(std::int64_t integer, Word modulus) {
    std::int64_t remainder = integer % static_cast<std::int64_t>(modulus);
    return remainder + ((remainder >> 63) & modulus);
}

}  // namespace

IntegerSum::IntegerSum(const Ring& ring, const Kernels& kernels, const IntegerSlots& slots,
                       std::size_t limbs)
    : ring_(ring), kernels_(kernels), primes_(ring.limbs(kernels)), slots_(slots), limbs_(limbs) {
    require(limbs >= 1 && limbs <= primes_.size(), "the key does not have that many limbs");
    require(ring.size() <= kLargestRing, "the ring is too large");
    for (Polynomial& polynomial : polynomials_) polynomial.resize(limbs);
}

IntegerSum::~IntegerSum() {
    for (Polynomial& polynomial : polynomials_) release(polynomial);
}

void IntegerSum::setDoubled(const std::function<void(std::size_t, std::size_t, void*)>& source) {
    requirePair();
    auto* packed = reinterpret_cast<std::uint8_t*>(scratchFor(ring_.size()).work.data());
    for (std::size_t half = 0; half < 2; half++) {
        for (std::size_t i = 0; i < limbs_; i++) {
            Word* words = overwritable(half, i);
            source(half, i, packed);
            if (!kernels_.unpack(ring_.size(), primes_[i].modulus, packed, words)) {
                throw MalformedData("a ciphertext holds a word that is not below its prime");
            }
            kernels_.forwardScaled(primes_[i], words, 2, words);
        }
    }
}

void IntegerSum::addMultiple(const IntegerSum& other, std::int64_t factor) {
    requireOperand(other);
    for (std::size_t i = 0; i < limbs_; i++) {
        Word scalar = residueOf(factor, primes_[i].modulus);
        for (std::size_t at = 0; at < polynomials_.size(); at++) {
            if (other.polynomials_[at][i].empty()) continue;
            const Word* addend = polynomials_[at][i].empty() ? nullptr : readable(at, i);
            kernels_.scaleAdd(primes_[i], other.readable(at, i), scalar, addend,
                              overwritable(at, i));
        }
    }
}

void IntegerSum::addWeighted(const IntegerSum& other, const std::int64_t* slotWeights) {
    requireOperand(other);
    other.requirePair();
    Scratch& scratch = scratchFor(ring_.size());
    slots_.encode(slotWeights, scratch.work.data(), scratch.plaintext);
    for (std::size_t i = 0; i < limbs_; i++) {
        kernels_.addPairProduct(
            primes_[i], scratch.plaintext.times(1),
            {{other.readable(0, i), other.readable(1, i)}, {writable(0, i), writable(1, i)}},
            scratch.work.data());
    }
}

void IntegerSum::addSlots(const std::int64_t* slots) {
    Scratch& scratch = scratchFor(ring_.size());
    slots_.encode(slots, scratch.work.data(), scratch.plaintext);
    for (std::size_t i = 0; i < limbs_; i++) {
        const Limb& limb = primes_[i];
        Word negatedInverse = limb.modulus - inverseMod(slots_.modulus(), limb.modulus);
        kernels_.subtractAndScale(limb, zeroLimb(), scratch.plaintext.times(negatedInverse),
                                  scratch.work.data(), scratch.work.data());
        Word* target = writable(0, i);
        kernels_.scaleAdd(limb, scratch.work.data(), 1, target, target);
    }
}

// Both operands are divided by t, so their product is multiplied by it once.
void IntegerSum::addProduct(const IntegerSum& left, const IntegerSum& right, std::int64_t factor) {
    for (const IntegerSum* operand : {&left, &right}) {
        requireOperand(*operand);
        operand->requirePair();
    }
    for (std::size_t i = 0; i < limbs_; i++) {
        Word prime = primes_[i].modulus;
        kernels_.addTensor(primes_[i],
                           {{left.readable(0, i), left.readable(1, i)},
                            {right.readable(0, i), right.readable(1, i)},
                            {writable(0, i), writable(1, i), writable(2, i)}},
                           multiplyMod(residueOf(factor, prime), slots_.modulus(), prime));
    }
}

// A digit of the key holds the secret's square times the special prime. Dividing the digits by that
// prime beforehand spares its limb, and the division afterwards. It leaves the noise of the key
// times the digits, which is about as large as a product's own.
void IntegerSum::relinearise(const DigitKey& key) {
    if (!isQuadratic()) return;
    Scratch& scratch = scratchFor(ring_.size());
    for (std::size_t digit = 0; digit < limbs_; digit++) {
        const Limb& own = primes_[digit];
        Word* values = writable(2, digit);
        kernels_.scaleAdd(own, values, inverseMod(key.specialPrime, own.modulus), nullptr, values);
        for (std::size_t half = 0; half < 2; half++) {
            kernels_.addProduct(own, key.words(digit, half, digit), values, writable(half, digit));
        }
        kernels_.inverse(own, values, scratch.work.data());
        scratch.plaintext.setCentred(scratch.work.data(), own.modulus, kernels_);
        for (std::size_t i = 0; i < limbs_; i++) {
            if (i == digit) continue;
            kernels_.addPairProduct(primes_[i], scratch.plaintext.times(1),
                                    {{key.words(digit, 0, i), key.words(digit, 1, i)},
                                     {writable(0, i), writable(1, i)}},
                                    scratch.work.data());
        }
    }
    release(polynomials_[2]);
}

void IntegerSum::relinearise(const std::function<RawPair(const Buffer<Word>&)>& switched) {
    if (!isQuadratic()) return;
    Buffer<Word> quadratic;
    for (const auto& limb : polynomials_[2]) {
        quadratic.insert(quadratic.end(), limb.begin(), limb.end());
    }
    RawPair pair = switched(quadratic);
    for (std::size_t part = 0; part < 2 * limbs_; part++) {
        Word* target = writable(part / limbs_, part % limbs_);
        kernels_.scaleAdd(primes_[part % limbs_], &pair.words.at(part * ring_.size()), 1, target,
                          target);
    }
    release(polynomials_[2]);
}

// Two primes go in one step, whose remainder has a digit for each of them.
void IntegerSum::setRescaled(const IntegerSum& other) {
    requireOperand(other);
    other.requirePair();
    requirePair();
    const std::size_t dropped = other.limbs_ - limbs_, size = ring_.size();
    require(dropped == 1 || dropped == 2, "a rescaling drops one or two limbs");
    Scratch& scratch = scratchFor(size);
    Plaintext& remainder = scratch.plaintext;
    const Limb &last = primes_[other.limbs_ - 1], &next = primes_[limbs_];
    for (std::size_t half = 0; half < 2; half++) {
        kernels_.inverse(last, other.readable(half, other.limbs_ - 1), scratch.work.data());
        kernels_.centre(size, last.modulus, scratch.work.data(), nullptr, remainder.low.data());
        if (dropped == 2) {
            Word* words = scratch.other.data();
            kernels_.inverse(next, other.readable(half, limbs_), words);
            kernels_.rescale(next, scratch.work.data(), last.modulus,
                             inverseMod(last.modulus, next.modulus), words);
            kernels_.centre(size, next.modulus, words, nullptr, remainder.high.data());
        }
        for (std::size_t i = 0; i < limbs_; i++) {
            Word prime = primes_[i].modulus;
            Word divisor = multiplyMod(last.modulus, dropped == 2 ? next.modulus : 1, prime);
            kernels_.subtractAndScale(
                primes_[i], other.readable(half, i),
                {dropped == 2 ? remainder.high.data() : nullptr, remainder.low.data(),
                 inverseMod(divisor, prime), last.modulus % prime},
                scratch.work.data(), overwritable(half, i));
        }
    }
}

RawPair IntegerSum::toRaw() const {
    requirePair();
    RawPair raw{limbs_, {}};
    raw.words.reserve(2 * limbs_ * ring_.size());
    for (std::size_t part = 0; part < 2 * limbs_; part++) {
        const Word* words = readable(part / limbs_, part % limbs_);
        raw.words.insert(raw.words.end(), words, words + ring_.size());
    }
    return raw;
}

Word* IntegerSum::writable(std::size_t polynomial, std::size_t limb) {
    bool zero = polynomials_[polynomial][limb].empty();
    Word* words = overwritable(polynomial, limb);
    if (zero) std::fill_n(words, ring_.size(), 0);
    return words;
}

Word* IntegerSum::overwritable(std::size_t polynomial, std::size_t limb) {
    Buffer<Word>& words = polynomials_[polynomial][limb];
    if (words.empty()) words = LimbPool::shared().take(ring_.size());
    return words.data();
}

const Word* IntegerSum::readable(std::size_t polynomial, std::size_t limb) const {
    const Buffer<Word>& words = polynomials_[polynomial][limb];
    return words.empty() ? zeroLimb() : words.data();
}

void IntegerSum::requireOperand(const IntegerSum& other) const {
    require(&other != this, "a sum cannot be its own operand");
    require(&other.ring_ == &ring_ && other.slots_.modulus() == slots_.modulus(),
            "the operands belong to different rings or primes");
    require(other.limbs_ >= limbs_, "an operand has too few limbs");
}

void IntegerSum::requirePair() const {
    require(!isQuadratic(), "a product must be relinearised first");
}

void IntegerSum::release(Polynomial& polynomial) {
    for (Buffer<Word>& limb : polynomial) LimbPool::shared().give(std::exchange(limb, {}));
}

}  // namespace authcsher
