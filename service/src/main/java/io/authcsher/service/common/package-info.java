/**
 * The parts that every service has: authentication, limits, an access log, problem details and
 * OpenAPI.
 */
package io.authcsher.service.common;
