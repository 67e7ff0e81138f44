/** The HTTP and SOCKS5 proxies that a user names, and which calls go through them. */
package io.gridspan.core.proxy;
