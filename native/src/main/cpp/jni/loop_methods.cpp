// The native methods for the two hot loops.
#include "ckks/openfhe_engine.h"
#include "exact/exact_loops.h"
#include "jni/boundary.h"
#include "jni/change_guard.h"
#include "jni/objects.h"
#include "kernels/dispatch.h"

using namespace authcsher;

namespace {

template <class L>
struct LoopState {
    std::shared_ptr<const PublicKey> key;
    std::unique_ptr<L> owned;
    L& loop = *owned;
    Bytes random{};
    ChangeGuard guard{};

    const std::uint8_t* randomFrom(JNIEnv* env, jbyteArray array) {
        random.resize(loop.randomBytes());
        copyIn(env, array, 0, random.size(), random.data());
        return random.data();
    }

    void receive(JNIEnv* env, jbyteArray wire, jint offset) {
        copyIn(env, wire, offset, loop.wireBytes(), loop.wire());
    }

    jlong release(const ScaledPair& result) const {
        const Context& context = key->context;
        return handleOf(
            Ciphertext::of(context, context.toPolynomials(result.pair), 1, result.scale));
    }
};

std::unique_ptr<Engine> engineFor(const PublicKey& key, jint kind, jint limbs) {
    require(limbs >= 1 && static_cast<std::size_t>(limbs) <= key.context.limbs(),
            "the key does not have that many limbs");
    if (static_cast<EngineKind>(kind) == EngineKind::kOpenFhe) return openFheEngine(key, limbs);
    return fusedEngine(key.context.ring(), kernelsOf(kind), key.raw, limbs);
}

const IntegerSlots& slotsFor(jlong key, jint kind, jlong modulus) {
    return IntegerSlots::of(objectOf<PublicKey>(key)->context.ring().size(), modulus,
                            kernelsOf(kind));
}

// The argument pairs says how many ciphertexts' worth of memory the loop can come to hold.
template <class L, class Made = L, class... Arguments>
jlong newLoop(jlong keyHandle, jint kind, jint limbs, std::size_t pairs,
              const Arguments&... arguments) {
    auto key = objectOf<PublicKey>(keyHandle);
    std::shared_ptr<LoopState<L>> state(
        new LoopState<L>{key, std::make_unique<Made>(engineFor(*key, kind, limbs), arguments...)});
    return handles().add(state, pairs * 2 * limbs * limbBytes(key->context));
}

template <class L, class Step>
auto step(JNIEnv* env, jlong handle, Step body) {
    return guarded(env, [&] {
        auto state = handles().get<LoopState<L>>(handle);
        auto held = state->guard.hold();
        return state->guard.change([&] { return body(*state); });
    });
}

}  // namespace

JNI_METHOD(jboolean, supportsKernels)(JNIEnv*, jclass, jint kind) {
    return kernelsFor(static_cast<EngineKind>(kind)) != nullptr;
}

JNI_METHOD(jlong, newEncryptor)
(JNIEnv* env, jclass, jlong key, jint kind, jint limbs) {
    return guarded(env, [&] { return newLoop<Encryptor>(key, kind, limbs, 3); });
}

JNI_METHOD(void, encryptToWire)
(JNIEnv* env, jclass, jlong handle, jdoubleArray slots, jbyteArray random, jbyteArray wire,
 jint offset) {
    step<Encryptor>(env, handle, [&](auto& state) {
        state.loop.encrypt(doublesFrom(env, slots, state.loop.slots()).data(),
                           state.randomFrom(env, random));
        copyOut(env, state.loop.wire(), state.loop.wireBytes(), wire, offset);
    });
}

JNI_METHOD(jlong, newIntegerEncryptor)
(JNIEnv* env, jclass, jlong key, jint kind, jint limbs, jlong modulus) {
    return guarded(env, [&] {
        return newLoop<IntegerEncryptor>(key, kind, limbs, 3, slotsFor(key, kind, modulus));
    });
}

