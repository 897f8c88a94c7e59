// The engine on vector kernels. It works a limb at a time, so that its data stays in cache.
#include <algorithm>
#include <array>

#include "engine/engine.h"
#include "errors.h"

namespace authcsher {
namespace {

class FusedEngine final : public Engine {
public:
    FusedEngine(const Ring& ring, const Kernels& kernels, const RawPair& key, std::size_t limbs)
        : Engine(ring, limbs),
          kernels_(kernels),
          primes_(ring.limbs(kernels)),
          key_(key),
          size_(ring.size()),
          factors_(size_),
          samples_(3 * size_) {}

    std::uint8_t* wire() override {
        queue_[tile_.count].resize(wireBytes());
        return queue_[tile_.count].data();
    }

    void encode(const double* slots, double scale, Plaintext& out) override {
        kernels_.encode(ring_.slotTables(), slots, scale, factors_.data(), out.high.data(),
                        out.low.data());
    }

    void encodeExtended(const double* slots, int scaleBits, Plaintext& out) override {
        if (!kernels_.encodeExtended) return Engine::encodeExtended(slots, scaleBits, out);
        kernels_.encodeExtended(ring_.extendedTables(), slots, std::ldexp(1, scaleBits),
                                samples_.data(), out.high.data(), out.low.data());
    }

    void encrypt(const Plaintext& message, Multiplier multiplier,
                 const std::uint8_t* random) override {
        std::uint8_t* bytes = wire();
        encryptSum(Sum{}, {{1, 0}, &message, multiplier, 0, random},
                   [&](std::size_t part, const Word* words) {
                       kernels_.pack(size_, words, bytes + part * ring_.packedLimbBytes());
                   });
    }

    void fold(const std::uint32_t* shifts, const std::int32_t* weights, int hashes) override {
        std::copy_n(shifts, kRangeSums, tile_.shifts[tile_.count]);
        std::copy_n(weights, hashes, tile_.weights[tile_.count]);
        // Ciphertexts that are weighted slot by slot come with zeros here.
        if (std::any_of(weights, weights + hashes, [](auto weight) { return weight != 0; })) {
            tile_.residuals = hashes;
        }
        if (++tile_.count == kTileSize) foldQueue();
    }

    void addMultiple(int sum, Multiplier multiplier) override {
        for (std::size_t part = 0; part < 2 * limbs_; part++) {
            const Limb& limb = primes_[part % limbs_];
            Word* target = partOf(sums_[sum].linear, part);
            kernels_.scaleAdd(limb, unpack(tile_.count, part, 0), multiplier.modulo(limb.modulus),
                              target, target);
        }
    }

    void addProducts(const std::vector<Product>& products) override {
        for (std::size_t index = 0; index < limbs_; index++) {
            const Limb& limb = primes_[index];
            for (std::size_t half = 0; half < 2; half++) {
                Word* words = unpack(tile_.count, half * limbs_ + index, half);
                kernels_.forward(limb, words, words);
            }
            for (const auto& [sum, plaintext, multiplier] : products) {
                Buffer<Word>& target = sums_[sum].products;
                kernels_.addPairProduct(
                    limb,
                    plaintext->times(multiplyMod(multiplier.modulo(limb.modulus), limb.sizeInverse,
                                                 limb.modulus)),
                    {{work_[0].data(), work_[1].data()},
                     {partOf(target, index), partOf(target, limbs_ + index)}},
                    factors_.data());
            }
        }
    }

    RawPair finish(int sum, const Finish& finish) override {
        foldQueue();
        reduceRangeSums();
        whole_.resize(2 * limbs_ * size_);
        encryptSum(sums_[sum], finish, [&](std::size_t part, const Word* words) {
            std::copy_n(words, size_, partOf(whole_, part));
        });
        sums_[sum].linear.clear();
        sums_[sum].products.clear();

        std::size_t kept = limbs_ - finish.rescales;
        RawPair result{kept, Buffer<Word>(2 * kept * size_)};
        for (std::size_t half = 0; half < 2; half++) {
            Word* words = partOf(whole_, half * limbs_);
            for (std::size_t dropped = limbs_ - 1; dropped >= kept; dropped--) drop(words, dropped);
            for (std::size_t index = 0; index < kept; index++) {
                kernels_.forward(primes_[index], words + index * size_,
                                 &result.words[(half * kept + index) * size_]);
            }
        }
        return result;
    }

private:
    // An empty buffer is zero.
    struct Sum {
        Buffer<Word> linear;    // coefficient form
        Buffer<Word> products;  // evaluation form, divided by the size
    };

