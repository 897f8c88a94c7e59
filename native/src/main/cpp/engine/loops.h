// The keeper's and the consumer's loops, on either engine. This is where scales are decided.
#pragma once

#include "engine/engine.h"

namespace authcsher {

constexpr int kSendBits = 71;  // the scale of a wire ciphertext
constexpr int kSignBits = 70;  // the scale of a residual's plaintext factors

struct ScaledPair {
    RawPair pair;
    double scale;
};

// Each loop reads or writes the ciphertext at wire().
class Loop {
public:
    explicit Loop(std::unique_ptr<Engine> engine)
        : engine_(std::move(engine)), plaintext_(engine_->ring().size()) {}

    virtual ~Loop() = default;

    std::uint8_t* wire() { return engine_->wire(); }
    std::size_t wireBytes() const { return engine_->wireBytes(); }
    virtual std::size_t slots() const { return engine_->ring().slots(); }
    std::size_t randomBytes() const { return kRandomBytesPerCoefficient * engine_->ring().size(); }

protected:
    std::unique_ptr<Engine> engine_;
    Plaintext plaintext_;
};

class Encryptor : public Loop {
public:
    using Loop::Loop;

    void encrypt(const double* slots, const std::uint8_t* random);
};

// Folds wire ciphertexts into range sums and residuals.
class Fold : public Loop {
public:
    Fold(std::unique_ptr<Engine> engine, int residuals);

    int residuals() const { return static_cast<int>(offsets_.size()); }

    void add(const std::uint32_t* shifts, const std::int32_t* weights);
    // Takes a weight for each slot of each residual. One without weights is left alone.
    void addProducts(const std::vector<std::vector<double>>& weights);
    virtual void addOffsets(int residual, const double* offsets);

    // The range sums come first.
    virtual ScaledPair finish(int index, const std::uint8_t* random);

protected:
    void requireResidual(int residual) const;
    virtual void encodeWeights(const double* weights, Plaintext& out);

private:
    std::vector<long double>& offsetsOf(int residual);

    std::vector<std::vector<long double>> offsets_;
    std::vector<Plaintext> weights_;
};

// A sum of rows, each weight * (|sign| * rest + sign * carry) + offset, slot by slot.
class Reconstruction : public Loop {
public:
    // Scale is OpenFHE's for the level that the result has, two limbs down.
    Reconstruction(std::unique_ptr<Engine> engine, double scale);

    void addRest(const double* signs, double weight);
    void addCarry(const double* signs, double weight, const double* offsets);
    ScaledPair finish(const std::uint8_t* random);

private:
    Multiplier multiplierFor(double weight) const;

    double scale_, factor_;
    std::vector<double> offsets_, filter_;
};

}  // namespace authcsher
