#include "bootstrap/sine.h"

#include "bootstrap/constants.h"

namespace authcsher {
namespace {

// The series gives a root of the exponential to within 2^-33. Squaring an exponential only doubles
// its noise, while the double angle of a cosine multiplies it without bound near a peak.
constexpr std::size_t kSeriesTerms = 32;
constexpr int kSquarings = 8;

// Returns the Chebyshev series of exp(sqrt(-1) frequency x), less the factor sqrt(-1) of its odd
// terms.
std::vector<double> exponentialSeries(long double frequency) {
    std::vector<double> terms;
    for (std::size_t n = 0; n < kSeriesTerms; n++) {
        terms.push_back((n == 0 ? 1 : 2) * (n % 4 < 2 ? 1 : -1) * std::cyl_bessel_jl(n, frequency));
    }
    return terms;
}

// X^slots is sqrt(-1) in every slot.
Ciphertext timesImaginaryUnit(const Ciphertext& x) {
    Context::Lock lock(x.context);
    auto scheme = x.context.openFhe()->GetScheme();
    return {x.context, scheme->MultByMonomial(x.value, x.context.ring().slots())};
}

class Series {
public:
    Series(const Ciphertext& x, const SwitchKey& key)
        : key_(key), imaginary_(timesImaginaryUnit(x)), chebyshev_{{1, x}} {
        for (std::size_t n = 2; n < kSeriesTerms; n *= 2) {
            const Ciphertext& half = chebyshev_.at(n / 2);
            chebyshev_.emplace(n, plusConstant(half.multiply(half, key).multiply(2), -1).rescale());
        }
    }

    // Halves the series by T(n + k) = 2 T(n) T(k) - T(n - k), so that 2^d terms take d levels.
    Ciphertext sum(std::vector<double> terms) const {
        if (terms.size() == 2) return plusConstant(timesConstant(imaginary_, terms[1]), terms[0]);
        std::size_t n = terms.size() / 2;
        std::vector<double> quotient(terms.begin() + n, terms.end());
        terms.resize(n);
        for (std::size_t k = 1; k < n; k++) {
            terms[n - k] -= quotient[k];
            quotient[k] *= 2;
        }
        return sum(quotient).multiply(chebyshev_.at(n), key_).add(sum(terms));
    }

private:
    const SwitchKey& key_;
    Ciphertext imaginary_;
    std::map<std::size_t, Ciphertext> chebyshev_;
};

}  // namespace

Ciphertext imaginarySine(const Ciphertext& x, const BootstrapKey& key) {
    Ciphertext power = Series(x, key.relinearisation())
                           .sum(exponentialSeries(std::ldexp(2 * M_PIl * kMaxTurns, -kSquarings)));
    for (int i = 0; i < kSquarings; i++) {
        Ciphertext root = power.rescale();
        power.value = root.multiply(root, key.relinearisation()).value;
    }
    return power.add(key.conjugate(power).multiply(-1));
}

}  // namespace authcsher
