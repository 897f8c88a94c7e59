// The loops for BGV. A ciphertext t * Enc(0) + m is held divided by t modulo Q, so the noise is
// CKKS's own, and OpenFHE's keys apply as they are.
#pragma once

#include <algorithm>

#include "engine/loops.h"
#include "errors.h"
#include "exact/integer_slots.h"

namespace authcsher {

class IntegerEncryptor final : public Loop {
public:
    IntegerEncryptor(std::unique_ptr<Engine> engine, const IntegerSlots& slots)
        : Loop(std::move(engine)), slots_(slots), work_(engine_->ring().size()) {}

    std::size_t slots() const override { return work_.size(); }

    // The caller puts the slots here before each encryption.
    std::int64_t* integers() { return reinterpret_cast<std::int64_t*>(work_.data()); }

    void encrypt(const std::uint8_t* random) {
        slots_.encode(integers(), work_.data(), plaintext_);
        engine_->encrypt(plaintext_, {1, 0, slots_.modulus()}, random);
    }

private:
    const IntegerSlots& slots_;
    Buffer<Word> work_;
};

// Its weights and offsets come as doubles, like those of CKKS, and must be integers.
class ExactFold final : public Fold {
public:
    ExactFold(std::unique_ptr<Engine> engine, int residuals, const IntegerSlots& slots)
        : Fold(std::move(engine), residuals),
          slots_(slots),
          work_(engine_->ring().size()),
          offsets_(residuals, Buffer<std::int64_t>(work_.size())) {}

    std::size_t slots() const override { return work_.size(); }

    void addOffsets(int residual, const double* offsets) override {
        requireResidual(residual);
        slots_.toResidues(integersOf(offsets), work_.data());
        auto modulus = static_cast<std::int64_t>(slots_.modulus());
        for (std::size_t i = 0; i < work_.size(); i++) {
            std::int64_t sum =
                offsets_[residual][i] + static_cast<std::int64_t>(work_[i]) - modulus;
            offsets_[residual][i] = sum + ((sum >> 63) & modulus);
        }
    }

    // A residual is doubled, since the range check bounds doubled ciphertexts only.
    ScaledPair finish(int index, const std::uint8_t* random) override {
        if (index >= 0 && index < kRangeSums) return Fold::finish(index, random);
        requireResidual(index - kRangeSums);
        Buffer<std::int64_t>& offsets = offsets_[index - kRangeSums];
        slots_.encode(offsets.data(), work_.data(), plaintext_);
        std::fill(offsets.begin(), offsets.end(), 0);
        return {engine_->finish(index, {{1, 1}, &plaintext_, {1, 1, slots_.modulus()}, 0, random}),
                1};
    }

private:
    void encodeWeights(const double* weights, Plaintext& out) override {
        slots_.encode(integersOf(weights), work_.data(), out);
    }

    const std::int64_t* integersOf(const double* numbers) {
        std::size_t exact = 0;
        for (std::size_t i = 0; i < work_.size(); i++) exact += std::abs(numbers[i]) <= 0x1p53;
        require(exact == work_.size(), "an integer slot must be smaller than the modulus");
        auto* integers = reinterpret_cast<std::int64_t*>(work_.data());
        std::copy_n(numbers, work_.size(), integers);
        return integers;
    }

    const IntegerSlots& slots_;
    Buffer<Word> work_;
    std::vector<Buffer<std::int64_t>> offsets_;
};

}  // namespace authcsher
