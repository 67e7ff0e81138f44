/** What every part of gridspan shares. Plain Java: no Spring and no Netty. */
package io.gridspan.core;
