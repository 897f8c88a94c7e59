// The native methods for exact arithmetic.
#include "exact/flood.h"
#include "exact/integer_sum.h"
#include "jni/boundary.h"
#include "jni/change_guard.h"
#include "jni/objects.h"

using namespace authcsher;

namespace {

struct SumState {
    SumState(const Context& context, const Kernels& kernels, Word modulus, std::size_t limbs)
        : context(context),
          sum(context.ring(), kernels, IntegerSlots::of(context.ring().size(), modulus, kernels),
              limbs) {}

    const Context& context;
    IntegerSum sum;
    ChangeGuard guard;
};

// It holds a sum and its operands for one call. They are locked in the order of their handles, so
// two calls cannot wait for each other.
class HeldSums {
public:
    explicit HeldSums(std::initializer_list<jlong> all) {
        for (jlong handle : all) states_[handle] = handles().get<SumState>(handle);
        for (auto& [handle, state] : states_) locks_.push_back(state->guard.hold());
    }

    SumState& operator[](jlong handle) { return *states_.at(handle); }

private:
    std::map<jlong, std::shared_ptr<SumState>> states_;
    std::vector<std::unique_lock<std::mutex>> locks_;
};

template <class Change>
void change(JNIEnv* env, std::initializer_list<jlong> sumAndOperands, Change body) {
    guarded(env, [&] {
        HeldSums held(sumAndOperands);
        SumState& state = held[*sumAndOperands.begin()];
        state.guard.change([&] { body(state, held); });
    });
}

const std::int64_t* slotsFrom(JNIEnv* env, jlongArray array, const Context& context) {
    thread_local Buffer<std::int64_t> slots;
    slots.resize(context.ring().size());
    copyIn(env, array, slots.size(), slots.data());
    return slots.data();
}

DigitKey digitsOf(const SwitchKey& key) {
    const auto& primes = key.context.parameters().GetParamsQP()->GetParams();
    return {primes.at(key.context.limbs())->GetModulus().ConvertToInt(),
            [&key](std::size_t digit, std::size_t half, std::size_t limb) {
                const auto& digits = half == 0 ? key.key->GetBVector() : key.key->GetAVector();
                return wordsOf(digits.at(digit).GetElementAtIndex(limb));
            }};
}

RawPair switchedByOpenFhe(const SwitchKey& key, const Buffer<Word>& words) {
    const Context& context = key.context;
    const std::size_t size = context.ring().size();
    Context::Lock lock(context);
    Polynomial quadratic(context.primes(words.size() / size), Format::EVALUATION, true);
    for (std::size_t i = 0; i < quadratic.GetNumOfElements(); i++) {
        std::copy_n(&words[i * size], size, wordsOf(quadratic.GetAllElements()[i]));
    }
    return context.toRaw(*context.openFhe()->GetScheme()->KeySwitchCore(quadratic, key.key));
}

}  // namespace

JNI_METHOD(jlong, newSum)(JNIEnv* env, jclass, jlong key, jint kind, jint limbs, jlong modulus) {
    return guarded(env, [&] {
        const Context& context = objectOf<PublicKey>(key)->context;
        auto state = std::make_shared<SumState>(context, kernelsOf(kind), modulus, limbs);
        return handles().add(state, 3 * limbs * limbBytes(context));
    });
}

JNI_METHOD(void, setDoubled)(JNIEnv* env, jclass, jlong sum, jbyteArray wire, jint offset) {
    change(env, {sum}, [&](SumState& state, HeldSums&) {
        const std::size_t bytes = state.context.ring().packedLimbBytes();
        const std::size_t limbs = state.sum.limbs();
        requireRange(env, wire, offset, 2 * bytes * limbs);
        state.sum.setDoubled([&](std::size_t half, std::size_t limb, void* to) {
            copyIn(env, wire, offset + (half * limbs + limb) * bytes, bytes, to);
        });
    });
}

JNI_METHOD(void, setRescaled)(JNIEnv* env, jclass, jlong sum, jlong other) {
    change(env, {sum, other},
           [&](SumState& state, HeldSums& held) { state.sum.setRescaled(held[other].sum); });
}

