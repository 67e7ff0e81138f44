/** TLS 1.3 between gateways, with both ends authenticated from the job key. */
package io.gridspan.gateway.tls;
