#include "bootstrap/slot_transform.h"

#include "math/dftransform.h"

namespace authcsher {
namespace {

using Complex = std::complex<double>;

constexpr int kStages = 3, kStageBits = 5;
constexpr std::size_t kRadix = 1 << kStageBits, kBabySteps = 8;
constexpr std::size_t kSlots = 1 << (kStages * kStageBits), kOrder = 4 * kSlots;
static_assert(2 * kSlots == 1 << BootstrapKey::kRingBits && kTransformDrift == kSlots / kRadix - 1);

// Returns an entry of the matrix of the five layers of butterflies that mix slots a multiple of
// stride apart. One path leads from a column to a row, so the entry is one root of unity.
Complex butterflies(std::size_t stride, std::size_t row, std::size_t column) {
    struct Tables {
        std::vector<Complex> roots;
        std::vector<std::size_t> powersOfFive{1}, reversed{0};
        Tables() {
            for (std::size_t i = 0; i < kOrder; i++) {
                roots.emplace_back(std::polar(1.0L, 2 * M_PIl * i / kOrder));
            }
            for (std::size_t i = 1; i < kSlots; i++) {
                powersOfFive.push_back(powersOfFive.back() * 5 % kOrder);
                reversed.push_back(reversed[i / 2] / 2 + i % 2 * kSlots / 2);
            }
        }
    };
    static const Tables& tables = *new Tables;
    std::size_t mixed = (kRadix - 1) * stride;
    if ((row ^ column) & ~mixed) return 0;
    return tables.roots[tables.powersOfFive[row] * tables.reversed[column & mixed] % kOrder];
}

// OpenFHE's own encoder drops imaginary parts.
Polynomial encodeComplex(const Context& context, std::vector<Complex> slots, std::size_t limbs) {
    lbcrypto::DiscreteFourierTransform::FFTSpecialInv(slots, kOrder);
    double scale = context.scaleAt(limbs);
    std::vector<std::int64_t> coefficients(2 * kSlots);
    for (std::size_t i = 0; i < kSlots; i++) {
        coefficients[i] = std::llround(slots[i].real() * scale);
        coefficients[kSlots + i] = std::llround(slots[i].imag() * scale);
    }
    Polynomial plaintext(context.primes(limbs), Format::COEFFICIENT, true);
    for (auto& limb : plaintext.GetAllElements()) {
        auto prime = static_cast<std::int64_t>(modulusOf(limb));
        std::transform(coefficients.begin(), coefficients.end(), wordsOf(limb), [&](auto x) {
            x %= prime;
            return x < 0 ? x + prime : x;
        });
    }
    plaintext.SwitchFormat();
    return plaintext;
}

// Diagonals are encoded as they are needed, since keeping them would take gigabytes.
template <class Diagonal>
Ciphertext weightedSum(const std::vector<Ciphertext>& terms, Diagonal diagonal) {
    const Context& context = terms[0].context;
    std::size_t limbs = terms[0].limbs();
    Context::Lock lock(context);
    std::vector<Polynomial> sum(2, Polynomial(context.primes(limbs), Format::EVALUATION, true));
    std::vector<Complex> slots(kSlots);
    for (std::size_t term = 0; term < terms.size(); term++) {
        for (std::size_t slot = 0; slot < kSlots; slot++) slots[slot] = diagonal(term, slot);
        Polynomial weights = encodeComplex(context, slots, limbs);
        for (int half : {0, 1}) sum[half] += terms[term].value->GetElements()[half] * weights;
    }
    return Ciphertext::of(context, std::move(sum), 2, std::pow(context.scaleAt(limbs), 2));
}

// Applies the matrix by baby steps and giant steps. Each kind of step repeats one rotation, so it
// needs one key. The rotations add to the drift.
template <class Matrix>
Ciphertext applyStage(Ciphertext value, std::size_t stride, std::size_t& drift, Matrix matrix,
                      const BootstrapKey& key) {
    std::vector<Ciphertext> babies;
    for (std::size_t baby = 0; baby < kBabySteps; baby++) {
        if (baby > 0) value.value = key.rotate(value, stride).value;
        babies.push_back(value.degree() == 2 ? value.rescale() : value);
    }
    // At the widest stride, the diagonals below the main one wrap around onto those above it.
    bool wraps = stride * kRadix == kSlots;
    std::size_t giants = (wraps ? kRadix : 2 * kRadix) / kBabySteps, columnDrift = drift;
    if (!wraps) drift += (kRadix - 1) * stride;
    for (std::size_t giant = giants; giant-- > 0;) {
        Ciphertext sum = weightedSum(babies, [&](std::size_t baby, std::size_t slot) {
            return matrix((slot + drift - giant * kBabySteps * stride) % kSlots,
                          (slot + columnDrift + baby * stride) % kSlots);
        });
        bool first = giant == giants - 1;
        value.value = first ? sum.value : sum.add(key.rotate(value, kBabySteps * stride)).value;
    }
    return value;
}

}  // namespace

// The stages share the factor, since a small one in a single stage would cost it that many bits.
Ciphertext coefficientsToSlots(const Ciphertext& value, double factor, const BootstrapKey& key) {
    double share = std::pow(factor / kSlots, 1.0 / kStages);
    Ciphertext result = value;
    for (std::size_t stride = kSlots / kRadix, drift = 0; stride >= 1; stride /= kRadix) {
        auto matrix = [&](std::size_t row, std::size_t column) {
            return share * std::conj(butterflies(stride, column, row));
        };
        result.value = applyStage(result, stride, drift, matrix, key).value;
    }
    return result;
}

Ciphertext slotsToCoefficients(const Ciphertext& value, Complex factor, const BootstrapKey& key) {
    Complex share = std::pow(factor, 1.0 / kStages);
    Ciphertext result = value;
    for (std::size_t stride = 1, drift = kTransformDrift; stride < kSlots; stride *= kRadix) {
        auto matrix = [&](std::size_t row, std::size_t column) {
            bool isConstant = stride == 1 && column == 0;
            return (isConstant ? share / 2.0 : share) * butterflies(stride, row, column);
        };
        result.value = applyStage(result, stride, drift, matrix, key).value;
    }
    return result;
}

}  // namespace authcsher
