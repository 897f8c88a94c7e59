#pragma once

#include "ckks/keys.h"

namespace authcsher {

// Returns an engine that uses OpenFHE's own arithmetic and samplers. The key must outlive it.
std::unique_ptr<Engine> openFheEngine(const PublicKey& key, std::size_t limbs);

}  // namespace authcsher
