// The native methods for contexts, keys and ciphertexts.
#include <malloc.h>

#include "exact/limb_pool.h"
#include "jni/boundary.h"
#include "jni/objects.h"

using namespace authcsher;

JNI_METHOD(void, close)(JNIEnv* env, jclass, jlong handle) {
    guarded(env, [&] { handles().close(handle); });
}

JNI_METHOD(jlong, bytesInUse)(JNIEnv* env, jclass) {
    return guarded(env, [&] { return handles().bytes(); });
}

JNI_METHOD(void, returnFreeMemory)(JNIEnv*, jclass) {
    LimbPool::shared().clear();
    malloc_trim(0);
}

JNI_METHOD(void, limitBytes)(JNIEnv* env, jclass, jlong limit) {
    guarded(env, [&] { handles().limit(limit); });
}

// Primes are below 2^50, so doubles hold them exactly.
JNI_METHOD(jdoubleArray, primes)(JNIEnv* env, jclass, jint ringBits, jint limbs) {
    return guarded(env, [&] {
        const auto& moduli = Context::of(ringBits, limbs).ring().moduli();
        return toJava(env, std::vector<double>(moduli.begin(), moduli.end()));
    });
}

JNI_METHOD(jlong, generateSecretKey)(JNIEnv* env, jclass, jint ringBits, jint limbs) {
    return guarded(env,
                   [&] { return handleOf(SecretKey::generate(Context::of(ringBits, limbs))); });
}

JNI_METHOD(jlong, generatePublicKey)(JNIEnv* env, jclass, jlong secret) {
    return guarded(env,
                   [&] { return handleOf(PublicKey::generate(*objectOf<SecretKey>(secret))); });
}

JNI_METHOD(jlong, generateSwitchKey)(JNIEnv* env, jclass, jlong secret, jint steps) {
    return guarded(
        env, [&] { return handleOf(SwitchKey::generate(*objectOf<SecretKey>(secret), steps)); });
}

JNI_METHOD(jlong, readSecretKey)
(JNIEnv* env, jclass, jint ringBits, jint limbs, jbyteArray bytes, jint offset) {
    return guarded(env, [&] {
        return handleOf(
            SecretKey::read(Context::of(ringBits, limbs), bytesFrom(env, bytes, offset)));
    });
}

JNI_METHOD(jlong, readPublicKey)
(JNIEnv* env, jclass, jint ringBits, jint limbs, jbyteArray bytes, jint offset) {
    return guarded(env, [&] {
        return handleOf(
            PublicKey::read(Context::of(ringBits, limbs), bytesFrom(env, bytes, offset)));
    });
}

JNI_METHOD(jlong, readSwitchKey)
(JNIEnv* env, jclass, jint ringBits, jint limbs, jint steps, jbyteArray bytes, jint offset) {
    return guarded(env, [&] {
        return handleOf(
            SwitchKey::read(Context::of(ringBits, limbs), bytesFrom(env, bytes, offset), steps));
    });
}

JNI_METHOD(jbyteArray, writeSecretKey)(JNIEnv* env, jclass, jlong key, jint offset) {
    return guarded(env, [&] { return toJava(env, objectOf<SecretKey>(key)->write(), offset); });
}

JNI_METHOD(jbyteArray, writePublicKey)(JNIEnv* env, jclass, jlong key, jint offset) {
    return guarded(env, [&] { return toJava(env, objectOf<PublicKey>(key)->write(), offset); });
}

JNI_METHOD(jbyteArray, writeSwitchKey)(JNIEnv* env, jclass, jlong key, jint offset) {
    return guarded(env, [&] { return toJava(env, objectOf<SwitchKey>(key)->write(), offset); });
}

JNI_METHOD(jlong, readCiphertext)
(JNIEnv* env, jclass, jint ringBits, jint contextLimbs, jint limbs, jint degree, jdouble scale,
 jbyteArray array, jint offset) {
    return guarded(env, [&] {
        const Context& context = Context::of(ringBits, contextLimbs);
        Bytes bytes = bytesFrom(env, array, offset);
        if (limbs < 1 || limbs > contextLimbs ||
            bytes.size() != 2 * limbs * context.ring().packedLimbBytes()) {
            throw MalformedData("a ciphertext has the wrong length for its parameters");
        }
        return handleOf(Ciphertext::of(
            context, context.unpack(bytes.data(), limbs, Format::EVALUATION), degree, scale));
    });
}

JNI_METHOD(jbyteArray, writeCiphertext)(JNIEnv* env, jclass, jlong handle, jint offset) {
    return guarded(env, [&] {
        auto ciphertext = objectOf<Ciphertext>(handle);
        Bytes bytes(2 * ciphertext->limbs() * ciphertext->context.ring().packedLimbBytes());
        ciphertext->context.pack(ciphertext->value->GetElements(), bytes.data());
        return toJava(env, bytes, offset);
    });
}

