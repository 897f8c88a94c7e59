// The immutable objects behind handles, and what each counts against the memory limit.
#pragma once

#include "ckks/ciphertext.h"
#include "jni/handles.h"
#include "kernels/dispatch.h"

namespace authcsher {

// Exact arithmetic is not in OpenFHE, so the engine of that name does it on the portable kernels.
inline const Kernels& kernelsOf(int engine) {
    auto kind = static_cast<EngineKind>(engine);
    const Kernels* kernels =
        kernelsFor(kind == EngineKind::kOpenFhe ? EngineKind::kPortable : kind);
    require(kernels != nullptr, "this CPU cannot run that engine");
    return *kernels;
}

inline std::size_t limbBytes(const Context& context) {
    return context.ring().size() * sizeof(Word);
}

inline std::size_t footprint(const SecretKey& key) {
    return key.context.limbs() * limbBytes(key.context);
}
inline std::size_t footprint(const PublicKey& key) {
    return 4 * key.context.limbs() * limbBytes(key.context);
}
inline std::size_t footprint(const Ciphertext& value) {
    return 2 * value.limbs() * limbBytes(value.context);
}

inline std::size_t footprint(const SwitchKey& key) {
    return SwitchKey::polynomials(key.context) * SwitchKey::polynomialBytes(key.context);
}

template <class T>
std::int64_t handleOf(T object) {
    std::size_t bytes = footprint(object);
    return handles().add(std::make_shared<const T>(std::move(object)), bytes);
}

template <class T>
std::shared_ptr<const T> objectOf(std::int64_t handle) {
    return handles().get<const T>(handle);
}

}  // namespace authcsher
