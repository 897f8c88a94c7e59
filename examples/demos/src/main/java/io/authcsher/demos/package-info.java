/** Has the commands 'demo' and 'example', which run on throwaway keys. */
package io.authcsher.demos;
