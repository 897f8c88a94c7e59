package io.authcsher.he;

/** The native methods. Each checks its own arguments; a long is a handle. */
final class Jni {
  private Jni() {}

  static native void close(long handle);

  static native long bytesInUse();

  static native void returnFreeMemory();

  static native void limitBytes(long limit);

  static native double[] primes(int ringBits, int limbs);

  static native long generateSecretKey(int ringBits, int limbs);

  static native long generatePublicKey(long secret);

  static native long generateSwitchKey(long secret, int steps);

  static native long readSecretKey(int ringBits, int limbs, byte[] bytes, int offset);

  static native long readPublicKey(int ringBits, int limbs, byte[] bytes, int offset);

  static native long readSwitchKey(int ringBits, int limbs, int steps, byte[] bytes, int offset);

  static native byte[] writeSecretKey(long key, int offset);

  static native byte[] writePublicKey(long key, int offset);

  static native byte[] writeSwitchKey(long key, int offset);

  static native long readCiphertext(
      int ringBits,
      int contextLimbs,
      int limbs,
      int degree,
      double scale,
      byte[] bytes,
      int offset);

  static native byte[] writeCiphertext(long ciphertext, int offset);

  static native double[] limbsDegreeAndScale(long ciphertext);

  static native long encrypt(long publicKey, double[] values);

  static native long add(long a, long b);

  static native long multiply(long a, long b, long key);

  static native long multiplyByInteger(long a, long factor);

  static native long addPlain(long a, double[] numbers);

  static native long multiplyPlain(long a, double[] numbers);

  static native long unscaled(long a, int limbs);

  static native long divideByLastPrime(long a);

  static native long[] integerSlots(long a, long secret, long modulus);

  static native long rotate(long a, long key);

  static native long rescale(long a);

  static native long addEncrypted(long a, long publicKey, long[] coefficients, byte[] random);

  static native double[] decrypt(long a, long secret);

  static native double[] coefficients(long a, long secret);

  static native double[] phaseSlots(long a, long secret);

  static native boolean supportsKernels(int engine);

  static native long newEncryptor(long publicKey, int engine, int limbs);

  static native void encryptToWire(
      long encryptor, double[] slots, byte[] random, byte[] wire, int offset);

  static native long newIntegerEncryptor(long publicKey, int engine, int limbs, long modulus);

  static native void encryptIntegersToWire(
      long encryptor, long[] slots, byte[] random, byte[] wire, int offset);

  static native long newFold(long publicKey, int engine, int limbs, long modulus, int residuals);

  static native void fold(
      long fold, byte[] wire, int offset, int[] shifts, int[] weights, double[][] slotWeights);

  static native void foldOffsets(long fold, int residual, double[] offsets);

  static native long finishFold(long fold, int index, byte[] random);

  static native long newReconstruction(long publicKey, int engine, int limbs);

  static native void reconstruct(
      long reconstruction, byte[] pair, double[] signs, double weight, double[] offsets);

  static native long finishReconstruction(long reconstruction, byte[] random);

  static native long encryptIntegers(
      long publicKey, int limbs, long modulus, long[] slots, int floodBits, byte[] random);

  static native long newSum(long publicKey, int engine, int limbs, long modulus);

  static native void setDoubled(long sum, byte[] wire, int offset);

  static native void setRescaled(long sum, long other);

  static native void addMultiple(long sum, long other, long factor);

  static native void addWeighted(long sum, long other, long[] weights);

  static native void addSlots(long sum, long[] slots);

  static native void addProduct(long sum, long left, long right, long factor);

  static native void relinearise(long sum, long key);

  static native long sumToCiphertext(long sum);

  static native long newModulus(int engine, byte[] number);

  static native byte[] power(long modulus, byte[] base, byte[] exponent);

  static native long newPowerTable(long modulus, byte[] base, int exponentBytes);

  static native byte[] powerFromTable(long table, byte[] exponent);

  static native byte[] productOfPowers(long modulus, byte[] terms, int exponentBytes);

  static native long[] sampleTernary(byte[] random);

  static native long[] sampleNoise(byte[] random);

  static native long[] multiplyEach(long[] factor, long[] polynomials);

  static native long[] multiplyPairs(long[] first, long[] second, long[] key);

  static native byte[] packResidues(long[] residues);

  static native long[] unpackResidues(byte[] bytes, int count);

  static native long newRotationKey(int[] steps);

  static native int[] blindRotate(long key, int[] table, int[] exponents);
}
