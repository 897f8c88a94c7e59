// This test is built with ThreadSanitizer, which fails it for a race even where the bytes come out
// right.
#include <future>
#include <iostream>

#include "ckks/export.h"

namespace {

using namespace authcsher;

// Only a process's first exports add to cereal's tables. The contexts differ, since the reference
// counts of a shared one would order the threads.
bool firstExportsAgreeWithLaterOnes() {
    const Context& small = Context::of(14, 2);
    const Context& large = Context::of(14, 3);
    // A context's first lock is exclusive, which would order them too.
    for (const Context* context : {&small, &large}) Context::Lock warming(*context);

    auto ofSmall = std::async(std::launch::async, [&] { return exportToOpenFhe(small); });
    auto ofLarge = std::async(std::launch::async, [&] { return exportToOpenFhe(large); });
    std::vector first{ofSmall.get(), ofLarge.get()};
    return first == std::vector{exportToOpenFhe(small), exportToOpenFhe(large)};
}

}  // namespace

int main() {
    if (!firstExportsAgreeWithLaterOnes()) {
        std::cerr << "FAILED race: exports from two threads differ from those of one\n";
        return 1;
    }
}
