/** Starts one of the services below in a process of its own. */
package io.authcsher.service;
