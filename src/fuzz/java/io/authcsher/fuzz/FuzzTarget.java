package io.authcsher.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A method that takes the fuzzer's bytes. Outside the script {@code run}, it gets only the seeds.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@MethodSource("io.authcsher.fuzz.Fuzzing#seeds")
@Timeout(30)
// Jazzer wants this after the source of seeds.
@FuzzTest
public @interface FuzzTarget {}
