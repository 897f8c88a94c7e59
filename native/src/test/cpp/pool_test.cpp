// Holds the BFV and gate kernels to stock OpenFHE, and pins what of OpenFHE they work around.
#include "binfhecontext.h"
#include "ckks/context.h"
#include "harness.h"
#include "pool/bfv.h"
#include "pool/rotation_key.h"
#include "rgsw-acc-cggi.h"

namespace authcsher {
namespace pool {

using lbcrypto::NativePoly;

constexpr std::size_t kSteps = 24;

struct StockGates {
    lbcrypto::BinFHEContext context;
    std::shared_ptr<lbcrypto::RingGSWCryptoParams> parameters;
    lbcrypto::LWEPrivateKey secret;
    lbcrypto::RingGSWACCKey key;

    StockGates() {
        context.GenerateBinFHEContext(lbcrypto::LPF_STD128);
        parameters = context.GetParams()->GetRingGSWParams();
        secret = context.GetLWEScheme()->KeyGen(kSteps, 1 << 15);
        NativePoly ringSecret(parameters->GetPolyParams());
        ringSecret.SetValues(context.KeyGenN()->GetElement(), Format::COEFFICIENT);
        ringSecret.SetFormat(Format::EVALUATION);
        key = lbcrypto::RingGSWAccumulatorCGGI().KeyGenAcc(parameters, ringSecret, secret);
    }
};

void appendCentred(NativePoly polynomial, std::vector<std::int32_t>& out) {
    polynomial.SetFormat(Format::COEFFICIENT);
    for (std::size_t i = 0; i < kGateRing; i++) {
        auto residue = polynomial[i].ConvertToInt<std::int32_t>();
        out.push_back(residue > kGateModulus / 2 ? residue - kGateModulus : residue);
    }
}

KERNEL_TEST(gatesHaveTheParametersOfLpfStd128) {
    (void)kernels;
    StockGates stock;
    const auto& lwe = *stock.context.GetParams()->GetLWEParams();
    EXPECT(lwe.GetN() == kGateRing && lwe.GetQ() == kGateModulus && lwe.Getq() == 2 * kGateRing);
    EXPECT(lwe.Getn() == 556 && lwe.GetqKS() == 1 << 15 && lwe.GetBaseKS() == 32);
    EXPECT(stock.parameters->GetBaseG() == kGadgetBase);
    EXPECT(2 * (stock.parameters->GetDigitsG() - 1) == kGadgetRows);
}

KERNEL_TEST(blindRotationGivesTheIntegersOfOpenFhe) {
    StockGates stock;
    std::vector<std::int32_t> steps, table, exponents, expected;
    std::mt19937 random(1);
    lbcrypto::NativeVector masks(kSteps, 2 * kGateRing);
    for (std::size_t step = 0; step < kSteps; step++) {
        for (int sign = 0; sign < 2; sign++) {
            for (const auto& row : (*stock.key)[0][sign][step]->GetElements()) {
                for (const NativePoly& half : row) appendCentred(half, steps);
            }
        }
        masks[step] = step == 0 ? 0 : random() % (2 * kGateRing);
        exponents.push_back(-masks[step].ConvertToInt<std::int32_t>());
    }
    std::vector pair(2, NativePoly(stock.parameters->GetPolyParams(), Format::COEFFICIENT, true));
    for (std::size_t i = 0; i < kGateRing; i++) pair[1][i] = random() % (kGateModulus / 4);
    appendCentred(pair[1], table);
    for (NativePoly& half : pair) half.SetFormat(Format::EVALUATION);
    auto accumulator = std::make_shared<lbcrypto::RLWECiphertextImpl>(pair);
    lbcrypto::RingGSWAccumulatorCGGI().EvalAcc(stock.parameters, stock.key, accumulator, masks);
    for (const NativePoly& half : accumulator->GetElements()) appendCentred(half, expected);

    std::vector<std::int32_t> actual = RotationKey(kernels, steps).rotate(table, exponents);
    for (std::size_t i = 0; i < expected.size(); i++) {
        EXPECT((actual.at(i) - expected[i]) % kGateModulus == 0);
    }
}

// This is why gate keys are not OpenFHE's: the rows of its 1.4.2 keys share one random half.
KERNEL_TEST(stockGateKeysShowTheirSecret) {
    (void)kernels;
    StockGates stock;
    for (std::size_t step = 0; step < kSteps; step++) {
        const auto& rows = (*stock.key)[0][0][step]->GetElements();
        EXPECT((rows[0][0] != rows[2][0]) == (stock.secret->GetElement()[step] == 1));
    }
}

lbcrypto::CryptoContext<Polynomial> stockBfv() {
    lbcrypto::CCParams<lbcrypto::CryptoContextBFVRNS> parameters;
    parameters.SetSecurityLevel(lbcrypto::HEStd_128_classic);
    parameters.SetPlaintextModulus(kBfvPlainModulus);
    parameters.SetMultiplicativeDepth(0);
    parameters.SetEvalAddCount(1);
    parameters.SetScalingModSize(kWordBits);
    parameters.SetDigitSize(kRelinearizationBits);
    parameters.SetMultiplicationTechnique(lbcrypto::HPS);
    auto context = GenCryptoContext(parameters);
    context->Enable(lbcrypto::PKE | lbcrypto::KEYSWITCH | lbcrypto::LEVELEDSHE);
    return context;
}

Buffer<Word> coefficientsOf(std::vector<Polynomial> polynomials) {
    Buffer<Word> words;
    for (Polynomial& polynomial : polynomials) {
        polynomial.SetFormat(Format::COEFFICIENT);
        const Word* first = wordsOf(polynomial.GetElementAtIndex(0));
        words.insert(words.end(), first, first + kBfvRing);
    }
    return words;
}

KERNEL_TEST(openFheDecryptsTheProductOfItsBfvCiphertexts) {
    auto context = stockBfv();
    EXPECT(context->GetRingDimension() == kBfvRing && context->GetModulus() == kBfvModulus);
    auto keys = context->KeyGen();
    auto relinearization = context->GetScheme()->EvalMultKeyGen(keys.secretKey);
    std::vector<Polynomial> rows;
    for (int digit = 0; digit < kRelinearizationDigits; digit++) {
        rows.push_back(relinearization->GetBVector().at(digit));
        rows.push_back(relinearization->GetAVector().at(digit));
    }
    auto a = context->Encrypt(keys.publicKey, context->MakeCoefPackedPlaintext({3, -2}));
    auto b = context->Encrypt(keys.publicKey, context->MakeCoefPackedPlaintext({100, 0, 7}));

    Buffer<Word> product = multiplyPairs(kernels, coefficientsOf(a->GetElements()),
                                         coefficientsOf(b->GetElements()), coefficientsOf(rows));

    for (int half = 0; half < 2; half++) {
        Polynomial& polynomial = a->GetElements()[half];
        polynomial.SetFormat(Format::COEFFICIENT);
        std::copy_n(&product[half * kBfvRing], kBfvRing, wordsOf(polynomial.GetAllElements()[0]));
        polynomial.SetFormat(Format::EVALUATION);
    }
    lbcrypto::Plaintext plain;
    context->Decrypt(keys.secretKey, a, &plain);
    std::vector<std::int64_t> expected{300, -200, 21, -14};
    expected.resize(kBfvRing);
    EXPECT(plain->GetCoefPackedValue() == expected);
}

// This is why records are bare coefficients.
KERNEL_TEST(stockBfvCiphertextsNameTheirKey) {
    (void)kernels;
    auto context = stockBfv();
    auto ours = context->KeyGen(), theirs = context->KeyGen();
    lbcrypto::Plaintext zero = context->MakeCoefPackedPlaintext({0}), plain;
    auto own = context->Encrypt(ours.publicKey, zero);
    auto foreign = context->Encrypt(theirs.publicKey, zero);
    EXPECT(foreign->GetKeyTag() == theirs.secretKey->GetKeyTag());
    bool refused = false;
    try {
        context->EvalAdd(own, foreign);
    } catch (const std::exception&) {
        refused = true;
    }
    EXPECT(refused);
    context->Decrypt(ours.secretKey, foreign, &plain);
    const auto& values = plain->GetCoefPackedValue();
    EXPECT(std::count(values.begin(), values.end(), 0) < 20);
}

}  // namespace pool
}  // namespace authcsher
