// Java holds numbers, never pointers, so a stale or mistyped handle is an error and not a crash.
#pragma once

#include <any>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "errors.h"

namespace authcsher {

class Handles {
public:
    template <class T>
    std::int64_t add(std::shared_ptr<T> object, std::size_t bytes) {
        std::lock_guard lock(mutex_);
        if (bytes_ + bytes > limit_) {
            throw IllegalState(
                "native memory is at its limit: close handles that are no longer needed, or "
                "raise the system property authcsher.native.maxBytes");
        }
        entries_.emplace(++last_, Entry{std::move(object), bytes});
        bytes_ += bytes;
        return last_;
    }

    // The object stays alive for the caller even if another thread closes it meanwhile.
    template <class T>
    std::shared_ptr<T> get(std::int64_t handle) {
        std::lock_guard lock(mutex_);
        auto entry = entries_.find(handle);
        if (entry == entries_.end()) throw IllegalState("the handle is closed");
        auto* object = std::any_cast<std::shared_ptr<T>>(&entry->second.object);
        require(object != nullptr, "the handle is of another type");
        return *object;
    }

    // Keeps the handle's bytes, so that memory can be claimed before the object is made.
    template <class T>
    void replace(std::int64_t handle, std::shared_ptr<T> object) {
        // The object is freed only after the lock is released.
        std::any other = std::move(object);
        std::lock_guard lock(mutex_);
        auto entry = entries_.find(handle);
        if (entry == entries_.end()) throw IllegalState("the handle is closed");
        entry->second.object.swap(other);
    }

    void close(std::int64_t handle) {
        // The object is freed only after the lock is released.
        decltype(entries_)::node_type closed;
        std::lock_guard lock(mutex_);
        closed = entries_.extract(handle);
        if (closed) bytes_ -= closed.mapped().bytes;
    }

    std::size_t bytes() {
        std::lock_guard lock(mutex_);
        return bytes_;
    }

    void limit(std::size_t bytes) {
        std::lock_guard lock(mutex_);
        limit_ = bytes;
    }

private:
    struct Entry {
        std::any object;
        std::size_t bytes;
    };

    std::mutex mutex_;
    std::unordered_map<std::int64_t, Entry> entries_;
    std::int64_t last_ = 0;
    std::size_t bytes_ = 0, limit_ = SIZE_MAX;
};

// The table is never destroyed, since Java threads may still be running when the process exits.
inline Handles& handles() {
    static auto* instance = new Handles;
    return *instance;
}

}  // namespace authcsher
