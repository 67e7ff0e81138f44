/**
 * The file service of a gateway: its thread, and the way of each request to a cache or the proxy.
 */
package io.gridspan.gateway.files;