JNI_METHOD(jdoubleArray, limbsDegreeAndScale)(JNIEnv* env, jclass, jlong handle) {
    return guarded(env, [&] {
        auto value = objectOf<Ciphertext>(handle);
        return toJava(env, {static_cast<double>(value->limbs()),
                            static_cast<double>(value->degree()), value->scale()});
    });
}

JNI_METHOD(jlong, encrypt)(JNIEnv* env, jclass, jlong key, jdoubleArray values) {
    return guarded(env, [&] {
        return handleOf(Ciphertext::encrypt(*objectOf<PublicKey>(key),
                                            doublesFrom(env, values, lengthOf(env, values))));
    });
}

JNI_METHOD(jlong, add)(JNIEnv* env, jclass, jlong a, jlong b) {
    return guarded(
        env, [&] { return handleOf(objectOf<Ciphertext>(a)->add(*objectOf<Ciphertext>(b))); });
}

JNI_METHOD(jlong, multiply)(JNIEnv* env, jclass, jlong a, jlong b, jlong key) {
    return guarded(env, [&] {
        return handleOf(
            objectOf<Ciphertext>(a)->multiply(*objectOf<Ciphertext>(b), *objectOf<SwitchKey>(key)));
    });
}

JNI_METHOD(jlong, multiplyByInteger)(JNIEnv* env, jclass, jlong a, jlong factor) {
    return guarded(env, [&] { return handleOf(objectOf<Ciphertext>(a)->multiply(factor)); });
}

JNI_METHOD(jlong, addPlain)(JNIEnv* env, jclass, jlong a, jdoubleArray numbers) {
    return guarded(env, [&] {
        return handleOf(
            objectOf<Ciphertext>(a)->addPlain(doublesFrom(env, numbers, lengthOf(env, numbers))));
    });
}

JNI_METHOD(jlong, multiplyPlain)(JNIEnv* env, jclass, jlong a, jdoubleArray numbers) {
    return guarded(env, [&] {
        return handleOf(objectOf<Ciphertext>(a)->multiplyPlain(
            doublesFrom(env, numbers, lengthOf(env, numbers))));
    });
}

JNI_METHOD(jlong, unscaled)(JNIEnv* env, jclass, jlong a, jint limbs) {
    return guarded(env, [&] { return handleOf(objectOf<Ciphertext>(a)->unscaled(limbs)); });
}

JNI_METHOD(jlong, divideByLastPrime)(JNIEnv* env, jclass, jlong a) {
    return guarded(env, [&] { return handleOf(objectOf<Ciphertext>(a)->divideByLastPrime()); });
}

JNI_METHOD(jlong, rotate)(JNIEnv* env, jclass, jlong a, jlong key) {
    return guarded(
        env, [&] { return handleOf(objectOf<Ciphertext>(a)->rotate(*objectOf<SwitchKey>(key))); });
}

JNI_METHOD(jlong, rescale)(JNIEnv* env, jclass, jlong a) {
    return guarded(env, [&] { return handleOf(objectOf<Ciphertext>(a)->rescale()); });
}

JNI_METHOD(jlong, addEncrypted)
(JNIEnv* env, jclass, jlong a, jlong key, jlongArray array, jbyteArray randomArray) {
    return guarded(env, [&] {
        auto ciphertext = objectOf<Ciphertext>(a);
        Buffer<Word> coefficients(lengthOf(env, array));
        copyIn(env, array, coefficients.size(),
               reinterpret_cast<std::int64_t*>(coefficients.data()));
        Bytes random(kRandomBytesPerCoefficient * ciphertext->context.ring().size());
        copyIn(env, randomArray, 0, random.size(), random.data());
        return handleOf(ciphertext->addEncrypted(*objectOf<PublicKey>(key), std::move(coefficients),
                                                 random.data()));
    });
}

JNI_METHOD(jdoubleArray, decrypt)(JNIEnv* env, jclass, jlong a, jlong key) {
    return guarded(env, [&] {
        return toJava(env, objectOf<Ciphertext>(a)->decrypt(*objectOf<SecretKey>(key)));
    });
}

JNI_METHOD(jdoubleArray, coefficients)(JNIEnv* env, jclass, jlong a, jlong key) {
    return guarded(env, [&] {
        return toJava(env, objectOf<Ciphertext>(a)->phase(*objectOf<SecretKey>(key)));
    });
}

JNI_METHOD(jdoubleArray, phaseSlots)(JNIEnv* env, jclass, jlong a, jlong key) {
    return guarded(env, [&] {
        std::vector<double> parts;
        for (auto slot : objectOf<Ciphertext>(a)->phaseSlots(*objectOf<SecretKey>(key))) {
            parts.insert(parts.end(), {slot.real(), slot.imag()});
        }
        return toJava(env, parts);
    });
}
