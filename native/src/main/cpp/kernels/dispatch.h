#pragma once

#include "kernels/kernels.h"

namespace authcsher {

// The order must match that of the Java enum Engine.
enum class EngineKind { kAvx512Ifma, kAvx512, kAvx2, kPortable, kOpenFhe };

// Returns null if this CPU cannot run the kernels, and for the engine that has none.
const Kernels* kernelsFor(EngineKind kind);

const Kernels& fastestKernels();

}  // namespace authcsher