JNI_METHOD(void, addMultiple)(JNIEnv* env, jclass, jlong sum, jlong other, jlong factor) {
    change(env, {sum, other}, [&](SumState& state, HeldSums& held) {
        state.sum.addMultiple(held[other].sum, factor);
    });
}

JNI_METHOD(void, addWeighted)(JNIEnv* env, jclass, jlong sum, jlong other, jlongArray weights) {
    change(env, {sum, other}, [&](SumState& state, HeldSums& held) {
        state.sum.addWeighted(held[other].sum, slotsFrom(env, weights, state.context));
    });
}

JNI_METHOD(void, addSlots)(JNIEnv* env, jclass, jlong sum, jlongArray slots) {
    change(env, {sum}, [&](SumState& state, HeldSums&) {
        state.sum.addSlots(slotsFrom(env, slots, state.context));
    });
}

JNI_METHOD(void, addProduct)
(JNIEnv* env, jclass, jlong sum, jlong left, jlong right, jlong factor) {
    change(env, {sum, left, right}, [&](SumState& state, HeldSums& held) {
        state.sum.addProduct(held[left].sum, held[right].sum, factor);
    });
}

JNI_METHOD(void, relinearise)(JNIEnv* env, jclass, jlong sum, jlong keyHandle) {
    change(env, {sum}, [&](SumState& state, HeldSums&) {
        auto key = objectOf<SwitchKey>(keyHandle);
        require(&key->context == &state.context && key->steps == 0,
                "a product needs the relinearisation key");
        // Some keys of the largest ring have digits of several limbs, which OpenFHE lifts.
        if (state.context.parameters().GetNumPerPartQ() > 1) {
            state.sum.relinearise(
                [&](const Buffer<Word>& words) { return switchedByOpenFhe(*key, words); });
        } else {
            state.sum.relinearise(digitsOf(*key));
        }
    });
}

JNI_METHOD(jlong, sumToCiphertext)(JNIEnv* env, jclass, jlong sum) {
    return guarded(env, [&] {
        HeldSums held({sum});
        const Context& context = held[sum].context;
        RawPair pair = held[sum].sum.toRaw();
        return handleOf(
            Ciphertext::of(context, context.toPolynomials(pair), 1, context.scaleAt(pair.limbs)));
    });
}

JNI_METHOD(jlong, encryptIntegers)
(JNIEnv* env, jclass, jlong keyHandle, jint limbs, jlong modulus, jlongArray slots, jint floodBits,
 jbyteArray randomArray) {
    return guarded(env, [&] {
        auto key = objectOf<PublicKey>(keyHandle);
        const Context& context = key->context;
        const Ring& ring = context.ring();
        double scale = context.scaleAt(limbs);
        std::size_t sampleBytes = kRandomBytesPerCoefficient * ring.size();
        Bytes random(sampleBytes + floodRandomBytes(ring, floodBits));
        copyIn(env, randomArray, 0, random.size(), random.data());

        const IntegerSlots& integers = IntegerSlots::of(ring.size(), modulus);
        Plaintext message(ring.size());
        Buffer<Word> work(ring.size());
        integers.encode(slotsFrom(env, slots, context), work.data(), message);
        RawPair pair =
            fusedEngine(ring, fastestKernels(), key->raw, limbs)
                ->finish(0, {{1, 0}, &message, {1, 0, integers.modulus()}, 0, random.data()});
        addFlood(ring, floodBits, random.data() + sampleBytes, pair);
        return handleOf(Ciphertext::of(context, context.toPolynomials(pair), 1, scale));
    });
}

JNI_METHOD(jlongArray, integerSlots)(JNIEnv* env, jclass, jlong a, jlong key, jlong modulus) {
    return guarded(env, [&] {
        Buffer<Word> slots =
            objectOf<Ciphertext>(a)->integerSlots(*objectOf<SecretKey>(key), modulus);
        jlongArray array = allocated(env->NewLongArray(slots.size()));
        env->SetLongArrayRegion(array, 0, slots.size(), reinterpret_cast<jlong*>(slots.data()));
        return array;
    });
}
