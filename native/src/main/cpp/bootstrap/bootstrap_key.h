// The evaluation keys that bootstrapping needs. None enters OpenFHE's static maps.
#pragma once

#include <array>

#include "ckks/ciphertext.h"

namespace authcsher {

class BootstrapKey {
public:
    // One more limb is secure too, but doubles the key and the time.
    static constexpr int kRingBits = 16, kLimbs = 33;

    static const Context& context() { return Context::of(kRingBits, kLimbs); }
    static BootstrapKey generate(const SecretKey& secret);

    // The key is too large for one array, so it travels one polynomial at a time.
    static std::size_t pieces() { return kSteps.size() * SwitchKey::polynomials(context()); }
    static std::size_t pieceBytes() { return SwitchKey::polynomialBytes(context()); }
    Bytes writePiece(std::size_t index) const;

    class Reader {
    public:
        void readPiece(const Bytes& bytes);
        BootstrapKey finish();

    private:
        std::mutex mutex_;
        std::vector<Polynomial> pending_;
        std::vector<SwitchKey> keys_;
    };

    const SwitchKey& relinearisation() const { return keys_.front(); }
    Ciphertext conjugate(const Ciphertext& value) const;
    // Rotates left by any number of slots, by combining the few rotations that have a key.
    Ciphertext rotate(const Ciphertext& value, std::size_t steps) const;

private:
    static constexpr int kRelinearisation = 0, kConjugation = -1;
    // The rotations are the baby step and the giant step of each stage of the slot transform.
    static constexpr std::array kSteps{kRelinearisation, kConjugation, 1, 8, 32, 256, 1024, 8192};

    explicit BootstrapKey(std::vector<SwitchKey> keys) : keys_(std::move(keys)) {}

    std::vector<SwitchKey> keys_;
};

}  // namespace authcsher
