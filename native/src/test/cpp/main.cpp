#include <iostream>

#include "harness.h"
#include "kernels/dispatch.h"

namespace authcsher {
extern const Kernels kEmulatedIfmaKernels;
}

int main() {
    using namespace authcsher;
    std::map<std::string, const Kernels*> sets{
        {"portable", kernelsFor(EngineKind::kPortable)},
        {"avx2", kernelsFor(EngineKind::kAvx2)},
        {"avx512", kernelsFor(EngineKind::kAvx512)},
        {"avx512-ifma", kernelsFor(EngineKind::kAvx512Ifma)}};
#if defined(__x86_64__)
    if (sets["avx512"]) sets["emulated-ifma"] = &kEmulatedIfmaKernels;
#endif
    int failures = 0;
    for (const auto& [set, kernels] : sets) {
        if (!kernels) {
            std::cout << set << ": not on this CPU\n";
            continue;
        }
        int passed = 0;
        for (const auto& [name, test] : kernelTests()) {
            try {
                test(*kernels);
                passed++;
            } catch (const std::exception& error) {
                std::cout << "FAILED " << name << " on " << set << ": " << error.what() << "\n";
                failures++;
            }
        }
        std::cout << set << ": " << passed << " of " << kernelTests().size() << " passed\n";
    }
    return failures != 0 || kernelTests().empty();
}
