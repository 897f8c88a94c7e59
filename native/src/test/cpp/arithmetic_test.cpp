// Compares the kernels with OpenFHE, word for word.
#include <cstring>

#include "ckks/ciphertext.h"
#include "ckks/openfhe_engine.h"
#include "engine/loops.h"
#include "harness.h"

namespace authcsher {
namespace {

// Returns uniform words, and the extremes that lazy reduction must survive.
std::vector<Polynomial> samplePolynomials(const Context& context, Format format) {
    std::mt19937_64 random(7);
    std::vector<Polynomial> polynomials;
    std::vector<std::function<Word(Word)>> patterns{
        [&](Word prime) { return random() % prime; }, [](Word prime) { return prime - 1; },
        [&](Word prime) { return random() % 2 * (prime - 1); },
        [&](Word prime) { return prime / 2 + random() % 2; }};
    for (const auto& pattern : patterns) {
        auto& polynomial = polynomials.emplace_back(context.primes(context.limbs()), format, true);
        for (auto& limb : polynomial.GetAllElements()) {
            std::generate_n(wordsOf(limb), limb.GetLength(),
                            [&] { return pattern(modulusOf(limb)); });
        }
    }
    return polynomials;
}

KERNEL_TEST(transformsMatchOpenFhe) {
    for (int ringBits = 14; ringBits <= 16; ringBits++) {
        const Context& context = Context::of(ringBits, 4);
        Context::Lock lock(context);
        const auto& limbs = context.ring().limbs(kernels);
        for (Format format : {Format::COEFFICIENT, Format::EVALUATION}) {
            auto transform = format == Format::COEFFICIENT ? kernels.forward : kernels.inverse;
            for (Polynomial polynomial : samplePolynomials(context, format)) {
                Polynomial expected = polynomial;
                expected.SwitchFormat();
                for (std::size_t i = 0; i < limbs.size(); i++) {
                    Word* words = wordsOf(polynomial.GetAllElements()[i]);
                    transform(limbs[i], words, words);
                    EXPECT(std::equal(words, words + limbs[i].size,
                                      wordsOf(expected.GetAllElements()[i])));
                }
            }
        }
    }
}

KERNEL_TEST(wideTransformsMatchOpenFhe) {
    for (int ringBits = 14; ringBits <= 16; ringBits++) {
        const Context& context = Context::of(ringBits, 4);
        Context::Lock lock(context);
        const WideLimb& limb = context.specialLimb();
        std::mt19937_64 random(7);
        for (Format format : {Format::COEFFICIENT, Format::EVALUATION}) {
            auto transform =
                format == Format::COEFFICIENT ? kernels.forwardWide : kernels.inverseWide;
            for (Word spread : {limb.modulus, Word{1}}) {
                lbcrypto::NativePoly actual(context.parameters().GetParamsP()->GetParams()[0],
                                            format, true);
                Word* words = wordsOf(actual);
                std::generate_n(words, limb.size,
                                [&] { return limb.modulus - 1 - random() % spread; });
                lbcrypto::NativePoly expected = actual;
                expected.SwitchFormat();
                transform(limb, words, words);
                EXPECT(std::equal(words, words + limb.size, wordsOf(expected)));
            }
        }
    }
}

KERNEL_TEST(tensorsAndScaledTransformsMatchOpenFhe) {
    const Context& context = Context::of(14, 4);
    Context::Lock lock(context);
    auto values = samplePolynomials(context, Format::EVALUATION);
    for (const Polynomial& extreme : values) {
        for (std::size_t i = 0; i < context.limbs(); i++) {
            const Limb& limb = context.ring().limbs(kernels)[i];
            const auto &a = extreme.GetElementAtIndex(i), &b = values[0].GetElementAtIndex(i);
            lbcrypto::NativeInteger scalar = limb.modulus - 2;
            auto first = a, second = a, third = a, scaled = a;
            kernels.addTensor(limb,
                              {{wordsOf(a), wordsOf(a)},
                               {wordsOf(a), wordsOf(b)},
                               {wordsOf(first), wordsOf(second), wordsOf(third)}},
                              limb.modulus - 2);
            EXPECT(first == a + a * a * scalar && third == a + a * b * scalar);
            EXPECT(second == a + (a * a + a * b) * scalar);
            kernels.inverse(limb, wordsOf(a), wordsOf(scaled));
            kernels.forwardScaled(limb, wordsOf(scaled), limb.modulus - 2, wordsOf(scaled));
            EXPECT(scaled == a * scalar);
        }
    }
}

// Under this key, and with these bytes, the fused engine's fresh encryption is exactly zero.
struct Noiseless {
    explicit Noiseless(const Context& context)
        : key{context.limbs(), Buffer<Word>(2 * context.limbs() * context.ring().size())},
          random(kRandomBytesPerCoefficient * context.ring().size(), 0xff) {}

