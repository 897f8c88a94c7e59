package io.authcsher.query.split;

import io.authcsher.query.plan.Remainder;
import java.util.List;

/** A query, cut into what the consumer computes and what is left for the application. */
public record Split(List<Fragment> fragments, Remainder remainder, Disclosure disclosure) {}
