// Exceptions and arrays across JNI. Arrays are copied, so Java cannot change one after its check.
#pragma once

#include <jni.h>

#include <vector>

#include "errors.h"

#define JNI_METHOD(Result, name) extern "C" JNIEXPORT Result JNICALL Java_io_authcsher_he_Jni_##name

namespace authcsher {

template <class Body>
auto guarded(JNIEnv* env, Body body) noexcept -> decltype(body()) {
    auto raise = [env](const char* className, const char* message) {
        if (env->ExceptionCheck()) return;
        if (jclass type = env->FindClass(className)) env->ThrowNew(type, message);
    };
    try {
        return body();
    } catch (const std::invalid_argument& error) {
        raise("java/lang/IllegalArgumentException", error.what());
    } catch (const IllegalState& error) {
        raise("java/lang/IllegalStateException", error.what());
    } catch (const MalformedData& error) {
        raise("io/authcsher/he/MalformedDataException", error.what());
    } catch (const std::exception& error) {
        raise("io/authcsher/he/HeException", error.what());
    } catch (...) {
        raise("io/authcsher/he/HeException", "unknown native failure");
    }
    return decltype(body())();
}

inline std::size_t lengthOf(JNIEnv* env, jarray array) {
    require(array != nullptr, "an array is null");
    return env->GetArrayLength(array);
}

inline void requireRange(JNIEnv* env, jarray array, jint offset, std::size_t count) {
    require(offset >= 0 && offset + count <= lengthOf(env, array), "an array is too short");
}

inline void copyIn(JNIEnv* env, jbyteArray array, jint offset, std::size_t count, void* to) {
    requireRange(env, array, offset, count);
    env->GetByteArrayRegion(array, offset, count, static_cast<jbyte*>(to));
}

inline void copyOut(JNIEnv* env, const void* from, std::size_t count, jbyteArray array,
                    jint offset) {
    requireRange(env, array, offset, count);
    env->SetByteArrayRegion(array, offset, count, static_cast<const jbyte*>(from));
}

// Copies the bytes from the offset to the end.
inline std::vector<std::uint8_t> bytesFrom(JNIEnv* env, jbyteArray array, jint offset) {
    requireRange(env, array, offset, 0);
    std::vector<std::uint8_t> bytes(lengthOf(env, array) - offset);
    copyIn(env, array, offset, bytes.size(), bytes.data());
    return bytes;
}

inline std::vector<double> doublesFrom(JNIEnv* env, jdoubleArray array, std::size_t count) {
    require(lengthOf(env, array) == count, "an array must have one number for each slot");
    std::vector<double> numbers(count);
    env->GetDoubleArrayRegion(array, 0, count, numbers.data());
    return numbers;
}

inline void copyIn(JNIEnv* env, jlongArray array, std::size_t count, std::int64_t* to) {
    static_assert(sizeof(jlong) == sizeof(std::int64_t));
    require(lengthOf(env, array) == count, "an array must have one number for each slot");
    env->GetLongArrayRegion(array, 0, count, reinterpret_cast<jlong*>(to));
}

template <class Integer>
std::vector<Integer> integersFrom(JNIEnv* env, jintArray array, std::size_t count) {
    static_assert(sizeof(Integer) == sizeof(jint));
    require(lengthOf(env, array) == count, "an array must have one number for each sum");
    std::vector<Integer> numbers(count);
    env->GetIntArrayRegion(array, 0, count, reinterpret_cast<jint*>(numbers.data()));
    return numbers;
}

template <class Array>
Array allocated(Array array) {
    if (array == nullptr) throw std::bad_alloc();
    return array;
}

// The first headerBytes are left for Java to fill.
inline jbyteArray toJava(JNIEnv* env, const std::vector<std::uint8_t>& bytes, jint headerBytes) {
    require(headerBytes >= 0 && bytes.size() + headerBytes <= INT32_MAX, "too large for an array");
    jbyteArray array = allocated(env->NewByteArray(headerBytes + bytes.size()));
    copyOut(env, bytes.data(), bytes.size(), array, headerBytes);
    return array;
}

inline jdoubleArray toJava(JNIEnv* env, const std::vector<double>& numbers) {
    jdoubleArray array = allocated(env->NewDoubleArray(numbers.size()));
    env->SetDoubleArrayRegion(array, 0, numbers.size(), numbers.data());
    return array;
}

}  // namespace authcsher
