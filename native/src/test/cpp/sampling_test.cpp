// Checks the distributions of secrets and noise, and that drawing them takes one path through the
// code.
#include <signal.h>
#include <ucontext.h>

#include <cmath>

#include "engine/ring.h"
#include "harness.h"

namespace authcsher {
namespace {

constexpr std::size_t kSamples = 1 << 20;

template <class Probability>
double chiSquared(const std::vector<std::int64_t>& samples, int limit, Probability probability) {
    std::map<std::int64_t, double> counts;
    for (std::int64_t sample : samples) counts[sample]++;
    double statistic = 0;
    for (int value = -limit; value <= limit; value++) {
        double expected = probability(value) * samples.size();
        statistic += std::pow(counts[value] - expected, 2) / expected;
    }
    return statistic;
}

KERNEL_TEST(secretsAreUniformAndIndependentTernary) {
    std::vector<std::int64_t> samples(kSamples), joint(kSamples / 4);
    kernels.sampleTernary(kSamples, seededBytes(2 * kSamples, 1).data(), samples.data());
    for (std::int64_t sample : samples) EXPECT(std::abs(sample) <= 1);
    // The four samples that share a random word become one number from -40 to 40.
    for (std::size_t i = 0; i < kSamples; i++)
        joint[i % joint.size()] = 3 * joint[i % joint.size()] + samples[i];
    EXPECT(chiSquared(joint, 40, [](int) { return 1.0 / 81; }) < 125);  // p = 0.001
}

KERNEL_TEST(noiseIsTheStandardDiscreteGaussian) {
    std::vector<std::int64_t> samples(kSamples);
    kernels.sampleNoise(kSamples, noiseTail(), seededBytes(8 * kSamples, 2).data(), samples.data());
    auto density = [](int x) {
        return std::exp(-x * x / (2 * 3.19 * 3.19)) / (3.19 * std::sqrt(2 * M_PI));
    };
    EXPECT(chiSquared(samples, 13, density) < 54);  // p = 0.001

    // On each side of every threshold, it agrees with the plain count of the portable set.
    std::vector<Word> edges;
    for (int k = 0; k < kNoiseTailSize; k++) {
        edges.insert(edges.end(), {2 * noiseTail()[k], 2 * noiseTail()[k] - 1});
    }
    std::vector<std::int64_t> expected(edges.size());
    auto* bytes = reinterpret_cast<const std::uint8_t*>(edges.data());
    kernels.sampleNoise(edges.size(), noiseTail(), bytes, samples.data());
    kPortableKernels.sampleNoise(edges.size(), noiseTail(), bytes, expected.data());
    EXPECT(std::equal(expected.begin(), expected.end(), samples.begin()));

    kernels.sampleNoise(8, noiseTail(), std::vector<std::uint8_t>(64).data(), samples.data());
    EXPECT(samples[0] >= 9 * 3.19 - 1);  // the tail is not cut short
}

#if defined(__x86_64__)
volatile Word traceHash, traceLength;

// Single-steps the body with the trap flag, and hashes the address of every instruction run.
__attribute__((noinline)) Word traceOf(const std::function<void()>& body) {
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int, siginfo_t*, void* context) {
        traceHash =
            traceHash * 1000003 + static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
        traceLength = traceLength + 1;
    };
    sigaction(SIGTRAP, &action, nullptr);
    traceHash = 0;
    traceLength = 0;
    asm volatile("pushf; orq $0x100, (%%rsp); popf" ::: "memory", "cc");
    body();
    asm volatile("pushf; andq $~0x100, (%%rsp); popf" ::: "memory", "cc");
    EXPECT(traceLength > 10);
    return traceHash;
}

KERNEL_TEST(samplingRunsTheSameInstructionsWhateverTheRandomBytes) {
    constexpr std::size_t kCount = 32;
    std::vector<std::uint8_t> random;
    std::vector<std::int64_t> samples(kCount);
    const Word* tail = noiseTail();
    auto pathsThrough = [&](const std::function<void()>& body) {
        std::map<Word, int> paths;
        for (auto bytes : {seededBytes(8 * kCount, 1), seededBytes(8 * kCount, 2),
                           std::vector<std::uint8_t>(8 * kCount, 0),
                           std::vector<std::uint8_t>(8 * kCount, 0xff)}) {
            random = bytes;
            paths[traceOf(body)]++;
        }
        return paths.size();
    };
    EXPECT(pathsThrough([&] {
               kernels.sampleTernary(kCount, random.data(), samples.data());
               kernels.sampleNoise(kCount, tail, random.data(), samples.data());
           }) == 1);
    // The trace does notice a loop that depends on the bytes.
    EXPECT(pathsThrough([&] {
               for (volatile int i = 0; i < 8 + random[0] % 8;) i = i + 1;
           }) > 1);
}
#endif

}  // namespace
}  // namespace authcsher
