#include "ckks/context.h"

#include <omp.h>

#include "errors.h"
#include "kernels/dispatch.h"
#include "math/dftransform.h"

namespace authcsher {

struct OpenFheStatics {
    // The turnstile keeps a stream of readers from starving a writer.
    std::mutex turnstile;
    std::shared_mutex tables;
    // OpenFHE keys its transform tables by prime alone, and two rings can share a prime.
    std::map<Word, std::size_t> ringOfTable;
};

// The linker makes this one object for all copies of the library, which share one OpenFHE.
__attribute__((visibility("default"))) inline OpenFheStatics& openFheStatics() {
    static auto* statics = new OpenFheStatics;
    return *statics;
}

namespace {

using namespace lbcrypto;

constexpr int kMinRingBits = 14, kMaxRingBits = 16, kMaxLimbs = 34;

// A switching key grows with its digits, but wider digits need more special primes, which count
// against security. OpenFHE checks the result against the standard.
int switchingDigits(int ringBits, int limbs) {
    if (ringBits < kMaxRingBits) return limbs;
    constexpr int kSpecialPrimeBits = 60, kScalingBits = kWordBits - 1;
    // These bits allow for the wider first prime, and for primes just above a power of two.
    constexpr int kExtraBits = 2;
    int secureBits = StdLatticeParm::FindMaxQ(HEStd_ternary, HEStd_128_classic, 1u << ringBits);
    int specialPrimes = (secureBits - limbs * kScalingBits - kExtraBits) / kSpecialPrimeBits;
    int limbsPerDigit = (specialPrimes * kSpecialPrimeBits - kExtraBits) / kScalingBits;
    return (limbs + limbsPerDigit - 1) / limbsPerDigit;
}

CryptoContext<Polynomial> generateContext(int ringBits, int limbs) {
    CCParams<CryptoContextCKKSRNS> parameters;
    parameters.SetSecurityLevel(HEStd_128_classic);
    parameters.SetSecretKeyDist(UNIFORM_TERNARY);
    parameters.SetRingDim(1u << ringBits);
    parameters.SetMultiplicativeDepth(limbs - 1);
    parameters.SetNumLargeDigits(switchingDigits(ringBits, limbs));
    parameters.SetFirstModSize(kWordBits);
    parameters.SetScalingModSize(kWordBits - 1);
    parameters.SetScalingTechnique(FLEXIBLEAUTO);
    auto context = GenCryptoContext(parameters);
    context->Enable(PKE | KEYSWITCH | LEVELEDSHE);
    DiscreteFourierTransform::Initialize(2u << ringBits, 1u << (ringBits - 1));
    return context;
}

Ring ringOf(const Polynomial::Params& primes) {
    std::vector<Word> moduli, roots;
    for (const auto& prime : primes.GetParams()) {
        moduli.push_back(prime->GetModulus().ConvertToInt());
        roots.push_back(prime->GetRootOfUnity().ConvertToInt());
    }
    return Ring(primes.GetRingDimension(), moduli, roots);
}

PrimeTables<WideLimb> specialTablesOf(const CryptoParametersRNS& parameters) {
    const auto& prime = *parameters.GetParamsP()->GetParams().at(0);
    auto modulus = prime.GetModulus().ConvertToInt<Word>();
    require(modulus >> 60 == 0, "a special prime must have at most 60 bits");
    return wideTablesFor(prime.GetRingDimension(), modulus, prime.GetRootOfUnity().ConvertToInt());
}

// Callers bring their own threads; OpenMP teams inside them would only compete.
void stayOnThisThread() {
    static std::once_flag once;
    omp_set_num_threads(1);
    std::call_once(once, [] { OpenFHEParallelControls = ParallelControls(); });
}

}  // namespace

const Context& Context::of(int ringBits, int limbs) {
    require(ringBits >= kMinRingBits && ringBits <= kMaxRingBits, "rings are 2^14 to 2^16");
    require(limbs >= 2 && limbs <= kMaxLimbs, "a context has 2 to 34 limbs");
    static auto* contexts = new std::map<std::pair<int, int>, std::unique_ptr<Context>>;
    stayOnThisThread();
    OpenFheStatics& statics = openFheStatics();
    std::lock_guard turn(statics.turnstile);
    std::unique_ptr<Context>& context = (*contexts)[{ringBits, limbs}];
    if (!context) {
        std::unique_lock lock(statics.tables);
        statics.ringOfTable.clear();
        context.reset(new Context(generateContext(ringBits, limbs)));
    }
    return *context;
}

Context::Lock::Lock(const Context& context) {
    stayOnThisThread();
    OpenFheStatics& statics = openFheStatics();
    const Primes& primes = context.parameters().GetParamsQP();
    auto isWarm = [&](const auto& prime) {
        auto table = statics.ringOfTable.find(prime->GetModulus().template ConvertToInt<Word>());
        return table != statics.ringOfTable.end() && table->second == context.ring().size();
    };
    std::lock_guard turn(statics.turnstile);
    if (std::all_of(primes->GetParams().begin(), primes->GetParams().end(), isWarm)) {
        shared_ = std::shared_lock(statics.tables);
        return;
    }
    exclusive_ = std::unique_lock(statics.tables);
    Polynomial(primes, Format::COEFFICIENT, true).SwitchFormat();
    for (const auto& prime : primes->GetParams()) {
        statics.ringOfTable[prime->GetModulus().ConvertToInt<Word>()] = context.ring().size();
    }
}

Context::Context(CryptoContext<Polynomial> openFhe)
    : openFhe_(std::move(openFhe)),
      ring_(ringOf(*openFhe_->GetElementParams())),
      special_(specialTablesOf(parameters())) {
    prefixes_.resize(limbs());
    Polynomial::Params primes = *openFhe_->GetElementParams();
    for (std::size_t count = limbs(); count >= 1; count--) {
        prefixes_[count - 1] = std::make_shared<Polynomial::Params>(primes);
        if (count > 1) primes.PopLastParam();
    }
}

const CryptoParametersRNS& Context::parameters() const {
    return static_cast<const CryptoParametersRNS&>(*openFhe_->GetCryptoParameters());
}

const Primes& Context::primes(std::size_t count) const {
    require(count >= 1 && count <= limbs(), "the context does not have that many limbs");
    return prefixes_[count - 1];
}

double Context::scaleAt(std::size_t count) const {
    require(count >= 1 && count <= limbs(), "the context does not have that many limbs");
    return parameters().GetScalingFactorReal(limbs() - count);
}

std::vector<Polynomial> Context::toPolynomials(const RawPair& raw) const {
    std::vector<Polynomial> pair;
    const Word* words = raw.words.data();
    for (int half = 0; half < 2; half++) {
        for (auto& limb :
             pair.emplace_back(primes(raw.limbs), Format::EVALUATION, true).GetAllElements()) {
            std::copy_n(words, ring_.size(), wordsOf(limb));
            words += ring_.size();
        }
    }
    return pair;
}

RawPair Context::toRaw(const std::vector<Polynomial>& pair) const {
    RawPair raw{pair.at(0).GetNumOfElements(), {}};
    for (const Polynomial& polynomial : pair) {
        for (const auto& limb : polynomial.GetAllElements()) {
            raw.words.insert(raw.words.end(), wordsOf(limb), wordsOf(limb) + ring_.size());
        }
    }
    return raw;
}

void Context::pack(const std::vector<Polynomial>& pair, std::uint8_t* bytes) const {
    for (int half = 0; half < 2; half++) {
        for (const auto& limb : pair.at(half).GetAllElements()) {
            fastestKernels().pack(ring_.size(), wordsOf(limb), bytes);
            bytes += ring_.packedLimbBytes();
        }
    }
}

std::vector<Polynomial> Context::unpack(const std::uint8_t* bytes, std::size_t count,
                                        Format format) const {
    std::vector<Polynomial> pair;
    for (int half = 0; half < 2; half++) {
        for (auto& limb : pair.emplace_back(primes(count), format, true).GetAllElements()) {
            if (!fastestKernels().unpack(ring_.size(), modulusOf(limb), bytes, wordsOf(limb))) {
                throw MalformedData("a ciphertext holds a word that is not below its prime");
            }
            bytes += ring_.packedLimbBytes();
        }
    }
    return pair;
}

}  // namespace authcsher
