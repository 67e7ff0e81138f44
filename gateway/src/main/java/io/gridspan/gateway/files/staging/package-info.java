/** Copies plain files from the home site before a job, and to it afterwards. */
package io.gridspan.gateway.files.staging;
