/** The application, which checks a result's seals and only then decrypts it. */
package io.authcsher.lake.internal.application;
