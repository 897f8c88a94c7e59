// The consumer's exact arithmetic: a BGV ciphertext that terms are added to in place.
#pragma once

#include <array>
#include <functional>

#include "engine/engine.h"
#include "exact/integer_slots.h"

namespace authcsher {

// A relinearisation key with one digit for each limb.
struct DigitKey {
    Word specialPrime;
    // Returns one limb of the first or second polynomial of a digit.
    std::function<const Word*(std::size_t digit, std::size_t half, std::size_t limb)> words;
};

// It is in evaluation form and divided by t, and starts as zero. A product has a third polynomial
// until it is relinearised. Operands may have more limbs than the sum, and their first ones are
// used. It is not thread-safe, but many threads may use it as an operand.
class IntegerSum {
public:
    IntegerSum(const Ring& ring, const Kernels& kernels, const IntegerSlots& slots,
               std::size_t limbs);
    IntegerSum(const IntegerSum&) = delete;
    ~IntegerSum();

    std::size_t limbs() const { return limbs_; }
    bool isQuadratic() const { return !polynomials_[2][0].empty(); }

    // Becomes twice a wire ciphertext, since the range check bounds doubled ones only. The source
    // copies one packed limb of one half to the given place.
    void setDoubled(const std::function<void(std::size_t half, std::size_t limb, void*)>& source);

    void addMultiple(const IntegerSum& other, std::int64_t factor);
    void addWeighted(const IntegerSum& other, const std::int64_t* slotWeights);
    void addSlots(const std::int64_t* slots);
    void addProduct(const IntegerSum& left, const IntegerSum& right, std::int64_t factor);

    void relinearise(const DigitKey& key);
    // The function turns a polynomial into a pair that decrypts to it times the secret's square.
    void relinearise(const std::function<RawPair(const Buffer<Word>&)>& switched);

    // Becomes the other one divided by its last primes, and rounded.
    void setRescaled(const IntegerSum& other);

    RawPair toRaw() const;

private:
    // An empty limb stands for zero.
    using Polynomial = std::vector<Buffer<Word>>;

    Word* writable(std::size_t polynomial, std::size_t limb);
    Word* overwritable(std::size_t polynomial, std::size_t limb);
    const Word* readable(std::size_t polynomial, std::size_t limb) const;
    void requireOperand(const IntegerSum& other) const;
    void requirePair() const;
    void release(Polynomial& polynomial);

    const Ring& ring_;
    const Kernels& kernels_;
    const std::vector<Limb>& primes_;
    const IntegerSlots& slots_;
    const std::size_t limbs_;
    std::array<Polynomial, 3> polynomials_;
};

}  // namespace authcsher
