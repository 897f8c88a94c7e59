#include "ckks/ciphertext.h"

#include "ckks/levels.h"
#include "errors.h"
#include "exact/integer_slots.h"
#include "math/dftransform.h"

namespace authcsher {
namespace {

void requireSame(const Context& a, const Context& b) {
    require(&a == &b, "the operands belong to different contexts");
}

// OpenFHE aligns operands by their level alone, so any other scale would give a wrong answer.
void requireWorkingScale(const Ciphertext& ciphertext) {
    double expected = std::pow(ciphertext.context.scaleAt(ciphertext.limbs()), ciphertext.degree());
    require(std::abs(ciphertext.scale() / expected - 1) < 0x1p-40,
            "the ciphertext is not at its level's working scale");
}

void requireEncodable(const Context& context, const std::vector<double>& slots) {
    require(!slots.empty() && slots.size() <= context.ring().slots(),
            "the number of values must be from 1 to the number of slots");
    for (double slot : slots) require(std::abs(slot) <= 0x1p40, "a value is not within 2^40");
}

std::size_t limbsOnceRescaled(const Ciphertext& ciphertext) {
    return ciphertext.limbs() + 1 - ciphertext.degree();
}

// Returns the ciphertext at the working scale of that level and degree, which must not be above its
// own.
Ciphertext lowered(const Ciphertext& ciphertext, std::size_t limbs, int degree) {
    if (ciphertext.limbs() == limbs && ciphertext.degree() == degree) return ciphertext;
    if (ciphertext.degree() == 2) return lowered(ciphertext.rescale(), limbs, degree);
    const Context& context = ciphertext.context;
    if (degree == 1) return lowered(ciphertext, limbs + 1, 2).rescale();
    long double scale = context.scaleAt(limbs);
    return Ciphertext::of(
        context,
        scaled(context, ciphertext.value->GetElements(), limbs, scale * scale / ciphertext.scale()),
        2, static_cast<double>(scale * scale));
}

// Runs Garner's algorithm with centred digits, so that a small integer has zeros in its high
// digits. Visit gets each prime in turn, and a function that gives each coefficient's digit for it.
// The first prime comes last, since its digits are too large to be subtracted under the others.
template <class Visit>
void forEachDigit(const Ciphertext& ciphertext, const SecretKey& key, Visit visit) {
    requireSame(ciphertext.context, key.context);
    const Kernels& kernels = fastestKernels();
    const std::vector<Limb>& primes = key.context.ring().limbs(kernels);
    const Pair& pair = ciphertext.value->GetElements();
    std::vector<Buffer<Word>> phase;
    for (std::size_t i = 0; i < ciphertext.limbs(); i++) {
        const Word* first = wordsOf(pair.at(0).GetElementAtIndex(i));
        Word* words = phase.emplace_back(first, first + primes[i].size).data();
        kernels.addProduct(primes[i], wordsOf(pair.at(1).GetElementAtIndex(i)),
                           wordsOf(key.key->GetPrivateElement().GetElementAtIndex(i)), words);
        kernels.inverse(primes[i], words, words);
    }
    for (; !phase.empty(); phase.pop_back()) {
        Word prime = primes[phase.size() - 1].modulus;
        const Word* digits = phase.back().data();
        visit(prime, [&](std::size_t i) {
            return static_cast<std::int64_t>(digits[i] - (digits[i] > prime / 2) * prime);
        });
        for (std::size_t i = 0; i + 1 < phase.size(); i++) {
            kernels.rescale(primes[i], digits, prime, inverseMod(prime, primes[i].modulus),
                            phase[i].data());
        }
    }
}

void requirePlainOperand(const Ciphertext& ciphertext, const std::vector<double>& numbers) {
    requireWorkingScale(ciphertext);
    require(ciphertext.degree() == 1 && ciphertext.limbs() >= 2,
            "a plaintext needs a rescaled ciphertext with a level left");
    requireEncodable(ciphertext.context, numbers);
}

lbcrypto::Plaintext plaintextFor(const Ciphertext& ciphertext, const std::vector<double>& slots) {
    return ciphertext.context.openFhe()->MakeCKKSPackedPlaintext(slots, 1,
                                                                 ciphertext.value->GetLevel());
}

}  // namespace

Ciphertext Ciphertext::of(const Context& context, std::vector<Polynomial> pair, int degree,
                          double scale) {
    std::size_t limbs = pair.at(0).GetNumOfElements();
    if (degree < 1 || degree > 2 || limbs < static_cast<std::size_t>(degree) ||
        !(scale >= 1 && scale <= 0x1p200)) {
        throw MalformedData("a ciphertext has an impossible scale");
    }
    auto value = std::make_shared<lbcrypto::CiphertextImpl<Polynomial>>(context.openFhe());
    value->SetElements(std::move(pair));
    value->SetEncodingType(lbcrypto::CKKS_PACKED_ENCODING);
    value->SetSlots(context.ring().slots());
    value->SetLevel(context.limbs() - limbs);
    value->SetNoiseScaleDeg(degree);
    value->SetScalingFactor(scale);
    return {context, value};
}

Ciphertext Ciphertext::encrypt(const PublicKey& key, const std::vector<double>& slots) {
    requireEncodable(key.context, slots);
    Context::Lock lock(key.context);
    const auto& openFhe = key.context.openFhe();
    return {key.context, openFhe->Encrypt(key.key, openFhe->MakeCKKSPackedPlaintext(slots))};
}

Ciphertext Ciphertext::add(const Ciphertext& other) const {
    requireSame(context, other.context);
    requireWorkingScale(*this);
    requireWorkingScale(other);
    auto height = [](const Ciphertext& c) { return std::pair(c.limbs(), -c.degree()); };
    bool lower = height(*this) <= height(other);
    const Ciphertext& low = lower ? *this : other;
    Ciphertext high = lowered(lower ? other : *this, low.limbs(), low.degree());
    return of(context, sum(context, low.value->GetElements(), high.value->GetElements()),
              low.degree(), low.scale());
}

Ciphertext Ciphertext::multiply(const Ciphertext& other, const SwitchKey& key) const {
    requireSame(context, other.context);
    requireSame(context, key.context);
    requireWorkingScale(*this);
    requireWorkingScale(other);
    require(key.steps == 0, "multiplying needs the relinearisation key");
    std::size_t level = std::min(limbsOnceRescaled(*this), limbsOnceRescaled(other));
    require(level >= 2, "no level is left for a multiplication");
    Ciphertext left = lowered(*this, level, 1);
    Ciphertext right = value == other.value ? left : lowered(other, level, 1);
    Context::Lock lock(context);
    if (context.parameters().GetNumPerPartQ() > 1) {
        return {context,
                context.openFhe()->GetScheme()->EvalMult(left.value, right.value, key.key)};
    }
    return of(context, product(left.value->GetElements(), right.value->GetElements(), key), 2,
              left.scale() * right.scale());
}

Ciphertext Ciphertext::multiply(std::int64_t factor) const {
    return of(context, scaled(context, value->GetElements(), limbs(), factor), degree(), scale());
}

Ciphertext Ciphertext::addPlain(const std::vector<double>& numbers) const {
    requirePlainOperand(*this, numbers);
    Context::Lock lock(context);
    if (numbers.size() == 1) return {context, context.openFhe()->EvalAdd(value, numbers[0])};
    lbcrypto::Plaintext plaintext = plaintextFor(*this, numbers);
    return {context, context.openFhe()->EvalAdd(value, plaintext)};
}

Ciphertext Ciphertext::multiplyPlain(const std::vector<double>& numbers) const {
    requirePlainOperand(*this, numbers);
    if (numbers.size() == 1) {
        long double factor = static_cast<long double>(numbers[0]) * scale();
        return of(context, scaled(context, value->GetElements(), limbs(), factor), 2,
                  scale() * scale());
    }
    Context::Lock lock(context);
    return {context, context.openFhe()->EvalMult(value, plaintextFor(*this, numbers))};
}

Ciphertext Ciphertext::unscaled(std::size_t count) const {
    require(count >= 1 && count <= limbs(), "the ciphertext does not have that many limbs");
    std::vector<Polynomial> pair = value->GetElements();
    for (Polynomial& half : pair) half.DropLastElements(limbs() - count);
    return of(context, std::move(pair), 1, context.scaleAt(count));
}

Ciphertext Ciphertext::divideByLastPrime() const {
    require(limbs() >= 2, "no prime is left to divide by");
    return of(context, rescaled(context, value->GetElements()), 1, context.scaleAt(limbs() - 1));
}

Ciphertext Ciphertext::rotate(const SwitchKey& key) const {
    requireSame(context, key.context);
    require(key.steps != 0, "rotating needs a rotation key");
    Context::Lock lock(context);
    auto scheme = context.openFhe()->GetScheme();
    std::uint32_t index = scheme->FindAutomorphismIndex(key.steps, 2 * context.ring().size());
    return {context, scheme->EvalAtIndex(value, key.steps, {{index, key.key}})};
}

Ciphertext Ciphertext::rescale() const {
    require(degree() == 2, "only a product can be rescaled, and only once");
    return of(context, rescaled(context, value->GetElements()), 1,
              scale() / static_cast<double>(context.ring().moduli()[limbs() - 1]));
}

Ciphertext Ciphertext::addEncrypted(const PublicKey& key, Buffer<Word> coefficients,
                                    const std::uint8_t* random) const {
    requireSame(context, key.context);
    const Kernels& kernels = fastestKernels();
    const Ring& ring = context.ring();
    require(coefficients.size() == limbs() * ring.size(), "a polynomial has the wrong length");
    RawPair pair =
        fusedEngine(ring, kernels, key.raw, limbs())->finish(0, {{1, 0}, nullptr, {}, 0, random});
    for (std::size_t index = 0; index < limbs(); index++) {
        const Limb& limb = ring.limbs(kernels)[index];
        Word *words = &coefficients[index * ring.size()], *first = &pair.words[index * ring.size()];
        require(*std::max_element(words, words + ring.size()) < limb.modulus,
                "a residue must be below its prime");
        kernels.forward(limb, words, words);
        kernels.scaleAdd(limb, words, 1, first, first);
    }
    return of(context, sum(context, context.toPolynomials(pair), value->GetElements()), degree(),
              scale());
}

std::vector<double> Ciphertext::decrypt(const SecretKey& key) const {
    requireSame(context, key.context);
    requireWorkingScale(*this);
    Context::Lock lock(context);
    lbcrypto::Plaintext plaintext;
    context.openFhe()->Decrypt(value, key.key, &plaintext);
    return plaintext->GetRealPackedValue();
}

std::vector<double> Ciphertext::phase(const SecretKey& key) const {
    std::vector<long double> sums(context.ring().size());
    long double radix = 1 / static_cast<long double>(scale());
    forEachDigit(*this, key, [&](Word prime, auto digit) {
        for (std::size_t i = 0; i < sums.size(); i++) sums[i] += radix * digit(i);
        radix *= prime;
    });
    return {sums.begin(), sums.end()};
}

Buffer<Word> Ciphertext::integerSlots(const SecretKey& key, Word modulus) const {
    const IntegerSlots& slots = IntegerSlots::of(context.ring().size(), modulus);
    Buffer<Word> sums(context.ring().size());
    // This multiple of the modulus makes every digit positive.
    const Word lift = ((Word{1} << kWordBits) / modulus + 1) * modulus;
    Word radix = 1;
    forEachDigit(*this, key, [&](Word prime, auto digit) {
        for (std::size_t i = 0; i < sums.size(); i++) {
            sums[i] = (sums[i] + static_cast<__uint128_t>(radix) * (digit(i) + lift)) % modulus;
        }
        radix = multiplyMod(radix, prime, modulus);
    });
    slots.decode(sums.data());
    return sums;
}

std::vector<std::complex<double>> Ciphertext::phaseSlots(const SecretKey& key) const {
    std::vector<double> coefficients = phase(key);
    std::vector<std::complex<double>> slots(context.ring().slots());
    for (std::size_t i = 0; i < slots.size(); i++) {
        slots[i] = {coefficients[i], coefficients[slots.size() + i]};
    }
    Context::Lock lock(context);
    lbcrypto::DiscreteFourierTransform::FFTSpecial(slots, 2 * context.ring().size());
    return slots;
}

}  // namespace authcsher
