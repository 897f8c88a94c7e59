package io.authcsher.service.common;

import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import java.util.Optional;
import java.util.Set;

/** Tells a service who its callers are. */
public interface Callers {
  /** Returns the roles that may reach the service's routes at all. */
  Set<Role> roles();

  /** Returns nothing unless the token proves an enrolled party. */
  Optional<Party> authenticate(String token);
}
