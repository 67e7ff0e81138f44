/** The file proxy, which serves the files whose home is this site. */
package io.gridspan.gateway.files.proxy;
