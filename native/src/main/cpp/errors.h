#pragma once

#include <stdexcept>

namespace authcsher {

// This is thrown for bytes that are not the key or ciphertext that they were given as.
struct MalformedData : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct IllegalState : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}

}  // namespace authcsher