    // 2^12 signed words of 50 bits cannot overflow 64.
    static constexpr int kMaxUnreduced = (1 << 12) - kTileSize;

    // A part is one limb of one of the two polynomials.
    Word* partOf(Buffer<Word>& pair, std::size_t part) const {
        pair.resize(2 * limbs_ * size_);
        return &pair[part * size_];
    }

    const Word* partOrNull(const Buffer<Word>& pair, std::size_t part) const {
        return pair.empty() ? nullptr : &pair[part * size_];
    }

    Word* unpack(int queued, std::size_t part, std::size_t place) {
        const std::uint8_t* bytes = &queue_[queued].at(part * ring_.packedLimbBytes());
        if (!kernels_.unpack(size_, primes_[part % limbs_].modulus, bytes, workAt(place))) {
            throw MalformedData("a ciphertext holds a word that is not below its prime");
        }
        return workAt(place);
    }

    Word* workAt(std::size_t place) {
        work_[place].resize(size_ + kTileOverhang);
        return work_[place].data();
    }

    void foldQueue() {
        if (tile_.count == 0) return;
        for (std::size_t part = 0; part < 2 * limbs_; part++) {
            for (int i = 0; i < tile_.count; i++) tile_.inputs[i] = unpack(i, part, i);
            for (int i = 0; i < kRangeSums; i++) tile_.rangeSums[i] = partOf(sums_[i].linear, part);
            for (int i = 0; i < tile_.residuals; i++) {
                tile_.hashes[i] = partOf(sums_[kRangeSums + i].linear, part);
            }
            kernels_.foldTile(primes_[part % limbs_], tile_);
        }
        unreduced_ += tile_.count;
        tile_.count = tile_.residuals = 0;
        if (unreduced_ >= kMaxUnreduced) reduceRangeSums();
    }

    void reduceRangeSums() {
        if (unreduced_ == 0) return;
        for (int i = 0; i < kRangeSums; i++) {
            for (std::size_t part = 0; part < 2 * limbs_; part++) {
                kernels_.reduceSigned(primes_[part % limbs_], partOf(sums_[i].linear, part));
            }
        }
        unreduced_ = 0;
    }

    template <class Sink>
    void encryptSum(const Sum& sum, const Finish& finish, Sink sink) {
        std::int64_t* secret = samples_.data();
        std::int64_t* noise = secret + size_;
        kernels_.sampleTernary(size_, finish.random, secret);
        kernels_.sampleNoise(2 * size_, noiseTail(), finish.random + 2 * size_, noise);
        for (std::size_t index = 0; index < limbs_; index++) {
            const Limb& limb = primes_[index];
            kernels_.forwardToFactors(limb, {nullptr, secret, limb.sizeInverse}, factors_.data());
            Integers message{};
            if (finish.message) {
                message = finish.message->times(finish.messageMultiplier.modulo(limb.modulus));
            }
            for (std::size_t half = 0; half < 2; half++) {
                std::size_t part = half * limbs_ + index;
                Encryption terms{&key_.words[(half * key_.limbs + index) * size_],
                                 factors_.data(),
                                 noise + half * size_,
                                 partOrNull(sum.products, part),
                                 partOrNull(sum.linear, part),
                                 finish.linear.modulo(limb.modulus),
                                 half == 0 && finish.message ? &message : nullptr};
                kernels_.encrypt(limb, terms, workAt(0));
                sink(part, workAt(0));
            }
        }
    }

    void drop(Word* polynomial, std::size_t dropped) const {
        Word prime = primes_[dropped].modulus;
        for (std::size_t index = 0; index < dropped; index++) {
            const Limb& limb = primes_[index];
            kernels_.rescale(limb, polynomial + dropped * size_, prime,
                             inverseMod(prime, limb.modulus), polynomial + index * size_);
        }
    }

    const Kernels& kernels_;
    const std::vector<Limb>& primes_;
    const RawPair& key_;
    const std::size_t size_;
    Buffer<Word> factors_, whole_;
    Buffer<std::int64_t> samples_;
    std::array<Buffer<Word>, kTileSize> work_;
    std::array<Buffer<std::uint8_t>, kTileSize> queue_;
    std::array<Sum, kMaxSums> sums_;
    Tile tile_{};
    int unreduced_ = 0;
};

}  // namespace

std::unique_ptr<Engine> fusedEngine(const Ring& ring, const Kernels& kernels,
                                    const RawPair& publicKey, std::size_t limbs) {
    return std::make_unique<FusedEngine>(ring, kernels, publicKey, limbs);
}

}  // namespace authcsher
