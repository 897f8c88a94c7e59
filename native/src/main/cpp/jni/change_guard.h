// Guards an object that calls from Java change in place.
#pragma once

#include <mutex>

#include "errors.h"

namespace authcsher {

// A change that throws may be half made, so the object then refuses all further work.
class ChangeGuard {
public:
    std::unique_lock<std::mutex> hold() {
        std::unique_lock lock(mutex_);
        if (failed_) throw IllegalState("an earlier call on this handle failed");
        return lock;
    }

    // The caller must hold the guard.
    template <class Change>
    auto change(Change body) {
        try {
            return body();
        } catch (...) {
            failed_ = true;
            throw;
        }
    }

private:
    std::mutex mutex_;
    bool failed_ = false;
};

}  // namespace authcsher
