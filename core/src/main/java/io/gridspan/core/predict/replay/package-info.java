/**
 * Takes a script's steps in simulated time, over a model of what gridspan does between sites.
 * Inside a site, everything takes as long as it did in the recording.
 */
package io.gridspan.core.predict.replay;