JNI_METHOD(void, encryptIntegersToWire)
(JNIEnv* env, jclass, jlong handle, jlongArray slots, jbyteArray random, jbyteArray wire,
 jint offset) {
    step<IntegerEncryptor>(env, handle, [&](auto& state) {
        copyIn(env, slots, state.loop.slots(), state.loop.integers());
        state.loop.encrypt(state.randomFrom(env, random));
        copyOut(env, state.loop.wire(), state.loop.wireBytes(), wire, offset);
    });
}

// A modulus of 0 means CKKS.
JNI_METHOD(jlong, newFold)
(JNIEnv* env, jclass, jlong key, jint kind, jint limbs, jlong modulus, jint residuals) {
    return guarded(env, [&] {
        constexpr std::size_t kPairs = kRangeSums + 2 * kMaxResiduals + kTileSize + 6;
        return modulus == 0 ? newLoop<Fold>(key, kind, limbs, kPairs, residuals)
                            : newLoop<Fold, ExactFold>(key, kind, limbs, kPairs, residuals,
                                                       slotsFor(key, kind, modulus));
    });
}

JNI_METHOD(void, fold)
(JNIEnv* env, jclass, jlong handle, jbyteArray wire, jint offset, jintArray shifts,
 jintArray weights, jobjectArray slotWeights) {
    step<Fold>(env, handle, [&](auto& state) {
        Fold& fold = state.loop;
        state.receive(env, wire, offset);
        std::vector<std::vector<double>> bySlot(lengthOf(env, slotWeights));
        for (std::size_t residual = 0; residual < bySlot.size(); residual++) {
            auto slots =
                static_cast<jdoubleArray>(env->GetObjectArrayElement(slotWeights, residual));
            if (slots) bySlot[residual] = doublesFrom(env, slots, fold.slots());
        }
        fold.addProducts(bySlot);
        fold.add(integersFrom<std::uint32_t>(env, shifts, kRangeSums).data(),
                 integersFrom<std::int32_t>(env, weights, fold.residuals()).data());
    });
}

JNI_METHOD(void, foldOffsets)
(JNIEnv* env, jclass, jlong handle, jint residual, jdoubleArray offsets) {
    step<Fold>(env, handle, [&](auto& state) {
        state.loop.addOffsets(residual, doublesFrom(env, offsets, state.loop.slots()).data());
    });
}

JNI_METHOD(jlong, finishFold)(JNIEnv* env, jclass, jlong handle, jint index, jbyteArray random) {
    return step<Fold>(env, handle, [&](auto& state) {
        return state.release(state.loop.finish(index, state.randomFrom(env, random)));
    });
}

JNI_METHOD(jlong, newReconstruction)
(JNIEnv* env, jclass, jlong key, jint kind, jint limbs) {
    return guarded(env, [&] {
        require(limbs >= 3, "reconstruction needs three limbs");
        double scale = objectOf<PublicKey>(key)->context.scaleAt(limbs - 2);
        return newLoop<Reconstruction>(key, kind, limbs, 6, scale);
    });
}

JNI_METHOD(void, reconstruct)
(JNIEnv* env, jclass, jlong handle, jbyteArray pair, jdoubleArray signArray, jdouble weight,
 jdoubleArray offsets) {
    step<Reconstruction>(env, handle, [&](auto& state) {
        Reconstruction& loop = state.loop;
        std::vector<double> signs = doublesFrom(env, signArray, loop.slots());
        state.receive(env, pair, 0);
        loop.addRest(signs.data(), weight);
        state.receive(env, pair, loop.wireBytes());
        loop.addCarry(signs.data(), weight, doublesFrom(env, offsets, loop.slots()).data());
    });
}

JNI_METHOD(jlong, finishReconstruction)(JNIEnv* env, jclass, jlong handle, jbyteArray random) {
    return step<Reconstruction>(env, handle, [&](auto& state) {
        return state.release(state.loop.finish(state.randomFrom(env, random)));
    });
}
