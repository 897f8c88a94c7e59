#include "engine/loops.h"

#include <algorithm>
#include <cmath>

#include "errors.h"

namespace authcsher {
namespace {

constexpr int kOffsetBits = 62;
// Together with kOffsetBits, this is the most that a Plaintext holds.
constexpr int kOffsetMagnitudeBits = 34;
constexpr std::size_t kReconstructionRescales = 2;

// The loop has no early exit, since the numbers may be secret. NaN fails the check.
template <class Real>
void requireWithin(const Real* numbers, std::size_t count, int bits, const char* message) {
    const Real limit = std::ldexp(Real{1}, bits);
    std::size_t within = 0;
    for (std::size_t i = 0; i < count; i++) within += std::abs(numbers[i]) <= limit;
    require(within == count, message);
}

}  // namespace

void Encryptor::encrypt(const double* values, const std::uint8_t* random) {
    requireWithin(values, slots(), 24, "a slot must be finite and at most 2^24");
    engine_->encode(values, std::ldexp(1, kSendBits), plaintext_);
    engine_->encrypt(plaintext_, {1, 0}, random);
}

Fold::Fold(std::unique_ptr<Engine> engine, int residuals) : Loop(std::move(engine)) {
    require(residuals >= 0 && residuals <= kMaxResiduals, "a fold has up to 8 residuals");
    offsets_.assign(residuals, std::vector<long double>(Loop::slots()));
}

void Fold::requireResidual(int residual) const {
    require(residual >= 0 && residual < residuals(), "no such residual");
}

std::vector<long double>& Fold::offsetsOf(int residual) {
    requireResidual(residual);
    return offsets_[residual];
}

void Fold::add(const std::uint32_t* shifts, const std::int32_t* weights) {
    std::vector<double> reals(weights, weights + residuals());
    requireWithin(reals.data(), reals.size(), kMaxWeightBits, "a weight must be at most 2^24");
    engine_->fold(shifts, weights, residuals());
}

void Fold::encodeWeights(const double* weights, Plaintext& out) {
    requireWithin(weights, slots(), kMaxWeightBits, "a weight must be finite and at most 2^24");
    engine_->encodeExtended(weights, kSignBits, out);
}

void Fold::addProducts(const std::vector<std::vector<double>>& weights) {
    std::vector<Engine::Product> products;
    // The products point into this vector, so it must not move.
    weights_.reserve(residuals());
    for (int residual = 0; residual < static_cast<int>(weights.size()); residual++) {
        requireResidual(residual);
        if (weights[residual].empty()) continue;
        if (weights_.size() == products.size()) weights_.push_back(plaintext_);
        encodeWeights(weights[residual].data(), weights_[products.size()]);
        products.push_back({kRangeSums + residual, &weights_[products.size()], {1, 1}});
    }
    if (!products.empty()) engine_->addProducts(products);
}

void Fold::addOffsets(int residual, const double* offsets) {
    std::vector<long double>& sums = offsetsOf(residual);
    for (std::size_t i = 0; i < sums.size(); i++) sums[i] += offsets[i];
}

ScaledPair Fold::finish(int index, const std::uint8_t* random) {
    if (index >= 0 && index < kRangeSums) {
        return {engine_->finish(index, {{1, 0}, nullptr, {}, 0, random}), std::ldexp(1, kSendBits)};
    }
    // Every term is doubled, because the range check bounds doubled ciphertexts only.
    constexpr int kResidualBits = kSendBits + kSignBits + 1;
    std::vector<long double>& offsets = offsetsOf(index - kRangeSums);
    requireWithin(offsets.data(), slots(), kOffsetMagnitudeBits, "the offsets are too large");
    engine_->ring().encodeExtended(offsets.data(), std::ldexp(1.0L, kOffsetBits), plaintext_);
    std::fill(offsets.begin(), offsets.end(), 0);
    Engine::Finish finish{
        {1, kSignBits + 1}, &plaintext_, {1, kResidualBits - kOffsetBits}, 0, random};
    return {engine_->finish(index, finish), std::ldexp(1, kResidualBits)};
}

Reconstruction::Reconstruction(std::unique_ptr<Engine> engine, double scale)
    : Loop(std::move(engine)),
      scale_(scale),
      factor_(std::ldexp(scale, -kSendBits)),
      offsets_(Loop::slots()),
      filter_(Loop::slots()) {
    require(engine_->limbs() > kReconstructionRescales, "reconstruction needs three limbs");
    for (std::size_t i = 1; i <= kReconstructionRescales; i++) {
        factor_ *= static_cast<double>(engine_->ring().moduli()[engine_->limbs() - i]);
    }
}

Multiplier Reconstruction::multiplierFor(double weight) const {
    require(weight > 0 && weight <= 1 << 10, "a row's weight must be positive and at most 2^10");
    // The shift is at least one, since the range check covers only doubled ciphertexts.
    int shift = std::max(1, std::ilogb(weight * factor_) - 52);
    return {static_cast<Word>(std::round(std::ldexp(weight * factor_, -shift))), shift};
}

void Reconstruction::addRest(const double* signs, double weight) {
    Multiplier multiplier = multiplierFor(weight);
    requireWithin(signs, slots(), 0, "a sign must be from -1 to 1");
    std::size_t whole = 0;
    for (std::size_t i = 0; i < filter_.size(); i++) {
        filter_[i] = std::abs(signs[i]);
        whole += filter_[i] == 1;
    }
    if (whole == slots()) return engine_->addMultiple(0, multiplier);
    engine_->encode(filter_.data(), static_cast<double>(multiplier.unit), plaintext_);
    engine_->addProducts({{0, &plaintext_, {1, multiplier.shift}}});
}

void Reconstruction::addCarry(const double* signs, double weight, const double* offsets) {
    Multiplier multiplier = multiplierFor(weight);
    engine_->encode(signs, static_cast<double>(multiplier.unit), plaintext_);
    engine_->addProducts({{0, &plaintext_, {1, multiplier.shift}}});
    for (std::size_t i = 0; i < offsets_.size(); i++) offsets_[i] += offsets[i];
}

ScaledPair Reconstruction::finish(const std::uint8_t* random) {
    requireWithin(offsets_.data(), slots(), kOffsetMagnitudeBits, "the offsets are too large");
    engine_->encode(offsets_.data(), std::ldexp(1, kOffsetBits), plaintext_);
    std::fill(offsets_.begin(), offsets_.end(), 0);
    Multiplier toScale = multiplierFor(1);
    toScale.shift += kSendBits - kOffsetBits;
    return {engine_->finish(0, {{1, 0}, &plaintext_, toScale, kReconstructionRescales, random}),
            scale_};
}

}  // namespace authcsher
