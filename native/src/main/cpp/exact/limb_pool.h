// Buffers for limbs. A deep query makes and drops hundreds of megabytes of them for each row, which
// the allocator would give back to the system and fault in again.
#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "engine/buffer.h"
#include "kernels/kernels.h"

namespace authcsher {

class LimbPool {
public:
    // It is never destroyed, since Java threads may still be running when the process exits.
    static LimbPool& shared() {
        static auto* pool = new LimbPool;
        return *pool;
    }

    // The words are whatever their last user left.
    Buffer<Word> take(std::size_t size) {
        std::unique_lock lock(mutex_);
        std::vector<Buffer<Word>>& idle = idle_[size];
        if (idle.empty()) {
            lock.unlock();
            return Buffer<Word>(size);
        }
        Buffer<Word> buffer = std::move(idle.back());
        idle.pop_back();
        words_ -= size;
        return buffer;
    }

    void give(Buffer<Word> buffer) {
        std::lock_guard lock(mutex_);
        if (buffer.empty() || (words_ + buffer.size()) * sizeof(Word) > kMaxIdleBytes) return;
        words_ += buffer.size();
        idle_[buffer.size()].push_back(std::move(buffer));
    }

    void clear() {
        std::lock_guard lock(mutex_);
        idle_.clear();
        words_ = 0;
    }

private:
    static constexpr std::size_t kMaxIdleBytes = 256 << 20;

    std::mutex mutex_;
    std::map<std::size_t, std::vector<Buffer<Word>>> idle_;
    std::size_t words_ = 0;
};

}  // namespace authcsher
