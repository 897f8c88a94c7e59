#include "ckks/openfhe_engine.h"

#include <array>

namespace authcsher {
namespace {

class OpenFheEngine final : public Engine {
public:
    OpenFheEngine(const PublicKey& key, std::size_t limbs)
        : Engine(key.context.ring(), limbs), context_(key.context), key_(key), wire_(wireBytes()) {}

    std::uint8_t* wire() override { return wire_.data(); }

    // OpenFHE's encoder is too noisy for the check's tolerance.
    void encode(const double* slots, double scale, Plaintext& out) override {
        std::vector<long double> extended(slots, slots + ring_.slots());
        ring_.encodeExtended(extended.data(), scale, out);
    }

    void encrypt(const Plaintext& message, Multiplier multiplier, const std::uint8_t*) override {
        Context::Lock lock(context_);
        Pair pair = encryption(times(lift(message), multiplier));
        for (Polynomial& half : pair) half.SetFormat(Format::COEFFICIENT);
        context_.pack(pair, wire());
    }

    void fold(const std::uint32_t* shifts, const std::int32_t* weights, int hashes) override {
        Context::Lock lock(context_);
        Pair pair = received();
        for (int i = 0; i < kRangeSums; i++) {
            Polynomial shift = monomial(shifts[i]);
            add(linear_[i], pair, [&](const Polynomial& half) { return half * shift; });
        }
        for (int i = 0; i < hashes; i++) {
            add(linear_[kRangeSums + i], pair,
                [&](const Polynomial& half) { return half.Times(std::int64_t{weights[i]}); });
        }
    }

    void addMultiple(int sum, Multiplier multiplier) override {
        Context::Lock lock(context_);
        add(linear_[sum], received(),
            [&](const Polynomial& half) { return times(half, multiplier); });
    }

    void addProducts(const std::vector<Product>& products) override {
        Context::Lock lock(context_);
        Pair pair = received();
        for (const Product& product : products) {
            Polynomial factor = times(lift(*product.plaintext), product.multiplier);
            add(products_[product.sum], pair,
                [&](const Polynomial& half) { return half * factor; });
        }
    }

    RawPair finish(int sum, const Finish& finish) override {
        Context::Lock lock(context_);
        Pair pair =
            encryption(finish.message ? times(lift(*finish.message), finish.messageMultiplier)
                                      : zero(Format::EVALUATION));
        add(pair, std::exchange(linear_[sum], {}),
            [&](const Polynomial& half) { return times(half, finish.linear); });
        add(pair, std::exchange(products_[sum], {}), [](const Polynomial& half) { return half; });

        auto result = std::make_shared<lbcrypto::CiphertextImpl<Polynomial>>(key_.key);
        result->SetElements(std::move(pair));
        result->SetNoiseScaleDeg(1 + finish.rescales);
        context_.openFhe()->GetScheme()->ModReduceInternalInPlace(result, finish.rescales);
        return context_.toRaw(result->GetElements());
    }

private:
    Polynomial zero(Format format) const { return {context_.primes(limbs_), format, true}; }

    template <class Term>
    void add(Pair& sum, const Pair& pair, Term term) const {
        if (sum.empty()) sum.assign(2, zero(Format::EVALUATION));
        for (std::size_t half = 0; half < pair.size(); half++) sum[half] += term(pair[half]);
    }

    static Polynomial times(Polynomial polynomial, Multiplier multiplier) {
        for (auto& limb : polynomial.GetAllElements()) {
            limb *= lbcrypto::NativeInteger(multiplier.modulo(modulusOf(limb)));
        }
        return polynomial;
    }

    Polynomial lift(const Plaintext& plaintext) const {
        Polynomial polynomial = zero(Format::COEFFICIENT);
        for (auto& limb : polynomial.GetAllElements()) {
            __int128_t prime = modulusOf(limb);
            for (std::size_t i = 0; i < ring_.size(); i++) {
                __int128_t high = plaintext.split ? plaintext.high[i] : 0;
                __int128_t integer = high * (__int128_t{1} << kSplitBits) + plaintext.low[i];
                wordsOf(limb)[i] = static_cast<Word>((integer + (prime << 60)) % prime);
            }
        }
        polynomial.SetFormat(Format::EVALUATION);
        return polynomial;
    }

    Polynomial monomial(std::uint32_t power) const {
        Polynomial polynomial = zero(Format::COEFFICIENT);
        for (auto& limb : polynomial.GetAllElements()) {
            wordsOf(limb)[power % ring_.size()] = power & ring_.size() ? modulusOf(limb) - 1 : 1;
        }
        polynomial.SetFormat(Format::EVALUATION);
        return polynomial;
    }

    Pair encryption(const Polynomial& message) const {
        return context_.openFhe()->GetScheme()->Encrypt(message, key_.key)->GetElements();
    }

    Pair received() const {
        Pair pair = context_.unpack(wire_.data(), limbs_, Format::COEFFICIENT);
        for (Polynomial& half : pair) half.SetFormat(Format::EVALUATION);
        return pair;
    }

    const Context& context_;
    const PublicKey& key_;
    Bytes wire_;
    // An empty pair stands for zero.
    std::array<Pair, kMaxSums> linear_, products_;
};

}  // namespace

std::unique_ptr<Engine> openFheEngine(const PublicKey& key, std::size_t limbs) {
    return std::make_unique<OpenFheEngine>(key, limbs);
}

}  // namespace authcsher
