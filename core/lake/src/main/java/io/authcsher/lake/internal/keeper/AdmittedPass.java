package io.authcsher.lake.internal.keeper;

import io.authcsher.lake.internal.protocol.wire.Request;

/** A pass that the caller may have. */
public final class AdmittedPass {
  private final Request request;
  private final Shares shares;
  private final EncryptionPool.Job job;

  AdmittedPass(Request request, Shares shares, EncryptionPool.Job job) {
    this.request = request;
    this.shares = shares;
    this.job = job;
  }

  /** Returns about the most heap that serving it holds. */
  public long memoryBytes() {
    return shares.memoryBytes() + 2L * job.wireBytes() * (EncryptionPool.THREADS + 2);
  }

  /** Throws at once if the first pair cannot be served. */
  public PassStream start() {
    return new PassStream(request, shares, job);
  }
}
