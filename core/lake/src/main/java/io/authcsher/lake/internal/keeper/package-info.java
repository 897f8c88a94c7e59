/** The keeper, which encrypts stored shares under an application's key. Nobody trusts it. */
package io.authcsher.lake.internal.keeper;