    RawPair key;
    Bytes random;
};

KERNEL_TEST(foldMatchesOpenFhe) {
    const Context& context = Context::of(14, 4);
    Noiseless noiseless(context);
    auto engine = fusedEngine(context.ring(), kernels, noiseless.key, 4);
    Context::Lock lock(context);
    auto inputs = samplePolynomials(context, Format::COEFFICIENT);
    std::mt19937_64 random(3);
    Polynomial zero(context.primes(4), Format::EVALUATION, true);
    std::vector<Polynomial> expected(kRangeSums + 3, zero);
    for (std::size_t round = 0; round < 19; round++) {
        Polynomial input = inputs[round < kTileSize ? 1 : round % inputs.size()];
        context.pack({input, input}, engine->wire());
        input.SwitchFormat();
        std::uint32_t size = context.ring().size();
        std::uint32_t shifts[] = {0, size, 2 * size - 1, std::uint32_t(random() % size),
                                  std::uint32_t(random() % size + size)};
        std::int32_t weights[] = {1 << kMaxWeightBits, -(1 << kMaxWeightBits),
                                  std::int32_t(random() % 65536)};
        engine->fold(shifts, weights, 3);
        for (int i = 0; i < kRangeSums; i++) {
            Polynomial monomial(context.primes(4), Format::COEFFICIENT, true);
            for (auto& limb : monomial.GetAllElements()) limb[shifts[i] % size] = 1;
            monomial.SwitchFormat();
            expected[i] += (shifts[i] < size ? monomial : monomial.Negate()) * input;
        }
        for (int i = 0; i < 3; i++)
            expected[kRangeSums + i] += input.Times(std::int64_t{weights[i]});
    }
    for (std::size_t sum = 0; sum < expected.size(); sum++) {
        RawPair actual = engine->finish(sum, {{1, 0}, nullptr, {}, 0, noiseless.random.data()});
        EXPECT(actual.words == context.toRaw({expected[sum], expected[sum]}).words);
    }
}

KERNEL_TEST(rangeSumsSurviveMoreCiphertextsThanAWordCanAdd) {
    const Context& context = Context::of(14, 4);
    Noiseless noiseless(context);
    auto engine = fusedEngine(context.ring(), kernels, noiseless.key, 1);
    Context::Lock lock(context);
    Polynomial largest = samplePolynomials(context, Format::COEFFICIENT)[1];
    largest.DropLastElements(3);
    constexpr std::int64_t kCount = 8200;
    std::uint32_t shifts[kRangeSums] = {};
    std::int32_t weight = 0;
    for (int i = 0; i < kCount; i++) {
        context.pack({largest, largest}, engine->wire());
        engine->fold(shifts, &weight, 0);
    }
    largest.SwitchFormat();
    Polynomial expected = largest.Times(kCount);
    RawPair actual = engine->finish(0, {{1, 0}, nullptr, {}, 0, noiseless.random.data()});
    EXPECT(actual.words == context.toRaw({expected, expected}).words);
}

KERNEL_TEST(rescaleMatchesOpenFhe) {
    const Context& context = Context::of(14, 4);
    Noiseless noiseless(context);
    auto engine = fusedEngine(context.ring(), kernels, noiseless.key, 4);
    Context::Lock lock(context);
    for (Polynomial input : samplePolynomials(context, Format::COEFFICIENT)) {
        context.pack({input, input}, engine->wire());
        engine->addMultiple(0, {1, 0});
        RawPair actual = engine->finish(0, {{1, 0}, nullptr, {}, 2, noiseless.random.data()});
        input.SwitchFormat();
        auto expected = context.openFhe()->GetScheme()->ModReduceInternal(
            Ciphertext::of(context, {input, input}, 2, 1).value, 2);
        EXPECT(actual.words == context.toRaw(expected->GetElements()).words);
    }
}

KERNEL_TEST(encryptionMatchesOpenFheOnTheSameSamples) {
    const Context& context = Context::of(14, 4);
    std::size_t size = context.ring().size();
    PublicKey key = PublicKey::generate(SecretKey::generate(context));
    Bytes random = seededBytes(kRandomBytesPerCoefficient * size, 5);
    auto engine = fusedEngine(context.ring(), kernels, key.raw, 4);
    engine->encrypt(Plaintext(size), {1, 0}, random.data());

    std::vector<std::int64_t> samples(3 * size);
    kPortableKernels.sampleTernary(size, random.data(), samples.data());
    kPortableKernels.sampleNoise(2 * size, noiseTail(), &random[2 * size], &samples[size]);
    Context::Lock lock(context);
    auto lift = [&](std::size_t index) {
        Polynomial polynomial(context.primes(4), Format::COEFFICIENT, true);
        polynomial = std::vector<std::int64_t>(samples.begin() + index * size,
                                               samples.begin() + (index + 1) * size);
        polynomial.SwitchFormat();
        return polynomial;
    };
    auto actual = context.unpack(engine->wire(), 4, Format::COEFFICIENT);
    for (int half = 0; half < 2; half++) {
        actual[half].SwitchFormat();
        EXPECT(actual[half] == key.key->GetPublicElements()[half] * lift(0) + lift(1 + half));
    }
}

KERNEL_TEST(encoderIsWithinTwoUnitsInTheLastPlace) {
    const Ring& ring = Context::of(14, 4).ring();
    std::mt19937_64 random(9);
    std::vector<double> slots(ring.slots());
    for (double& slot : slots) slot = random() % 2 - 0.5;
    Plaintext actual(ring.size()), expected(ring.size());
    Buffer<Word> work(ring.size());
    kernels.encode(ring.slotTables(), slots.data(), 0x1p71, work.data(), actual.high.data(),
                   actual.low.data());
    ring.encodeExtended(std::vector<long double>(slots.begin(), slots.end()).data(), 0x1p71,
                        expected);
    double squares = 0;
    for (std::size_t i = 0; i < ring.size(); i++) {
        double error = std::ldexp(actual.high[i] - expected.high[i], kSplitBits) +
                       (actual.low[i] - expected.low[i]);
        squares += error * error;
    }
    EXPECT(std::sqrt(squares) / 0x1p71 < 0x1p-52);  // the root mean square error of a slot
}

KERNEL_TEST(extendedEncoderAgreesWithLongDoubles) {
    const Context& context = Context::of(14, 4);
    const Ring& ring = context.ring();
    Noiseless noiseless(context);
    std::mt19937_64 random(9);
    std::vector<double> slots(ring.slots());
    for (double& slot : slots) slot = random() % 2 ? 0x1p24 : -0x1p24;
    Plaintext actual(ring.size()), expected(ring.size());
    fusedEngine(ring, kernels, noiseless.key, 4)->encodeExtended(slots.data(), 70, actual);
    ring.encodeExtended(std::vector<long double>(slots.begin(), slots.end()).data(), 0x1p70,
                        expected);
    double squares = 0;
    for (std::size_t i = 0; i < ring.size(); i++) {
        squares += std::pow(std::ldexp(actual.high[i] - expected.high[i], kSplitBits) +
                                (actual.low[i] - expected.low[i]),
                            2);
    }
    EXPECT(std::sqrt(squares) / 0x1p94 < 0x1p-62);  // relative to a slot
}

KERNEL_TEST(productsAndDivisionsMatchOpenFhe) {
    const Context& context = Context::of(14, 4);
    Context::Lock lock(context);
    std::size_t size = context.ring().size();
    auto values = samplePolynomials(context, Format::EVALUATION);
    Buffer<Word> work(size);
    for (const Polynomial& coefficients : samplePolynomials(context, Format::COEFFICIENT)) {
        // The integers come from the widest prime, so that they exceed the other primes.
        Plaintext integers(size);
        const auto& source = coefficients.GetElementAtIndex(0);
        integers.setCentred(wordsOf(source), modulusOf(source));
        for (const Polynomial& other : values) {
            for (std::size_t i = 0; i < context.limbs(); i++) {
                const Limb& limb = context.ring().limbs(kernels)[i];
                const auto &a = other.GetElementAtIndex(i), &b = values[0].GetElementAtIndex(i);
                auto lifted = source;
                lifted.SwitchModulus(a.GetModulus(), a.GetRootOfUnity(), 0, 0);
                lifted.SwitchFormat();
                lbcrypto::NativeInteger scalar = limb.modulus / 3;
                auto first = a, second = a, third = a, quotient = a;
                kernels.addPairProduct(
                    limb, integers.times(limb.modulus / 3),
                    {{wordsOf(a), wordsOf(b)}, {wordsOf(first), wordsOf(second)}}, work.data());
                kernels.addProduct(limb, wordsOf(a), wordsOf(a), wordsOf(third));
                kernels.subtractAndScale(limb, wordsOf(a), integers.times(limb.modulus / 3),
                                         work.data(), wordsOf(quotient));
                EXPECT(first == a + a * lifted * scalar && second == a + b * lifted * scalar);
                EXPECT(third == a + a * a && quotient == (a - lifted) * scalar);
            }
        }
    }
}

KERNEL_TEST(packingIsTheSameInEverySetAndChecksEveryWord) {
    constexpr std::size_t kSize = 512;
    constexpr Word kModulus = (Word{1} << kWordBits) - 27;
    std::mt19937_64 random(1);
    std::vector<Word> words(kSize), read(kSize);
    for (Word& word : words) word = random() % kModulus;
    Bytes bytes(kSize * kWordBits / 8), expected(bytes.size());
    kernels.pack(kSize, words.data(), bytes.data());
    kPortableKernels.pack(kSize, words.data(), expected.data());
    EXPECT(bytes == expected);
    EXPECT(kernels.unpack(kSize, kModulus, bytes.data(), read.data()) && read == words);
    for (Word& word : words) {
        word = kModulus;
        kernels.pack(kSize, words.data(), bytes.data());
        EXPECT(!kernels.unpack(kSize, kModulus, bytes.data(), read.data()));
        word = kModulus - 1;
    }
}

}  // namespace
}  // namespace authcsher
