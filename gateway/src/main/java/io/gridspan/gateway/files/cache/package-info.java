/** What a site keeps of files whose home is another site. The I/O modes are its policies. */
package io.gridspan.gateway.files.cache;
